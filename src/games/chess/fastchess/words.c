#include "games/chess/fastchess/words.h"

#include "bench/plan/plan.h"

#include <ctype.h>

enum { FLAG_WORDS_MAX = 10000 };

static const char no_tablebases[] = "arena has no tablebases";
static const char by_turns[] = "the engines take White by turns, beginning with the first";

static const struct {
    const char *name;
    enum { NO_VALUE, ONE_VALUE, MANY_VALUES } takes;
    const char *const *keys; /* of its values, or NULL if its reader checks them */
    const char *obstacle;    /* why it is refused, or NULL */
} flags[] = {
    {"-engine", .takes = MANY_VALUES},
    {"-each", .takes = MANY_VALUES},
    {"-openings", MANY_VALUES,
     .keys = WORD_LIST("file", "format", "order", "plies", "start", "policy")},
    {"-sprt", MANY_VALUES, .keys = WORD_LIST("elo0", "elo1", "alpha", "beta", "model")},
    {"-resign", MANY_VALUES, .keys = WORD_LIST("movecount", "score", "twosided")},
    {"-draw", MANY_VALUES, .keys = WORD_LIST("movenumber", "movecount", "score")},
    {"-pgnout", MANY_VALUES,
     .keys = WORD_LIST("file", "append", "notation", "min", "match_line", PGN_KEYS)},
    {"-crc32", MANY_VALUES, .keys = WORD_LIST("pgn")},
    {"-log", MANY_VALUES,
     .keys = WORD_LIST("file", "level", "realtime", "engine", "append", "compress")},
    {"-config", MANY_VALUES, .keys = WORD_LIST("file", "outname", "discard")},
    {"-output", MANY_VALUES, .keys = WORD_LIST("format")},
    {"-report", MANY_VALUES, .keys = WORD_LIST("penta")},
    {"-rounds", .takes = ONE_VALUE},
    {"-games", .takes = ONE_VALUE},
    {"-concurrency", .takes = ONE_VALUE},
    {"-ratinginterval", .takes = ONE_VALUE},
    {"-srand", .takes = ONE_VALUE},
    {"-variant", .takes = ONE_VALUE},
    {"-tournament", .takes = ONE_VALUE},
    {"-seeds", .takes = ONE_VALUE},
    {"-maxmoves", .takes = ONE_VALUE},
    {"-startup-ms", .takes = ONE_VALUE},
    {"-ucinewgame-ms", .takes = ONE_VALUE},
    {"-ping-ms", .takes = ONE_VALUE},
    {"-wait", .takes = ONE_VALUE},
    {"-site", .takes = ONE_VALUE},
    {"-event", .takes = ONE_VALUE},
    {"-repeat", .takes = MANY_VALUES},
    {"-use-affinity", .takes = NO_VALUE},
    {"-testEnv", .takes = NO_VALUE},
    {"-recover", .takes = NO_VALUE},
    {"-strict", .takes = NO_VALUE},
    {"-check-mate-pvs", .takes = NO_VALUE},
    {"-force-concurrency", .takes = NO_VALUE},
    {"-autosaveinterval", .takes = ONE_VALUE},
    {"-scoreinterval", .takes = ONE_VALUE},
    {"-tb", .obstacle = no_tablebases},
    {"-tbpieces", .obstacle = no_tablebases},
    {"-tbignore50", .obstacle = no_tablebases},
    {"-tbadjudicate", .obstacle = no_tablebases},
    {"-noswap", .obstacle = by_turns},
    {"-reverse", .obstacle = by_turns},
    {"-quick", .obstacle = "it asks for the output of cutechess, which arena does not have"},
    {"--compliance", .obstacle = "that is arena verify --game chess --player uci:COMMAND"},
};

const char *fastchess_flag_at(size_t index) {
    return flags[index].obstacle ? NULL : flags[index].name; /* those that are refused come last */
}

typedef struct {
    Words last;
    VECTOR(const char *) all;
} Given;

