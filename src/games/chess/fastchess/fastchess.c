#include "games/chess/fastchess/fastchess.h"

#include "base/error.h"
#include "base/file.h"
#include "base/number.h"
#include "base/rng.h"
#include "base/str.h"
#include "base/vector.h"
#include "bench/match/spec.h"
#include "process/cores.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

enum { SHARED_WORDS_MAX = 10000, ROUNDS_DEFAULT = 2, RATING_INTERVAL_DEFAULT = 10 };

/* ---- Each -flag is followed by values, or by KEY=VALUE ---- */

typedef struct {
    const char *const *items;
    size_t count;
} Words;

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_flag(const char *word) {
    return word[0] == '-' && !isdigit((unsigned char)word[1]);
}

/* Takes off `rest` the words before the next flag. */
static Words words_take_values(Words *rest) {
    Words values = {rest->items, 0};
    while (values.count < rest->count && !is_flag(rest->items[values.count]))
        values.count++;
    *rest = (Words){rest->items + values.count, rest->count - values.count};
    return values;
}

/* The last value of `key`, or else `fallback`. */
static const char *words_value(Words words, const char *key, const char *fallback) {
    const size_t length = strlen(key);
    for (size_t i = words.count; i-- > 0;)
        if (strncmp(words.items[i], key, length) == 0 && words.items[i][length] == '=')
            return words.items[i] + length + 1;
    return fallback;
}

/* Finds `word` among `choices`, which end with NULL. `index` may be NULL. */
static bool words_choose(const char *word, const char *const *choices, size_t *index,
                         Error *error) {
    Suggestion suggestion = {.typed = word};
    for (size_t i = 0; choices[i]; i++) {
        if (index)
            *index = i;
        if (str_equal(word, choices[i]))
            return true;
        suggest_offer(&suggestion, choices[i]);
    }
    return FAIL_SUGGESTING(&suggestion, error, "arena cannot honour \"%.60s\"", word);
}

/* Refuses a word that is no KEY=VALUE with one of `keys`, which end with NULL. A key that ends with
 * a dot stands for all that start so. */
static bool words_check_keys(Words words, const char *const *keys, Error *error) {
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!strchr(word, '='))
            return FAIL_INPUT(error, "\"%.60s\" is not KEY=VALUE; put one with spaces in quotes",
                              word);
        const size_t length = strcspn(word, ".=");
        AUTO_FREE char *key = str_format("%.*s", (int)(length + (word[length] == '.')), word);
        if (!words_choose(key, keys, NULL, error))
            return false;
    }
    return true;
}

/* Leaves `*value` alone if there is no such key. */
static bool words_switch(Words words, const char *key, bool *value, Error *error) {
    const char *text = words_value(words, key, NULL);
    return !text || number_parse_switch(text, value, error) || FAIL_WITHIN(error, "%s: ", key);
}

/* ---- What follows -engine and -each, as a [player] ---- */

static const char option_prefix[] = "option.";

/* Adds a setting of a match to `section`, unless arena would refuse its value. */
static bool set(Section *section, const char *key, const char *value, Error *error) {
    MatchSpec trial = spec_new();
    const bool ok =
        *value ? spec_set(&trial, key, value, error) : FAIL_INPUT(error, "%s has no value", key);
    spec_free(&trial);
    return ok && section_add(section, key, value, 0);
}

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

/* A bare name is looked for in the engine's folder first, and then on the PATH. */
static void add_spec(Section *player, Words words, const char *program) {
    const char *folder = words_value(words, "dir", "");
    AUTO_FREE char *path = file_path_in(*folder ? folder : NULL, program);
    AUTO(Text) spec = {0};
    text_add(&spec, !strchr(program, '/') && access(path, X_OK) == 0 ? "uci:./" : "uci:");
    text_add_shell_word(&spec, program);
    add_arguments(words_value(words, "args", ""), &spec);
    section_add(player, "spec", spec.bytes, 0);
    if (*folder)
        section_add(player, "dir", folder, 0);
}

