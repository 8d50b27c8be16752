#include "games/chess/fastchess/engine.h"

#include "base/file.h"
#include "base/number.h"
#include "base/str.h"
#include "bench/match/spec.h"

#include <stdlib.h>
#include <unistd.h>

static const char option_prefix[] = "option.";

bool fastchess_set(Section *section, const char *key, const char *value, Error *error) {
    MatchSpec trial = spec_new();
    const bool ok =
        *value ? spec_set(&trial, key, value, error) : FAIL_INPUT(error, "%s has no value", key);
    spec_free(&trial);
    return ok && section_add(section, key, value, 0);
}

/* No shell reads `args`: spaces part its words, except within quotes. */
static void add_arguments(const char *args, Text *command) {
    Text word = {0};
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
    text_free(&word);
}

/* A bare name is looked for in the engine's folder first, and then on the PATH. */
static void add_spec(Section *player, Words words, const char *program) {
    const char *folder = words_value(words, "dir", "");
    char *path = file_path_in(*folder ? folder : NULL, program);
    Text spec = {0};
    text_add(&spec, !strchr(program, '/') && access(path, X_OK) == 0 ? "uci:./" : "uci:");
    text_add_shell_word(&spec, program);
    add_arguments(words_value(words, "args", ""), &spec);
    section_add(player, "spec", spec.bytes, 0);
    if (*folder)
        section_add(player, "dir", folder, 0);
    text_free(&spec);
    free(path);
}

static bool add_control(Section *player, Words words, Error *error) {
    static const char *const limits[][2] = {
        {"tc", ""}, {"st", "move="}, {"nodes", "nodes="}, {"depth", "depth="}, {"plies", "depth="}};
    Text control = {0};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *value = words_value(words, limits[i][0], "inf");
        if (!str_equal(value, "inf") && !str_equal(value, "infinite"))
            text_format(&control, "%s%s%s", control.length ? "," : "", limits[i][1], value);
    }
    int64_t margin = 0;
    const bool ok = (control.length || FAIL_INPUT(error, "it needs tc=, st=, nodes= or depth=")) &&
                    fastchess_set(player, "tc", control.bytes, error) &&
                    (number_parse_integer(words_value(words, "timemargin", "0"), 0, INT32_MAX,
                                          &margin, error) ||
                     FAIL_WITHIN(error, "timemargin: ")) &&
                    (!margin || fastchess_set(player, "time-margin",
                                              number_exact((double)margin / 1000).text, error));
    text_free(&control);
    return ok;
}

static bool add_player(Ini *suite, Words words, Error *error) {
    const char *program = words_value(words, "cmd", "");
    const char *file = strrchr(program, '/') ? strrchr(program, '/') + 1 : program;
    const char *name = words_value(words, "name", file);
    bool restarts = false;
    if (!words_check_keys(words,
                          WORD_LIST("cmd", "name", "dir", "args", "proto", "restart", "tc", "st",
                                    "nodes", "depth", "plies", "timemargin", option_prefix),
                          error) ||
        !words_choose(words_value(words, "proto", "uci"), WORD_LIST("uci"), NULL, error) ||
        !words_switch(words, "restart", &restarts, error))
        return false;
    if (!*file || !*name)
        return FAIL_INPUT(error, "it needs %s", *file ? "name=NAME" : "cmd=PROGRAM");
    for (size_t i = 0; i < suite->count; i++)
        if (str_same_name(suite->sections[i].name, name))
            return FAIL_INPUT(error, "another is called \"%.60s\" too; give each a name=", name);
    Section *player = ini_file_add_section(suite, "player", name, 0);
    add_spec(player, words, program);
    bool ok = add_control(player, words, error) &&
              (!restarts || fastchess_set(player, "restart", "on", error));
    for (size_t i = 0; ok && i < words.count; i++)
        if (strncmp(words.items[i], option_prefix, strlen(option_prefix)) == 0)
            ok = fastchess_set(player, "option", words.items[i] + strlen(option_prefix), error);
    return ok;
}

bool fastchess_add_engine(Ini *suite, Words own, Words shared, Error *error) {
    const char **items = memory_new(own.count + shared.count + 1, sizeof *items);
    for (size_t i = 0; i < own.count + shared.count; i++)
        items[i] = i < own.count ? own.items[i] : shared.items[i - own.count];
    const bool ok = add_player(suite, (Words){items, own.count + shared.count}, error);
    free(items);
    return ok;
}
