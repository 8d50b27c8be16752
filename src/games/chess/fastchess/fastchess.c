#include "games/chess/fastchess/fastchess.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

enum { SHARED_WORDS_MAX = 10000, ROUNDS_DEFAULT = 2, RATING_INTERVAL_DEFAULT = 10 };

/* What an engine has to answer `uci`, and `isready` with and without `ucinewgame`. */
enum { STARTUP, NEW_GAME, PING, WAITS };

/* ---- Each -flag is followed by values, or by KEY=VALUE ---- */

typedef struct {
    const char *const *items;
    size_t count;
} Words;

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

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
PRINTF_LIKE(4)
static bool set(Section *section, Error *error, const char *key, const char *format, ...) {
    AUTO(Plan) trial = plan_new();
    AUTO(Text) value = {0};
    PASS_FORMAT(format, text_format_list, &value);
    if (!value.length)
        return FAIL_INPUT(error, "%s has no value", key);
    return plan_set(&trial, key, value.bytes, error) && section_add(section, key, value.bytes, 0);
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

static bool add_control(Section *player, Words words, Error *error) {
    static const char *const limits[][2] = {
        {"tc", ""}, {"st", "move="}, {"nodes", "nodes="}, {"depth", "depth="}, {"plies", "depth="}};
    AUTO(Text) control = {0};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        add_limit(&control, limits[i][1], words_value(words, limits[i][0], "inf"));
    int64_t margin = 0;
    if (!control.length)
        return FAIL_INPUT(error, "it needs tc=, st=, nodes= or depth=");
    if (!number_parse_integer(words_value(words, "timemargin", "0"), 0, INT32_MAX, &margin, error))
        return FAIL_WITHIN(error, "timemargin: ");
    return set(player, error, "tc", "%s", control.bytes) &&
           (!words_value(words, "timemargin", NULL) ||
            set(player, error, "time-margin", "%s", number_exact((double)margin / 1000).text));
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

/* Where both have a key, `shared` has the last word. */
static bool add_player(Ini *suite, Words own, Words shared, Error *error) {
    AUTO_FREE const char **items = memory_new(own.count + shared.count + 1, sizeof *items);
    const Words words = {items, own.count + shared.count};
    for (size_t i = 0; i < words.count; i++)
        items[i] = i < own.count ? own.items[i] : shared.items[i - own.count];
    const char *program = words_value(words, "cmd", "");
    const char *file = strrchr(program, '/') ? strrchr(program, '/') + 1 : program;
    bool restarts = false;
    if (!words_check_keys(words,
                          WORD_LIST("cmd", "name", "dir", "args", "proto", "restart", "tc", "st",
                                    "nodes", "depth", "plies", "timemargin", option_prefix),
                          error) ||
        !words_choose(words_value(words, "proto", "uci"), WORD_LIST("uci"), NULL, error) ||
        !words_switch(words, "restart", &restarts, error))
        return false;
    if (!*file)
        return FAIL_INPUT(error, "it needs cmd=PROGRAM");
    AUTO_FREE char *name = name_player(suite, words, file);
    Section *player = ini_file_add_section(suite, "player", name, 0);
    add_spec(player, words, program);
    if (!add_control(player, words, error) || (restarts && !set(player, error, "restart", "on")))
        return false;
    for (size_t i = 0; i < words.count; i++)
        if (strncmp(words.items[i], option_prefix, strlen(option_prefix)) == 0 &&
            !set(player, error, "option", "%s", words.items[i] + strlen(option_prefix)))
            return false;
    return true;
}

/* ---- The flags ---- */

typedef struct {
    Fastchess *line;
    Section *defaults; /* until the engines are added */
    Words engines[FASTCHESS_ENGINES_MAX];
    size_t engine_count;
    VECTOR(const char *) shared;   /* the words of every -each */
    VECTOR(const char *) patterns; /* of match_line */
    int64_t rounds, games, seeds, most_moves, rating_interval;
    int64_t waits[WAITS], pause; /* milliseconds */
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
    return !value || set(into->defaults, error, setting, "%s", value) ||
           FAIL_WITHIN(error, "%s: ", key);
}

/* The format is told from the file itself. */
static bool read_openings(Translation *into, Words values, Error *error) {
    size_t is_random = 0;
    into->line->book = words_value(values, "file", "");
    if (!words_choose(words_value(values, "format", "epd"), WORD_LIST("epd", "pgn"), NULL, error) ||
        !words_choose(words_value(values, "order", "sequential"), WORD_LIST("sequential", "random"),
                      &is_random, error) ||
        !words_choose(words_value(values, "policy", "round"), WORD_LIST("round"), NULL, error))
        return false;
    section_add(into->defaults, "openings", into->line->book, 0);
    section_add(into->defaults, "openings-order", is_random ? "random" : "file", 0);
    return (*into->line->book || FAIL_INPUT(error, "it needs file=BOOK")) &&
           pass_on(into, values, "plies", "openings-plies", error) &&
           pass_on(into, values, "start", "openings-start", error);
}

static bool read_sprt(Translation *into, Words values, Error *error) {
    const char *low = words_value(values, "elo0", NULL);
    const char *high = words_value(values, "elo1", NULL);
    if (!low || !high)
        return FAIL_INPUT(error, "it needs elo0= and elo1=");
    return set(into->defaults, error, "sprt", "%s,%s", low, high) &&
           set(into->defaults, error, "elo-model", "%s",
               words_value(values, "model", "normalized")) &&
           pass_on(into, values, "alpha", "alpha", error) &&
           pass_on(into, values, "beta", "beta", error);
}

static bool read_resign(Translation *into, Words values, Error *error) {
    return set(into->defaults, error, "resign", "movecount=%s,score=%s,twosided=%s",
               words_value(values, "movecount", "1"), words_value(values, "score", "0"),
               words_value(values, "twosided", "false"));
}

static bool read_draw(Translation *into, Words values, Error *error) {
    return set(into->defaults, error, "draw", "movenumber=%s,movecount=%s,score=%s",
               words_value(values, "movenumber", "0"), words_value(values, "movecount", "1"),
               words_value(values, "score", "0"));
}

/* It may have 64 bits, and arena's have fewer. */
static bool read_seed(Translation *into, Words values, Error *error) {
    char *end = NULL;
    errno = 0;
    const uint64_t seed = strtoull(*values.items, &end, 10);
    if (errno || *end || end == *values.items)
        return FAIL_INPUT(error, "\"%.60s\" is not a whole number of 64 bits", *values.items);
    return set(into->defaults, error, "seed", "%" PRIu64, seed & SEED_MAX);
}

static bool read_repeat(Translation *into, Words values, Error *error) {
    into->games = 2;
    return values.count == 0 ||
           (values.count == 1
                ? number_parse_integer(*values.items, 1, INT32_MAX, &into->games, error)
                : FAIL_INPUT(error, "it takes one value at most"));
}

/* 0 is all the cores, and -1 all but one. */
static bool read_concurrency(Translation *into, Words values, Error *error) {
    int64_t count = 0;
    if (!number_parse_integer(*values.items, -THREADS_MAX, THREADS_MAX, &count, error))
        return false;
    count += count > 0 ? 0 : cores_present();
    into->line->concurrency = count > 0 ? count : 1;
    return true;
}

static bool read_site(Translation *into, Words values, Error *error) {
    into->line->detail.site = *values.items;
    return true;
}

/* In the order of PgnField. */
#define PGN_KEYS "timeleft", "latency", "nodes", "seldepth", "nps", "hashfull", "tbhits", "pv"

static bool read_pgn(Translation *into, Words values, Error *error) {
    static const char *const keys[PGN_FIELDS] = {PGN_KEYS};
    Fastchess *line = into->line;
    bool appends = !line->replaces_pgn;
    size_t in_uci = line->detail.uci_moves;
    const char *notation = words_value(values, "notation", NULL);
    line->pgn = words_value(values, "file", "");
    for (size_t i = 0; i < PGN_FIELDS; i++)
        if (!words_switch(values, keys[i], &line->detail.fields[i], error))
            return false;
    for (size_t i = 0; i < values.count; i++) {
        const char *pattern = words_value((Words){values.items + i, 1}, "match_line", NULL);
        if (pattern)
            vector_add(&into->patterns, pattern);
    }
    if ((notation && !words_choose(notation, WORD_LIST("san", "uci"), &in_uci, error)) ||
        !words_switch(values, "min", &line->detail.minimal, error) ||
        !words_switch(values, "append", &appends, error))
        return false;
    line->detail.uci_moves = in_uci;
    line->replaces_pgn = !appends;
    return true;
}

static bool read_log(Translation *into, Words values, Error *error) {
    Fastchess *line = into->line;
    bool appends = true;
    line->log = words_value(values, "file", line->log);
    if (!words_choose(words_value(values, "compress", "false"), WORD_LIST("false"), NULL, error))
        return FAIL_WITHIN(error, "compress: ");
    if (!words_switch(values, "append", &appends, error))
        return false;
    line->replaces_log = !appends;
    return words_switch(values, "engine", &line->logs_engines, error);
}

static bool read_config(Translation *into, Words values, Error *error) {
    bool discards = false;
    const bool ok = words_switch(values, "discard", &discards, error);
    into->line->resume_from = discards ? NULL : words_value(values, "file", NULL);
    into->line->save_to = words_value(values, "outname", NULL);
    return ok;
}

static bool read_crc(Translation *into, Words values, Error *error) {
    return words_switch(values, "pgn", &into->line->sums_pgn, error);
}

typedef struct {
    const char *name;
    enum { NO_VALUE, ONE_VALUE, MANY_VALUES } takes;
    FlagReader *read;        /* NULL if there is nothing to do */
    const char *const *keys; /* of its values, or NULL if `read` checks them */
    const char *setting;     /* in place of `read`: the one that takes its value, or is turned on */
    size_t turns_on;         /* or the offset of a switch in a Fastchess */
    size_t count;            /* or of a whole number in a Translation, which is at least */
    int64_t least;
    const char *const *choices; /* for its one value, or that of its one key; */
    size_t choice;              /* and the offset in a Translation for which it was, or 0 */
    const char *obstacle;       /* why it is refused, or NULL */
} FastchessFlag;

#define TURNS_ON(member) NO_VALUE, .turns_on = offsetof(Fastchess, member)
#define CHOOSES(member, ...)                                                                       \
    ONE_VALUE, .choices = WORD_LIST(__VA_ARGS__), .choice = offsetof(Translation, member)
#define COUNTS(member, low) ONE_VALUE, .count = offsetof(Translation, member), .least = (low)

static const char no_tablebases[] = "arena has no tablebases";
static const char by_turns[] = "the engines take White by turns, beginning with the first";

static const FastchessFlag flags[] = {
    {"-engine", MANY_VALUES, .read = read_engine},
    {"-each", MANY_VALUES, .read = read_each},
    {"-openings", MANY_VALUES, read_openings,
     .keys = WORD_LIST("file", "format", "order", "plies", "start", "policy")},
    {"-sprt", MANY_VALUES, read_sprt, .keys = WORD_LIST("elo0", "elo1", "alpha", "beta", "model")},
    {"-resign", MANY_VALUES, read_resign, .keys = WORD_LIST("movecount", "score", "twosided")},
    {"-draw", MANY_VALUES, read_draw, .keys = WORD_LIST("movenumber", "movecount", "score")},
    {"-pgnout", MANY_VALUES, read_pgn,
     .keys = WORD_LIST("file", "append", "notation", "min", "match_line", PGN_KEYS)},
    {"-crc32", MANY_VALUES, read_crc, .keys = WORD_LIST("pgn")},
    {"-log", MANY_VALUES, read_log,
     .keys = WORD_LIST("file", "level", "realtime", "engine", "append", "compress")},
    {"-config", MANY_VALUES, read_config, .keys = WORD_LIST("file", "outname", "discard")},
    {"-output", MANY_VALUES, .keys = WORD_LIST("format"), .choices = WORD_LIST("fastchess")},
    {"-report", MANY_VALUES, .keys = WORD_LIST("penta"), .choices = WORD_LIST("true")},
    {"-rounds", COUNTS(rounds, 0)},
    {"-games", COUNTS(games, 1)},
    {"-concurrency", ONE_VALUE, .read = read_concurrency},
    {"-ratinginterval", COUNTS(rating_interval, 0)},
    {"-srand", ONE_VALUE, .read = read_seed},
    {"-variant", CHOOSES(is_960, "standard", "fischerandom")},
    {"-tournament", CHOOSES(is_gauntlet, "roundrobin", "gauntlet")},
    {"-seeds", COUNTS(seeds, 1)},
    {"-maxmoves", COUNTS(most_moves, 0)},
    {"-startup-ms", COUNTS(waits[STARTUP], 1)},
    {"-ucinewgame-ms", COUNTS(waits[NEW_GAME], 1)},
    {"-ping-ms", COUNTS(waits[PING], 1)},
    {"-wait", COUNTS(pause, 0)},
    {"-site", ONE_VALUE, .read = read_site},
    {"-event", ONE_VALUE, .setting = "label"},
    {"-repeat", MANY_VALUES, .read = read_repeat},
    {"-use-affinity", NO_VALUE, .setting = "pin"},
    {"-testEnv", TURNS_ON(throwaway)},
    {"-recover", TURNS_ON(recovers)},
    {"-strict", TURNS_ON(stops_at_warning)},
    {"-check-mate-pvs", TURNS_ON(checks_mates)},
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
    if (flag->turns_on)
        *(bool *)((char *)into->line + flag->turns_on) = true;
    if (flag->count)
        return number_parse_integer(*values.items, flag->least, INT32_MAX,
                                    (int64_t *)((char *)into + flag->count), error);
    if (flag->setting)
        return set(into->defaults, error, flag->setting, "%s", values.count ? *values.items : "on");
    if (flag->keys && !words_check_keys(values, flag->keys, error))
        return false;
    if (flag->choices)
        return words_choose(
            flag->keys ? words_value(values, *flag->keys, *flag->choices) : *values.items,
            flag->choices, flag->choice ? (size_t *)((char *)into + flag->choice) : NULL, error);
    return !flag->read || flag->read(into, values, error);
}

static bool is_flag(const char *word) {
    return word[0] == '-' && !isdigit((unsigned char)word[1]);
}

/* Takes a flag and its values off `rest`. */
static bool read_flag(Translation *into, Words *rest, Error *error) {
    const char *name = *rest->items;
    Words values = {rest->items + 1, 0};
    while (values.count + 1 < rest->count && !is_flag(values.items[values.count]))
        values.count++;
    *rest = (Words){values.items + values.count, rest->count - values.count - 1};
    Suggestion suggestion = {.typed = name};
    for (const FastchessFlag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (str_equal(name, flag->name))
            return read_values(flag, into, values, error) || FAIL_WITHIN(error, "%s: ", name);
        if (!flag->obstacle)
            suggest_offer(&suggestion, flag->name);
    }
    return FAIL_SUGGESTING(&suggestion, error, "arena cannot honour the flag \"%.60s\"", name);
}

/* A flag that is given again replaces its earlier self. */
static void drop_repeats(Section *section) {
    Section all = *section;
    *section = (Section){TAKE(all.kind), TAKE(all.name), .line = all.line};
    for (size_t i = all.entries.count; i-- > 0;)
        if (!section_find(section, all.entries.items[i].key))
            section_add(section, all.entries.items[i].key, all.entries.items[i].value, 0);
    section_free(&all);
}

/* A round is one opening, so -games above 2 is taken for -rounds. A test without -rounds goes on
 * until it has its verdict. */
static bool set_length(Translation *into, Error *error) {
    const bool is_endless =
        !into->rounds && into->games <= 2 && section_find(into->defaults, "sprt");
    const int64_t rounds = into->rounds ? into->rounds : ROUNDS_DEFAULT;
    const int64_t total = into->games * rounds;
    if (into->games > 2 && rounds <= 2)
        into->games = rounds;
    if (into->games > 2 && into->games % 2)
        return FAIL_INPUT(error, "-games is 1 or 2, and -rounds is the number of openings");
    if (into->games == 1)
        section_add(into->defaults, "own-openings", "on", 0);
    return is_endless || set(into->defaults, error, "n", "%" PRId64, total) ||
           FAIL_WITHIN(error, "-rounds: ");
}

/* What fastchess does, wherever arena's default is or may be another. It waits for a move for as
 * long as no clock forbids. arena has one limit for all other answers, which is the longest. */
static bool set_conduct(Translation *into, Error *error) {
    int64_t wait = 0;
    for (size_t i = 0; i < WAITS; i++)
        wait = into->waits[i] > wait ? into->waits[i] : wait;
    section_add(into->defaults, "opening-moves", "0", 0);
    section_add(into->defaults, "paired-seeds", "off", 0);
    section_add(into->defaults, "strict", "on", 0);
    if (!into->line->book)
        section_add(into->defaults, "openings-order", "file", 0);
    return set(into->defaults, error, "move-time", "%g", MOVE_TIME_MOST) &&
           set(into->defaults, error, "start-time", "%" PRId64 "ms", wait) &&
           (!into->most_moves ||
            set(into->defaults, error, "max-moves", "%" PRId64, into->most_moves));
}

/* In brackets, no pattern is the word `score`. */
static bool set_kept_lines(Translation *into, Error *error) {
    const bool *fields = into->line->detail.fields;
    if (fields[PGN_LATENCY] || fields[PGN_SPEED] || fields[PGN_HASH_FULL] ||
        fields[PGN_TABLEBASE_HITS] || fields[PGN_PV])
        section_add(into->defaults, "keep-line", "score", 0);
    vector_for (pattern, &into->patterns)
        if (!set(into->defaults, error, "keep-line", "(%s)", *pattern))
            return false;
    return true;
}

static bool write_suite(Translation *into, Error *error) {
    Ini *suite = &into->line->suite;
    if (into->engine_count < 2)
        return FAIL_INPUT(error, "a match needs -engine cmd=PROGRAM twice");
    if (!set_length(into, error) || !set_conduct(into, error))
        return false;
    section_add(into->defaults, "game", into->is_960 ? "chess:variant=960" : "chess", 0);

    drop_repeats(into->defaults);
    if (!set_kept_lines(into, error))
        return false;
    for (size_t i = 0; i < into->engine_count; i++)
        if (!add_player(suite, into->engines[i], (Words){into->shared.items, into->shared.count},
                        error))
            return FAIL_WITHIN(error, "-engine number %zu: ", i + 1);
    const size_t firsts = into->is_gauntlet ? (size_t)into->seeds : into->engine_count;
    for (size_t a = 1; a <= firsts && a < into->engine_count; a++) {
        for (size_t b = a + 1; b <= into->engine_count; b++) {
            Section *match = ini_file_add_section(suite, "match", "", 0);
            section_add(match, "a", suite->sections.items[a].name, 0);
            section_add(match, "b", suite->sections.items[b].name, 0);
        }
    }
    return true;
}

static bool asks_for_games(const Translation *translation) {
    return translation->engine_count || translation->shared.count || translation->rounds ||
           translation->most_moves || translation->defaults->entries.count || translation->is_960;
}

bool fastchess_parse(const char *const *words, size_t count, Fastchess *line, Error *error) {
    *line = (Fastchess){.concurrency = 1};
    Translation translation = {.line = line,
                               .defaults = ini_file_add_section(&line->suite, "defaults", "", 0),
                               .games = 2,
                               .seeds = 1,
                               .rating_interval = RATING_INTERVAL_DEFAULT,
                               .waits = {[STARTUP] = 10000, [NEW_GAME] = 60000, [PING] = 60000}};
    bool ok = true;
    for (Words rest = {words, count}; ok && rest.count > 0;)
        ok = read_flag(&translation, &rest, error);
    if (ok && line->resume_from && !asks_for_games(&translation))
        ini_file_free(&line->suite);
    else if (ok && line->resume_from && translation.engine_count == 0)
        ok = FAIL_INPUT(error, "-config resumes a tournament as it was, and cannot change it");
    else
        ok = ok && write_suite(&translation, error);
    line->rating_interval = translation.rating_interval * (translation.games == 1 ? 1 : 2);
    line->pause = translation.pause;
    vector_free(&translation.shared);
    vector_free(&translation.patterns);
    return ok;
}

void fastchess_free(Fastchess *line) {
    ini_file_free(&line->suite);
}

/* Neither the order of the flags nor what the PGN shows makes a difference. */
static uint64_t hash_suite(const Ini *suite) {
    uint64_t hash = 0;
    for (size_t i = 0; i < suite->sections.count; i++) {
        vector_for (entry, &suite->sections.items[i].entries)
            if (!str_equal(entry->key, "keep-line"))
                hash += hash_mix(hash_string(hash_string(i, entry->key), entry->value));
    }
    return hash;
}

bool fastchess_same_games(const Fastchess *a, const Fastchess *b) {
    return hash_suite(&a->suite) == hash_suite(&b->suite);
}