static bool add_control(Section *player, Words words, Error *error) {
    static const char *const limits[][2] = {
        {"tc", ""}, {"st", "move="}, {"nodes", "nodes="}, {"depth", "depth="}, {"plies", "depth="}};
    AUTO(Text) control = {0};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *value = words_value(words, limits[i][0], "inf");
        if (!str_equal(value, "inf") && !str_equal(value, "infinite"))
            text_format(&control, "%s%s%s", control.length ? "," : "", limits[i][1], value);
    }
    int64_t margin = 0;
    if (!control.length)
        return FAIL_INPUT(error, "it needs tc=, st=, nodes= or depth=");
    if (!number_parse_integer(words_value(words, "timemargin", "0"), 0, INT32_MAX, &margin, error))
        return FAIL_WITHIN(error, "timemargin: ");
    return set(player, "tc", control.bytes, error) &&
           (!margin || set(player, "time-margin", number_exact((double)margin / 1000).text, error));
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
    bool ok =
        add_control(player, words, error) && (!restarts || set(player, "restart", "on", error));
    for (size_t i = 0; ok && i < words.count; i++)
        if (strncmp(words.items[i], option_prefix, strlen(option_prefix)) == 0)
            ok = set(player, "option", words.items[i] + strlen(option_prefix), error);
    return ok;
}

/* ---- The flags ---- */

typedef struct {
    Fastchess *line;
    Section *defaults; /* until the engines are added */
    Words engines[FASTCHESS_ENGINES_MAX];
    size_t engine_count;
    VECTOR(const char *) shared; /* the words of every -each */
    int64_t rounds, games, seeds;
    size_t is_960, is_gauntlet;
} Translation;

typedef bool FlagReader(Translation *into, Words values, Error *error);

static bool read_engine(Translation *into, Words values, Error *error) {
    if (into->engine_count == FASTCHESS_ENGINES_MAX)
        return FAIL_INPUT(error, "there are more than the limit of %d", FASTCHESS_ENGINES_MAX);
    into->engines[into->engine_count++] = values;
    return true;
}

static bool read_each(Translation *into, Words values, Error *error) {
    if (into->shared.count + values.count > SHARED_WORDS_MAX)
        return FAIL_INPUT(error, "it has more words than the limit of %d", SHARED_WORDS_MAX);
    for (size_t i = 0; i < values.count; i++)
        vector_add(&into->shared, values.items[i]);
    return true;
}

/* Gives arena's `setting` the value of `key`, if there is one. */
static bool pass_on(Translation *into, Words values, const char *key, const char *setting,
                    Error *error) {
    const char *value = words_value(values, key, NULL);
    return !value || set(into->defaults, setting, value, error) || FAIL_WITHIN(error, "%s: ", key);
}

/* The format is told from the file itself. */
static bool read_openings(Translation *into, Words values, Error *error) {
    size_t is_random = 0;
    into->line->book = words_value(values, "file", "");
    if (!words_choose(words_value(values, "format", "epd"), WORD_LIST("epd", "pgn"), NULL, error) ||
        !words_choose(words_value(values, "order", "sequential"), WORD_LIST("sequential", "random"),
                      &is_random, error))
        return false;
    section_add(into->defaults, "openings", into->line->book, 0);
    section_add(into->defaults, "openings-order", is_random ? "random" : "file", 0);
    return (*into->line->book || FAIL_INPUT(error, "it needs file=BOOK")) &&
           pass_on(into, values, "plies", "openings-plies", error) &&
           pass_on(into, values, "start", "openings-start", error);
}

PRINTF_LIKE(4)
static bool set_formatted(Translation *into, Error *error, const char *key, const char *format,
                          ...) {
    AUTO(Text) value = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&value, format, arguments);
    va_end(arguments);
    return set(into->defaults, key, value.bytes, error);
}

static bool read_sprt(Translation *into, Words values, Error *error) {
    const char *low = words_value(values, "elo0", NULL);
    const char *high = words_value(values, "elo1", NULL);
    if (!low || !high)
        return FAIL_INPUT(error, "it needs elo0= and elo1=");
    return set_formatted(into, error, "sprt", "%s,%s", low, high) &&
           set(into->defaults, "elo-model", words_value(values, "model", "normalized"), error) &&
           pass_on(into, values, "alpha", "alpha", error) &&
           pass_on(into, values, "beta", "beta", error);
}

static bool read_resign(Translation *into, Words values, Error *error) {
    return set_formatted(into, error, "resign", "movecount=%s,score=%s,twosided=%s",
                         words_value(values, "movecount", "1"), words_value(values, "score", "0"),
                         words_value(values, "twosided", "false"));
}

