/* What the flags of fastchess mean to arena. */
#include "games/chess/fastchess/fastchess.h"

#include <errno.h>
#include <inttypes.h>

static int64_t count_of(CommandLine *command, const char *flag, int64_t usual, int64_t least) {
    return words_number(words_of_last(command, flag), NULL, usual, least, INT32_MAX);
}

static bool is_given(CommandLine *command, const char *flag) {
    return words_of_last(command, flag).items != NULL;
}

/* All that has no bearing on the games. */
static void read_outputs(CommandLine *command, Fastchess *line) {
    static const char *const fields[PGN_FIELDS] = {PGN_KEYS};
    const Words pgn = words_of_all(command, "-pgnout");
    line->pgn = is_given(command, "-pgnout")
                    ? words_value(words_of_last(command, "-pgnout"), "file", "")
                    : NULL;
    for (size_t i = 0; i < PGN_FIELDS; i++)
        line->detail.fields[i] = words_switch(pgn, fields[i], false);
    line->detail.uci_moves = words_choice(pgn, "notation", WORD_LIST("san", "uci"));
    line->detail.minimal = words_switch(pgn, "min", false);
    line->detail.site = words_value(words_of_last(command, "-site"), NULL, NULL);
    line->replaces_pgn = !words_switch(pgn, "append", true);
    line->sums_pgn = words_switch(words_of_all(command, "-crc32"), "pgn", false);

    Words log = words_of_all(command, "-log");
    line->log = words_value(log, "file", NULL);
    line->replaces_log = !words_switch(words_of_last(command, "-log"), "append", true);
    line->logs_engines = words_switch(log, "engine", false);
    log.owner = "-log: compress";
    words_choice(log, "compress", WORD_LIST("false"));
    words_choice(words_of_all(command, "-output"), "format", WORD_LIST("fastchess"));
    words_choice(words_of_all(command, "-report"), "penta", WORD_LIST("true"));

    const Words config = words_of_last(command, "-config");
    line->resume_from =
        words_switch(config, "discard", false) ? NULL : words_value(config, "file", NULL);
    line->save_to = words_value(config, "outname", NULL);
    line->throwaway = is_given(command, "-testEnv");
    line->recovers = is_given(command, "-recover");
    line->stops_at_warning = is_given(command, "-strict");
    line->checks_mates = is_given(command, "-check-mate-pvs");
    line->pause = count_of(command, "-wait", 0, 0);
    /* 0 is all the cores, and -1 all but one. */
    int64_t threads =
        words_number(words_of_last(command, "-concurrency"), NULL, 1, -THREADS_MAX, THREADS_MAX);
    threads += threads > 0 ? 0 : cores_present();
    line->concurrency = threads > 0 ? threads : 1;
}

/* Gives arena's `setting` the value of `key`, if there is one. */
static void pass_on(CommandLine *command, const char *flag, const char *key, Section *defaults,
                    const char *setting) {
    Words words = words_of_all(command, flag);
    AUTO_FREE char *owner = str_format("%s: %s", flag, key);
    words.owner = owner;
    if (words_value(words, key, NULL))
        words_set(words, defaults, setting, "%s", words_value(words, key, NULL));
}

/* The settings that are left as arena has them unless a flag is given. */
static void read_settings(CommandLine *command, Fastchess *line, Section *defaults) {
    Words words = words_of_last(command, "-openings");
    if (words.items) {
        words_choice(words, "format", WORD_LIST("epd", "pgn")); /* it is told from the file */
        words_choice(words, "policy", WORD_LIST("round"));
        const bool is_random = words_choice(words, "order", WORD_LIST("sequential", "random"));
        if (!*(line->book = words_value(words, "file", "")))
            words_fail(words, "it needs file=BOOK");
        section_add(defaults, "openings", line->book, 0);
        section_add(defaults, "openings-order", is_random ? "random" : "file", 0);
        pass_on(command, "-openings", "plies", defaults, "openings-plies");
        pass_on(command, "-openings", "start", defaults, "openings-start");
    }
    if ((words = words_of_last(command, "-sprt")).items) {
        if (!words_value(words, "elo0", NULL) || !words_value(words, "elo1", NULL))
            words_fail(words, "it needs elo0= and elo1=");
        words_set(words, defaults, "sprt", "%s,%s", words_value(words, "elo0", ""),
                  words_value(words, "elo1", ""));
        words_set(words, defaults, "elo-model", "%s", words_value(words, "model", "normalized"));
        pass_on(command, "-sprt", "alpha", defaults, "alpha");
        pass_on(command, "-sprt", "beta", defaults, "beta");
    }
    if ((words = words_of_last(command, "-resign")).items)
        words_set(words, defaults, "resign", "movecount=%s,score=%s,twosided=%s",
                  words_value(words, "movecount", "1"), words_value(words, "score", "0"),
                  words_value(words, "twosided", "false"));
    if ((words = words_of_last(command, "-draw")).items)
        words_set(words, defaults, "draw", "movenumber=%s,movecount=%s,score=%s",
                  words_value(words, "movenumber", "0"), words_value(words, "movecount", "1"),
                  words_value(words, "score", "0"));
    if ((words = words_of_last(command, "-srand")).count) { /* of 64 bits, and arena's have fewer */
        char *end = NULL;
        errno = 0;
        const uint64_t seed = strtoull(*words.items, &end, 10);
        if (errno || *end || end == *words.items)
            words_fail(words, "\"%.60s\" is not a whole number of 64 bits", *words.items);
        words_set(words, defaults, "seed", "%" PRIu64, seed & SEED_MAX);
    }
    if ((words = words_of_last(command, "-event")).count)
        words_set(words, defaults, "label", "%s", *words.items);
    if (is_given(command, "-use-affinity"))
        section_add(defaults, "pin", "on", 0);
    const int64_t most_moves = count_of(command, "-maxmoves", 0, 0);
    if (most_moves)
        words_set(words_of_last(command, "-maxmoves"), defaults, "max-moves", "%" PRId64,
                  most_moves);
}

