/* What follows -engine and -each, as a [player]. */
#include "games/chess/fastchess/fastchess.h"

/* No shell reads `args`: spaces part its words, except within quotes. */
static void add_arguments(const char *args, Text *command) {
    AUTO(Text) word = {0};
    for (const char *at = args + strspn(args, " "); *at; at += strspn(at, " ")) {
        for (char quote = '\0'; *at && (quote || *at != ' '); at++) {
            if (quote ? *at == quote : strchr("\"'", *at) != NULL)
                quote = (char)(quote ? 0 : *at);
            else
                text_add_char(&word, *at);
        }
        text_add_char(command, ' ');
        text_add_shell_word(command, text_string(&word));
        text_clear(&word);
    }
}

/* "inf" and 0 are no limit. A clock that starts at 0 is given the least that arena's can hold. */
static void add_limit(Text *control, const char *key, const char *value) {
    const char *slash = strchr(value, '/');
    const char *clock = slash ? slash + 1 : value;
    const char *period = strncmp(value, "inf", 3) == 0 ? clock : value;
    const char *after_zeros = clock + strspn(clock, "0.:");
    if (str_equal(clock, "inf") || str_equal(clock, "infinite") ||
        (*clock && !after_zeros[strspn(after_zeros, "+0.")]))
        return;
    const bool from_zero = *after_zeros == '+';
    text_format(control, "%s%s%.*s%s%s", control->length ? "," : "", key, (int)(clock - period),
                period, from_zero ? "0.001" : "", from_zero ? after_zeros : clock);
}

/* A name that is taken gets a number. To be freed. */
static char *name_player(const Ini *suite, Words words, const char *file) {
    const char *given = words_value(words, "name", "");
    const char *dot = strrchr(file, '.');
    AUTO_FREE char *stem =
        *given ? str_copy(given)
               : str_format("%.*s", (int)(dot && dot > file ? (size_t)(dot - file) : strlen(file)),
                            file);
    char *name = str_copy(stem);
    for (size_t i = 0, number = 2; i < suite->sections.count; i++)
        if (str_same_name(suite->sections.items[i].name, name)) {
            free(name);
            name = str_format("%s_%zu", stem, number++);
            i = 0;
        }
    return name;
}

void fastchess_add_engine(Ini *suite, Words own, Words shared) {
    static const char *const limits[][2] = {
        {"tc", ""}, {"st", "move="}, {"nodes", "nodes="}, {"depth", "depth="}, {"plies", "depth="}};
    AUTO_FREE const char **items = memory_new(own.count + shared.count + 1, sizeof *items);
    AUTO_FREE char *owner = str_format("-engine number %zu", suite->sections.count);
    const Words words = {items, own.count + shared.count, owner, own.error};
    for (size_t i = 0; i < words.count; i++)
        items[i] = i < own.count ? own.items[i] : shared.items[i - own.count];
    words_check_keys(words, WORD_LIST("cmd", "name", "dir", "args", "proto", "restart", "tc", "st",
                                      "nodes", "depth", "plies", "timemargin", "option."));
    words_choice(words, "proto", WORD_LIST("uci"));
    const char *program = words_value(words, "cmd", "");
    if (!*basename(program))
        words_fail(words, "it needs cmd=PROGRAM");
    AUTO_FREE char *name = name_player(suite, words, basename(program));
    Section *player = ini_file_add_section(suite, "player", name, 0);

    /* A bare name is looked for in the engine's folder first, and then on the PATH. */
    const char *folder = words_value(words, "dir", "");
    AUTO_FREE char *path = file_path_in(*folder ? folder : NULL, program);
    AUTO(Text) spec = {0};
    text_add(&spec, !strchr(program, '/') && access(path, X_OK) == 0 ? "uci:./" : "uci:");
    text_add_shell_word(&spec, program);
    add_arguments(words_value(words, "args", ""), &spec);
    section_add(player, "spec", spec.bytes, 0);
    if (*folder)
        section_add(player, "dir", folder, 0);

    AUTO(Text) control = {0};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        add_limit(&control, limits[i][1], words_value(words, limits[i][0], "inf"));
    if (!control.length)
        words_fail(words, "it needs tc=, st=, nodes= or depth=");
    words_set(words, player, "tc", "%s", text_string(&control));
    const int64_t margin = words_number(words, "timemargin", -1, 0, INT32_MAX);
    if (margin >= 0)
        words_set(words, player, "time-margin", "%s", number_exact((double)margin / 1000).text);
    if (words_switch(words, "restart", false))
        words_set(words, player, "restart", "on");
    for (size_t i = 0; i < words.count; i++)
        if (strncmp(items[i], "option.", strlen("option.")) == 0)
            words_set(words, player, "option", "%s", items[i] + strlen("option."));
}