static bool read_draw(Translation *into, Words values, Error *error) {
    return set_formatted(into, error, "draw", "movenumber=%s,movecount=%s,score=%s",
                         words_value(values, "movenumber", "0"),
                         words_value(values, "movecount", "1"), words_value(values, "score", "0"));
}

/* It may have 64 bits, and arena's have fewer. */
static bool read_seed(Translation *into, Words values, Error *error) {
    char *end = NULL;
    errno = 0;
    const uint64_t seed = strtoull(*values.items, &end, 10);
    if (errno || *end || end == *values.items)
        return FAIL_INPUT(error, "\"%.60s\" is not a whole number of 64 bits", *values.items);
    return set_formatted(into, error, "seed", "%" PRIu64, seed & SEED_MAX);
}

static bool read_rounds(Translation *into, Words values, Error *error) {
    return number_parse_integer(*values.items, 1, INT32_MAX, &into->rounds, error);
}

static bool read_games(Translation *into, Words values, Error *error) {
    return number_parse_integer(*values.items, 1, INT32_MAX, &into->games, error);
}

static bool read_repeat(Translation *into, Words values, Error *error) {
    into->games = into->games == 1 ? 2 : into->games;
    return true;
}

static bool read_seeds(Translation *into, Words values, Error *error) {
    return number_parse_integer(*values.items, 1, FASTCHESS_ENGINES_MAX, &into->seeds, error);
}

static bool read_concurrency(Translation *into, Words values, Error *error) {
    return number_parse_integer(*values.items, 1, THREADS_MAX, &into->line->concurrency, error);
}

static bool read_rating_interval(Translation *into, Words values, Error *error) {
    return number_parse_integer(*values.items, 0, INT32_MAX, &into->line->rating_interval, error);
}

static bool read_variant(Translation *into, Words values, Error *error) {
    return words_choose(*values.items, WORD_LIST("standard", "fischerandom"), &into->is_960, error);
}

static bool read_tournament(Translation *into, Words values, Error *error) {
    return words_choose(*values.items, WORD_LIST("roundrobin", "gauntlet"), &into->is_gauntlet,
                        error);
}

static bool read_pgn(Translation *into, Words values, Error *error) {
    Fastchess *line = into->line;
    bool appends = true;
    line->pgn = words_value(values, "file", "");
    line->wants_engine_lines = words_value(values, "match_line", NULL) != NULL;
    const bool ok =
        (*line->pgn || FAIL_INPUT(error, "it needs file=NAME")) &&
        words_choose(words_value(values, "notation", "san"), WORD_LIST("san"), NULL, error) &&
        words_switch(values, "append", &appends, error) &&
        words_switch(values, "nodes", &line->pgn_nodes, error) &&
        words_switch(values, "seldepth", &line->pgn_selective_depth, error);
    line->replaces_pgn = !appends;
    return ok;
}

static bool read_log(Translation *into, Words values, Error *error) {
    into->line->log = words_value(values, "file", "");
    return (*into->line->log || FAIL_INPUT(error, "it needs file=NAME")) &&
           words_switch(values, "engine", &into->line->logs_engines, error);
}

static bool read_config(Translation *into, Words values, Error *error) {
    bool discards = false;
    const bool ok = words_switch(values, "discard", &discards, error);
    into->line->resume_from = discards ? NULL : words_value(values, "file", NULL);
    into->line->save_to = words_value(values, "outname", NULL);
    return ok;
}

static bool read_output(Translation *into, Words values, Error *error) {
    return words_choose(words_value(values, "format", "fastchess"), WORD_LIST("fastchess"), NULL,
                        error);
}

static bool read_report(Translation *into, Words values, Error *error) {
    return words_choose(words_value(values, "penta", "true"), WORD_LIST("true"), NULL, error);
}

static bool read_test_env(Translation *into, Words values, Error *error) {
    into->line->throwaway = true;
    return true;
}

typedef struct {
    const char *name;
    enum { NO_VALUE, ONE_VALUE, MANY_VALUES } takes;
    FlagReader *read;        /* NULL if there is nothing to do */
    const char *const *keys; /* of its values, or NULL if `read` checks them */
    const char *setting;     /* in place of `read`: the one that takes its value, or is turned on */
    const char *obstacle;    /* why it is refused, or NULL */
} FastchessFlag;