/* A round is one opening, so -games above 2 is taken for -rounds. A test without -rounds goes on
 * until it has its verdict. */
static void read_length(CommandLine *command, Fastchess *line, Section *defaults) {
    const int64_t given = count_of(command, "-rounds", 0, 0);
    const int64_t rounds = given ? given : 2;
    const int64_t games = count_of(command, "-games", 2, 1);
    const int64_t a_round = games > 2 && rounds <= 2 ? rounds : games;
    if (a_round > 2 && a_round % 2)
        words_fail((Words){.error = &command->error},
                   "-games is 1 or 2, and -rounds is the number of openings");
    if (a_round == 1)
        section_add(defaults, "own-openings", "on", 0);
    if (given || games > 2 || !is_given(command, "-sprt"))
        words_set(words_of_last(command, "-rounds"), defaults, "n", "%" PRId64, games * rounds);
    line->rating_interval = count_of(command, "-ratinginterval", 10, 0) * (a_round == 1 ? 1 : 2);
}

/* What fastchess does, wherever arena's default is or may be another. It waits for a move for as
 * long as no clock forbids. arena has one limit for all other answers, which is the longest. */
static void set_conduct(CommandLine *command, const Fastchess *line, Section *defaults) {
    const Words plain = {.error = &command->error};
    const double wait = fmax((double)count_of(command, "-startup-ms", 10000, 1),
                             fmax((double)count_of(command, "-ucinewgame-ms", 60000, 1),
                                  (double)count_of(command, "-ping-ms", 60000, 1)));
    section_add(defaults, "opening-moves", "0", 0);
    section_add(defaults, "paired-seeds", "off", 0);
    section_add(defaults, "strict", "on", 0);
    if (!line->book)
        section_add(defaults, "openings-order", "file", 0);
    words_set(plain, defaults, "move-time", "%g", MOVE_TIME_MOST);
    words_set(plain, defaults, "start-time", "%.0fms", wait);

    const bool *fields = line->detail.fields;
    if (fields[PGN_LATENCY] || fields[PGN_SPEED] || fields[PGN_HASH_FULL] ||
        fields[PGN_TABLEBASE_HITS] || fields[PGN_PV])
        section_add(defaults, "keep-line", "score", 0);
    const Words pgn = words_of_all(command, "-pgnout");
    for (size_t i = 0; i < pgn.count; i++) {
        const char *pattern = words_value((Words){pgn.items + i, .count = 1}, "match_line", NULL);
        if (pattern) /* in brackets, none is the word `score` */
            words_set(plain, defaults, "keep-line", "(%s)", pattern);
    }
}

static void add_matches(CommandLine *command, Ini *suite) {
    const size_t engines = command->engine_count;
    for (size_t i = 0; i < engines; i++)
        fastchess_add_engine(suite, command->engines[i], words_of_all(command, "-each"));
    const size_t seeds = (size_t)count_of(command, "-seeds", 1, 1);
    const bool is_gauntlet = words_choice(words_of_last(command, "-tournament"), NULL,
                                          WORD_LIST("roundrobin", "gauntlet"));
    for (size_t a = 1; a < engines && (a <= seeds || !is_gauntlet); a++) {
        for (size_t b = a + 1; b <= engines; b++) {
            Section *match = ini_file_add_section(suite, "match", "", 0);
            section_add(match, "a", suite->sections.items[a].name, 0);
            section_add(match, "b", suite->sections.items[b].name, 0);
        }
    }
}

bool fastchess_parse(const char *const *words, size_t count, Fastchess *line, Error *error) {
    *line = (Fastchess){0};
    AUTO(CommandLine) command = {0};
    Section *defaults = ini_file_add_section(&line->suite, "defaults", "", 0);
    command_line_read(&command, words, count);
    read_outputs(&command, line);
    read_settings(&command, line, defaults);
    const bool is_960 = words_choice(words_of_last(&command, "-variant"), NULL,
                                     WORD_LIST("standard", "fischerandom"));
    const bool only_resumes =
        line->resume_from && !command.engine_count && !defaults->entries.count && !is_960 &&
        !words_of_all(&command, "-each").count && !count_of(&command, "-rounds", 0, 0);
    section_add(defaults, "game", is_960 ? "chess:variant=960" : "chess", 0);
    read_length(&command, line, defaults);
    set_conduct(&command, line, defaults);
    if (!only_resumes && command.engine_count < 2)
        words_fail((Words){.error = &command.error},
                   line->resume_from && !command.engine_count
                       ? "-config resumes a tournament as it was, and cannot change it"
                       : "a match needs -engine cmd=PROGRAM twice");
    add_matches(&command, &line->suite);
    if (only_resumes)
        ini_file_free(&line->suite);
    if (command.error.kind != ERROR_NONE)
        *error = command.error;
    return command.error.kind == ERROR_NONE;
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
