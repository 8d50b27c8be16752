#include "games/chess/fastchess/fastchess.h"

#include "base/number.h"
#include "base/rng.h"
#include "base/str.h"
#include "base/suggest.h"
#include "bench/match/spec_types.h"
#include "games/chess/fastchess/engine.h"
#include "process/cores.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { SHARED_WORDS_MAX = 10000, ROUNDS_DEFAULT = 2, RATING_INTERVAL_DEFAULT = 10 };

typedef struct {
    Fastchess *line;
    Section *defaults; /* until the engines are added */
    Words engines[FASTCHESS_ENGINES_MAX];
    size_t engine_count;
    const char **shared; /* the words of every -each */
    size_t shared_count;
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
    if (into->shared_count + values.count > SHARED_WORDS_MAX)
        return FAIL_INPUT(error, "it has more words than the limit of %d", SHARED_WORDS_MAX);
    for (size_t i = 0; i < values.count; i++)
        into->shared[into->shared_count++] = values.items[i];
    return true;
}

/* Gives arena's `setting` the value of `key`, if there is one. */
static bool pass_on(Translation *into, Words values, const char *key, const char *setting,
                    Error *error) {
    const char *value = words_value(values, key, NULL);
    return !value || fastchess_set(into->defaults, setting, value, error) ||
           FAIL_WITHIN(error, "%s: ", key);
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
    Text value = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&value, format, arguments);
    va_end(arguments);
    const bool ok = fastchess_set(into->defaults, key, value.bytes, error);
    text_free(&value);
    return ok;
}

static bool read_sprt(Translation *into, Words values, Error *error) {
    const char *low = words_value(values, "elo0", NULL);
    const char *high = words_value(values, "elo1", NULL);
    if (!low || !high)
        return FAIL_INPUT(error, "it needs elo0= and elo1=");
    return set_formatted(into, error, "sprt", "%s,%s", low, high) &&
           fastchess_set(into->defaults, "elo-model", words_value(values, "model", "normalized"),
                         error) &&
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
        return fastchess_set(into->defaults, flag->setting, values.count ? *values.items : "on",
                             error);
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

static bool write_suite(Translation *into, Error *error) {
    Ini *suite = &into->line->suite;
    if (into->engine_count < 2)
        return FAIL_INPUT(error, "a match needs -engine cmd=PROGRAM twice");
    if (!set_length(into, error))
        return false;
    section_add(into->defaults, "game", into->is_960 ? "chess:variant=960" : "chess", 0);
    section_add(into->defaults, "opening-moves", "0", 0);
    if (!into->line->book)
        section_add(into->defaults, "openings-order", "file", 0);
    drop_repeats(into->defaults);
    const Words shared = {into->shared, into->shared_count};
    for (size_t i = 0; i < into->engine_count; i++)
        if (!fastchess_add_engine(suite, into->engines[i], shared, error))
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
    return translation->engine_count || translation->shared_count || translation->rounds ||
           translation->defaults->count || translation->is_960;
}

bool fastchess_parse(const char *const *words, size_t count, Fastchess *line, Error *error) {
    *line = (Fastchess){.rating_interval = RATING_INTERVAL_DEFAULT};
    Translation translation = {.line = line,
                               .defaults = ini_file_add_section(&line->suite, "defaults", "", 0),
                               .shared = memory_new(count + 1, sizeof *words),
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
    free(translation.shared);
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
