/* A command line of fastchess, translated into a suite with a [match] for each pairing. */
#pragma once

#include "bench/suite/suite_play.h"
#include "games/chess/fastchess/words.h"
#include "games/chess/pgn.h"
#include "process/log.h"

/* Its strings point into the words that were read, and are NULL if they were not given. */
typedef struct {
    Ini suite; /* with no sections if the words only resume a tournament */
    int64_t concurrency;
    int64_t rating_interval; /* in games; 0 for a report only at the end */
    int64_t pause;           /* milliseconds between games */
    const char *book;
    const char *pgn; /* "" if its name is left to arena */
    PgnDetail detail;
    bool replaces_pgn, sums_pgn;
    const char *log;
    bool replaces_log, logs_engines;
    const char *resume_from, *save_to; /* files of -config */
    bool recovers;                     /* it goes on after an engine has crashed or hung */
    bool stops_at_warning;
    bool checks_mates; /* against their principal variations */
    bool throwaway;    /* -testEnv: a framework keeps the results */
} Fastchess;

/* Opens no file but to look for an engine in its folder. `line` is to be freed, succeed or not. */
bool fastchess_parse(const char *const *words, size_t count, Fastchess *line, Error *error);
void fastchess_free(Fastchess *line);
CLEANUP_VALUE(Fastchess, fastchess_free);

/* Adds a [player] after the defaults and the others. Where both have a key, `shared` counts. */
void fastchess_add_engine(Ini *suite, Words own, Words shared);

/* Whether both ask for the same games. */
bool fastchess_same_games(const Fastchess *a, const Fastchess *b);

/* Where a tournament is told of, besides stdout. */
typedef struct {
    const Fastchess *line;
    int pgn;           /* the file `line->pgn`, open for adding to; or -1 */
    uint32_t checksum; /* of that, once it is `summed` */
    bool summed;
    LogFile *log;           /* or NULL */
    atomic_bool broken_off; /* it has been stopped because of an engine */
} Outlet;

/* From now on, engines' warnings are printed as fastchess prints them. NULL ends that. */
void commentary_watch(Outlet *outlet);

/* Plays what remains of `suite`, on a copy of `runner`, and tells of its games as fastchess does: a
 * line for each, a block of results now and then, and PGN. To be broken off is no failure. */
bool commentary_play(Runner *runner, Suite *suite, Outlet *outlet, Error *error);

/* The PGN file. The last of these adds the stored games that it lacks, as after a kill. */
bool pgn_file_open(Outlet *outlet, Error *error);
bool pgn_file_add(Outlet *outlet, const Replay *replay, const StoredGame *game, Error *error);
bool pgn_file_complete(Outlet *outlet, Store *store, Suite *suite, Error *error);