static void read_flag(CommandLine *command, Words values) {
    const char *name = values.owner;
    size_t i = 0;
    Suggestion suggestion = {.typed = name};
    for (; i < COUNT_OF(flags) && !str_equal(name, flags[i].name); i++)
        if (!flags[i].obstacle)
            suggest_offer(&suggestion, flags[i].name);
    /* -repeat is -games, with a usual value. */
    const bool repeats = str_equal(name, "-repeat");
    Given *given = map_at(&command->flags, repeats ? "-games" : name, Given);
    if (i == COUNT_OF(flags))
        (void)FAIL_SUGGESTING(&suggestion, values.error, "arena cannot honour the flag \"%.60s\"",
                              name);
    else if (flags[i].obstacle)
        words_fail(values, "%s; leave it out", flags[i].obstacle);
    else if (flags[i].takes != MANY_VALUES && values.count != (flags[i].takes == ONE_VALUE))
        words_fail(values, "it takes %s value", flags[i].takes == ONE_VALUE ? "one" : "no");
    else if (repeats && values.count > 1)
        words_fail(values, "it takes one value at most");
    else if (flags[i].keys)
        words_check_keys(values, flags[i].keys);
    else if (str_equal(name, "-each") && given->all.count + values.count > FLAG_WORDS_MAX)
        words_fail(values, "it has more words than the limit of %d", FLAG_WORDS_MAX);
    else if (str_equal(name, "-engine") && command->engine_count == FASTCHESS_ENGINES_MAX)
        words_fail(values, "there are more than the limit of %d", FASTCHESS_ENGINES_MAX);
    else if (str_equal(name, "-engine"))
        command->engines[command->engine_count++] = values;
    given->last = values;
    for (size_t k = 0; k < values.count; k++)
        vector_add(&given->all, values.items[k]);
}

void command_line_read(CommandLine *command, const char *const *words, size_t count) {
    for (size_t at = 0, end = 1; at < count && command->error.kind == ERROR_NONE; at = end++) {
        while (end < count && (words[end][0] != '-' || isdigit((unsigned char)words[end][1])))
            end++;
        read_flag(command, (Words){words + at + 1, end - at - 1, words[at], &command->error});
    }
}

void command_line_free(CommandLine *command) {
    vector_for (entry, &command->flags)
        vector_free(&((Given *)entry->value)->all);
    map_free(&command->flags);
}

Words words_of_last(CommandLine *command, const char *flag) {
    const Given *given = map_find(&command->flags, flag);
    return given ? given->last : (Words){NULL, 0, flag, &command->error};
}

Words words_of_all(CommandLine *command, const char *flag) {
    const Given *given = map_at(&command->flags, flag, Given);
    return (Words){given->all.items, given->all.count, flag, &command->error};
}

void words_fail(Words words, const char *format, ...) {
    char reason[sizeof words.error->message];
    PASS_FORMAT(format, vsnprintf, reason, sizeof reason);
    if (words.error->kind == ERROR_NONE)
        error_set(words.error, ERROR_INPUT, "%s%s%s", words.owner ? words.owner : "",
                  words.owner ? ": " : "", reason);
}

const char *words_value(Words words, const char *key, const char *usual) {
    const size_t length = key ? strlen(key) : 0;
    for (size_t i = words.count; i-- > 0;)
        if (!key || (strncmp(words.items[i], key, length) == 0 && words.items[i][length] == '='))
            return words.items[i] + (key ? length + 1 : 0);
    return usual;
}

static size_t choose(Words words, const char *word, const char *const *choices) {
    Suggestion suggestion = {.typed = word};
    for (size_t i = 0; choices[i]; i++) {
        if (str_equal(word, choices[i]))
            return i;
        suggest_offer(&suggestion, choices[i]);
    }
    Error hint = {0};
    suggest_hint(&suggestion, &hint);
    words_fail(words, "arena cannot honour \"%.60s\"%s", word, hint.message);
    return 0;
}

size_t words_choice(Words words, const char *key, const char *const *choices) {
    return choose(words, words_value(words, key, *choices), choices);
}

bool words_switch(Words words, const char *key, bool usual) {
    Error error;
    if (!number_parse_switch(words_value(words, key, usual ? "on" : "off"), &usual, &error))
        words_fail(words, "%s: %s", key, error.message);
    return usual;
}

int64_t words_number(Words words, const char *key, int64_t usual, int64_t low, int64_t high) {
    const char *text = words_value(words, key, NULL);
    int64_t number = usual;
    Error error;
    if (!text || number_parse_integer(text, low, high, &number, &error))
        return number;
    words_fail(words, "%s%s%s", key ? key : "", key ? ": " : "", error.message);
    return usual;
}

void words_check_keys(Words words, const char *const *keys) {
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!strchr(word, '='))
            words_fail(words, "\"%.60s\" is not KEY=VALUE; put one with spaces in quotes", word);
        const size_t length = strcspn(word, ".=");
        AUTO_FREE char *key = str_format("%.*s", (int)(length + (word[length] == '.')), word);
        choose(words, key, keys);
    }
}

void words_set(Words words, Section *section, const char *setting, const char *format, ...) {
    AUTO(Plan) trial = plan_new();
    AUTO(Text) value = {0};
    PASS_FORMAT(format, text_format_list, &value);
    Error error;
    if (!value.length)
        words_fail(words, "%s has no value", setting);
    else if (!plan_set(&trial, setting, value.bytes, &error))
        words_fail(words, "%s", error.message);
    else
        section_add(section, setting, value.bytes, 0);
}
