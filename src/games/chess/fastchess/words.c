#include "games/chess/fastchess/words.h"

#include "bench/plan/plan.h"

#include <ctype.h>

enum { FLAG_WORDS_MAX = 10000 };

typedef struct {
    const char *const *names;
    enum { NO_VALUE, ONE_VALUE, MANY_VALUES } takes;
    const char *const *keys; /* of its values, or NULL if its reader checks them */
    const char *obstacle;    /* why it is refused, or NULL */
} FlagKind;

static const FlagKind kinds[] = {
    {WORD_LIST("-engine", "-each", "-repeat"), .takes = MANY_VALUES},
    {WORD_LIST("-openings"), MANY_VALUES,
     .keys = WORD_LIST("file", "format", "order", "plies", "start", "policy")},
    {WORD_LIST("-sprt"), MANY_VALUES, .keys = WORD_LIST("elo0", "elo1", "alpha", "beta", "model")},
    {WORD_LIST("-resign"), MANY_VALUES, .keys = WORD_LIST("movecount", "score", "twosided")},
    {WORD_LIST("-draw"), MANY_VALUES, .keys = WORD_LIST("movenumber", "movecount", "score")},
    {WORD_LIST("-pgnout"), MANY_VALUES,
     .keys = WORD_LIST("file", "append", "notation", "min", "match_line", PGN_KEYS)},
    {WORD_LIST("-crc32"), MANY_VALUES, .keys = WORD_LIST("pgn")},
    {WORD_LIST("-log"), MANY_VALUES,
     .keys = WORD_LIST("file", "level", "realtime", "engine", "append", "compress")},
    {WORD_LIST("-config"), MANY_VALUES, .keys = WORD_LIST("file", "outname", "discard")},
    {WORD_LIST("-output"), MANY_VALUES, .keys = WORD_LIST("format")},
    {WORD_LIST("-report"), MANY_VALUES, .keys = WORD_LIST("penta")},
    {WORD_LIST("-rounds", "-games", "-concurrency", "-ratinginterval", "-srand", "-variant",
               "-tournament", "-seeds", "-maxmoves", "-startup-ms", "-ucinewgame-ms", "-ping-ms",
               "-wait", "-site", "-event", "-autosaveinterval", "-scoreinterval"),
     .takes = ONE_VALUE},
    {WORD_LIST("-use-affinity", "-testEnv", "-recover", "-strict", "-check-mate-pvs",
               "-force-concurrency"),
     .takes = NO_VALUE},
    {WORD_LIST("-tb", "-tbpieces", "-tbignore50", "-tbadjudicate"),
     .obstacle = "arena has no tablebases"},
    {WORD_LIST("-noswap", "-reverse"),
     .obstacle = "the engines take White by turns, beginning with the first"},
    {WORD_LIST("-quick"),
     .obstacle = "it asks for the output of cutechess, which arena does not have"},
    {WORD_LIST("--compliance"),
     .obstacle = "that is arena verify --game chess --player uci:COMMAND"},
};

const char *fastchess_flag_at(size_t index) {
    for (const FlagKind *kind = kinds; !kind->obstacle; kind++) /* those come last */
        for (const char *const *name = kind->names; *name; name++)
            if (index-- == 0)
                return *name;
    return NULL;
}

typedef struct {
    Words last;
    VECTOR(const char *) all;
} Given;

static void read_flag(CommandLine *command, Words values) {
    const char *name = values.owner;
    const FlagKind *kind = NULL;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (const char *const *known = kinds[i].names; *known; known++)
            if (str_equal(name, *known))
                kind = &kinds[i];
            else if (!kinds[i].obstacle)
                suggest_offer(&suggestion, *known);
    /* -repeat is -games, with a usual value. */
    const bool repeats = str_equal(name, "-repeat");
    Given *given = map_at(&command->flags, repeats ? "-games" : name, Given);
    if (!kind)
        (void)FAIL_SUGGESTING(&suggestion, values.error, "arena cannot honour the flag \"%.60s\"",
                              name);
    else if (kind->obstacle)
        words_fail(values, "%s; leave it out", kind->obstacle);
    else if (kind->takes != MANY_VALUES && values.count != (kind->takes == ONE_VALUE))
        words_fail(values, "it takes %s value", kind->takes == ONE_VALUE ? "one" : "no");
    else if (repeats && values.count > 1)
        words_fail(values, "it takes one value at most");
    else if (kind->keys)
        words_check_keys(values, kind->keys);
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
