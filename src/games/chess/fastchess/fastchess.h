/* A command line of fastchess, translated into a suite with a [match] for each pairing. */
#pragma once

#include "bench/suite/ini.h"
#include "bench/suite/play.h"
#include "process/log.h"

enum { FASTCHESS_ENGINES_MAX = 100 };

/* Its strings point into the words that were read, and are NULL if they were not given. */
typedef struct {
    Ini suite;               /* with no sections if the words only resume a tournament */
    int64_t concurrency;     /* or 0 */
    int64_t rating_interval; /* in pairs; 0 for a report only at the end */
    const char *book;
    const char *pgn;
    bool replaces_pgn, pgn_nodes, pgn_selective_depth;
    bool wants_engine_lines; /* in the PGN */
    const char *log;
    bool logs_engines;
    const char *resume_from, *save_to; /* files of -config */
    bool throwaway;                    /* -testEnv: a framework keeps the results */
} Fastchess;

/* Opens no file but to look for an engine in its folder. `line` is to be freed, succeed or not. */
bool fastchess_parse(const char *const *words, size_t count, Fastchess *line, Error *error);
void fastchess_free(Fastchess *line);

/* The flags that arena honours, such as "-engine", and then NULL. */
const char *fastchess_flag_at(size_t index);

/* Whether both ask for the same games. */
bool fastchess_same_games(const Fastchess *a, const Fastchess *b);

/* Plays what remains of `suite`, on a copy of `runner`, and tells of its games as fastchess does: a
 * line for each, a block of results now and then, and PGN. `pgn` is the file `line->pgn`, open for
 * adding to, if there is one. `log` may be NULL. */
bool commentary_play(Runner runner, Suite *suite, const Fastchess *line, int pgn, LogFile *log,
                     Error *error);

/* Adds to that file the stored games that it lacks, as after a kill or a full disk. */
bool commentary_complete_pgn(Store *store, Suite *suite, const Fastchess *line, int pgn,
                             Error *error);