static const char no_tablebases[] = "arena has no tablebases";
static const char only_pairs[] =
    "arena plays each opening twice, with the first engine White first";

static const FastchessFlag flags[] = {
    {"-engine", MANY_VALUES, .read = read_engine},
    {"-each", MANY_VALUES, .read = read_each},
    {"-openings", MANY_VALUES, read_openings,
     .keys = WORD_LIST("file", "format", "order", "plies", "start")},
    {"-sprt", MANY_VALUES, read_sprt, .keys = WORD_LIST("elo0", "elo1", "alpha", "beta", "model")},
    {"-resign", MANY_VALUES, read_resign, .keys = WORD_LIST("movecount", "score", "twosided")},
    {"-draw", MANY_VALUES, read_draw, .keys = WORD_LIST("movenumber", "movecount", "score")},
    {"-pgnout", MANY_VALUES, read_pgn,
     .keys = WORD_LIST("file", "append", "notation", "nodes", "seldepth", "match_line")},
    {"-log", MANY_VALUES, read_log, .keys = WORD_LIST("file", "level", "realtime", "engine")},
    {"-config", MANY_VALUES, read_config, .keys = WORD_LIST("file", "outname", "discard")},
    {"-output", MANY_VALUES, read_output, .keys = WORD_LIST("format")},
    {"-report", MANY_VALUES, read_report, .keys = WORD_LIST("penta")},
    {"-rounds", ONE_VALUE, .read = read_rounds},
    {"-games", ONE_VALUE, .read = read_games},
    {"-concurrency", ONE_VALUE, .read = read_concurrency},
    {"-ratinginterval", ONE_VALUE, .read = read_rating_interval},
    {"-srand", ONE_VALUE, .read = read_seed},
    {"-variant", ONE_VALUE, .read = read_variant},
    {"-tournament", ONE_VALUE, .read = read_tournament},
    {"-seeds", ONE_VALUE, .read = read_seeds},
    {"-maxmoves", ONE_VALUE, .setting = "max-moves"},
    {"-event", ONE_VALUE, .setting = "label"},
    {"-repeat", NO_VALUE, .read = read_repeat},
    {"-use-affinity", NO_VALUE, .setting = "pin"},
    {"-testEnv", NO_VALUE, .read = read_test_env},
    {"-recover", .takes = NO_VALUE},
    {"-force-concurrency", .takes = NO_VALUE},
    {"-autosaveinterval", .takes = ONE_VALUE},
    {"-scoreinterval", .takes = ONE_VALUE},
    {"-tb", .obstacle = no_tablebases},
    {"-tbpieces", .obstacle = no_tablebases},
    {"-tbignore50", .obstacle = no_tablebases},
    {"-tbadjudicate", .obstacle = no_tablebases},
    {"-noswap", .obstacle = only_pairs},
    {"-reverse", .obstacle = only_pairs},
    {"--compliance", .obstacle = "that is arena verify --game chess --player uci:COMMAND"},
};

const char *fastchess_flag_at(size_t index) {
    for (const FastchessFlag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        if (!flag->obstacle && index-- == 0)
            return flag->name;
    return NULL;
}

static bool read_values(const FastchessFlag *flag, Translation *into, Words values, Error *error) {
    if (flag->obstacle)
        return FAIL_INPUT(error, "%s; leave it out", flag->obstacle);
    if (flag->takes != MANY_VALUES && values.count != (flag->takes == ONE_VALUE))
        return FAIL_INPUT(error, "it takes %s value", flag->takes == ONE_VALUE ? "one" : "no");
    if (flag->setting)
        return set(into->defaults, flag->setting, values.count ? *values.items : "on", error);
    return (!flag->keys || words_check_keys(values, flag->keys, error)) &&
           (!flag->read || flag->read(into, values, error));
}

static bool read_flag(Translation *into, Words *rest, Error *error) {
    const char *name = *rest->items++;
    rest->count--;
    Suggestion suggestion = {.typed = name};
    for (const FastchessFlag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (str_equal(name, flag->name))
            return read_values(flag, into, words_take_values(rest), error) ||
                   FAIL_WITHIN(error, "%s: ", name);
        if (!flag->obstacle)
            suggest_offer(&suggestion, flag->name);
    }
    return FAIL_SUGGESTING(&suggestion, error, "arena cannot honour the flag \"%.60s\"", name);
}

/* A flag that is given again replaces its earlier self. */
static void drop_repeats(Section *section) {
    Section all = *section;
    section->entries = NULL;
    section->count = section->capacity = 0;
    for (size_t i = all.count; i-- > 0;) {
        if (!section_find(section, all.entries[i].key))
            section_add(section, all.entries[i].key, all.entries[i].value, 0);
        free(all.entries[i].key);
        free(all.entries[i].value);
    }
    free(all.entries);
}

/* A test without -rounds goes on until it has its verdict. */
static bool set_length(Translation *into, Error *error) {
    if (into->games % 2)
        return FAIL_INPUT(error, "-games %" PRId64 ": %s; write -games 2", into->games, only_pairs);
    if (!into->rounds && section_find(into->defaults, "sprt"))
        return true;
    const int64_t games = into->games * (into->rounds ? into->rounds : ROUNDS_DEFAULT);
    return set_formatted(into, error, "n", "%" PRId64, games) || FAIL_WITHIN(error, "-rounds: ");
}

/* Where both have a key, -each has the last word. */
static bool add_engine(Translation *into, Words own, Error *error) {
    const size_t count = own.count + into->shared.count;
    AUTO_FREE const char **items = memory_new(count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = i < own.count ? own.items[i] : into->shared.items[i - own.count];
    return add_player(&into->line->suite, (Words){items, count}, error);
}

static bool write_suite(Translation *into, Error *error) {
    Ini *suite = &into->line->suite;
    if (into->engine_count < 2)
        return FAIL_INPUT(error, "a match needs -engine cmd=PROGRAM twice");
    if (!set_length(into, error))
        return false;
    section_add(into->defaults, "game", into->is_960 ? "chess:variant=960" : "chess", 0);
    section_add(into->defaults, "opening-moves", "0", 0);
    section_add(into->defaults, "paired-seeds", "off", 0);
    if (!into->line->book)
        section_add(into->defaults, "openings-order", "file", 0);
    drop_repeats(into->defaults);
    for (size_t i = 0; i < into->engine_count; i++)
        if (!add_engine(into, into->engines[i], error))
            return FAIL_WITHIN(error, "-engine number %zu: ", i + 1);
    const size_t firsts = into->is_gauntlet ? (size_t)into->seeds : into->engine_count;
    for (size_t a = 1; a <= firsts; a++) {
        for (size_t b = a + 1; b <= into->engine_count; b++) {
            Section *match = ini_file_add_section(suite, "match", "", 0);
            section_add(match, "a", suite->sections[a].name, 0);
            section_add(match, "b", suite->sections[b].name, 0);
        }
    }
    return true;
}

static bool asks_for_games(const Translation *translation) {
    return translation->engine_count || translation->shared.count || translation->rounds ||
           translation->defaults->count || translation->is_960;
}

bool fastchess_parse(const char *const *words, size_t count, Fastchess *line, Error *error) {
    *line = (Fastchess){.rating_interval = RATING_INTERVAL_DEFAULT};
    Translation translation = {.line = line,
                               .defaults = ini_file_add_section(&line->suite, "defaults", "", 0),
                               .games = 2,
                               .seeds = 1};
    bool ok = true;
    for (Words rest = {words, count}; ok && rest.count > 0;)
        ok = read_flag(&translation, &rest, error);
    if (ok && line->resume_from && !asks_for_games(&translation))
        ini_file_free(&line->suite);
    else if (ok && line->resume_from && translation.engine_count == 0)
        ok = FAIL_INPUT(error, "-config resumes a tournament as it was, and cannot change it");
    else
        ok = ok && write_suite(&translation, error);
    vector_free(&translation.shared);
    return ok;
}

void fastchess_free(Fastchess *line) {
    ini_file_free(&line->suite);
}

/* The order of the flags makes no difference. */
static uint64_t hash_suite(const Ini *suite) {
    uint64_t hash = 0;
    for (size_t i = 0; i < suite->count; i++) {
        const Section *section = &suite->sections[i];
        for (const IniEntry *entry = section->entries; entry < section->entries + section->count;
             entry++)
            hash += hash_mix(hash_string(hash_string(i, entry->key), entry->value));
    }
    return hash;
}

bool fastchess_same_games(const Fastchess *a, const Fastchess *b) {
    return hash_suite(&a->suite) == hash_suite(&b->suite);
}
