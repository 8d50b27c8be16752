/* What the report knows of the database: a little about each chosen run, and what they add up to
 * for each game. Runs are loaded one at a time, and the games table is never read. */
#pragma once

#include "bench/store/upkeep.h"
#include "bench/suite/ranking.h"
#include "report/plot/plot.h"

enum { REPORT_GAMES_PLOTTED = 24, REPORT_VERSIONS_SHOWN = 5 };

/* Which of the stored results are asked for, and where they are to go. */
typedef struct {
    Store *store;
    const char *database; /* its path */
    const char *folder;   /* gets index.html and plots/ */
    RunFilter filter;
    RunIds runs;            /* that it leaves, oldest first */
    const char *conditions; /* that in words, or "" */
    bool by_number;         /* they were also picked by their numbers */
    bool png;
} ReportRequest;

/* A player of one game, as it was at some time. */
typedef struct {
    const char *name, *spec;
    uint64_t identity;   /* as from standings_identify */
    size_t index;        /* among the game's */
    size_t number;       /* among those of its name, from 1 */
    const char *title;   /* its name, and that number if the name has had several */
    const char *changes; /* the files in which it differs from the one before, or NULL */
} Version;

/* A run that has games. */
typedef struct {
    int64_t id;
    size_t game; /* among the report's */
    const Version *players[2];
    uint64_t conditions, seed, games;
    uint64_t faults[2]; /* by Role: games lost by a forfeit or on time */
    Estimate score;
    Verdict verdict;
    double games_per_second;
    int threads;
    Origin origin;
    const char *label; /* or NULL */
    const char *command;
    bool repeat; /* its games are all among those of another entry */
} ReportRun;

typedef struct {
    const char *spec;
    Phrase key; /* for ids and file names */
    Standings standings;
    /* The latest suite that has its latest run, and that suite's table; or NULL. Unless the page
     * `pools_more` than the suite's runs, `standings` is borrowed from there. */
    const Ranking *ranking;
    const GameTable *table;
    bool pools_more;
    Pool all_runs;      /* to find repeats even among the runs that the standings leave out */
    Map versions;       /* of Version, oldest first */
    Map version_counts; /* by name, of size_t */
    size_t entry_count;
    const ReportRun *latest;
    Timing timing; /* of the runs since the CPU or arena's version last changed */
} ReportGame;

/* It stands from its suite on, until the player is seen in a later run of the game. */
typedef struct {
    int64_t suite;
    const char *game, *player, *reason;
    bool stands;
} ReportWithdrawal;

typedef struct ReportData {
    const ReportRequest *request;
    Store *store;
    VECTOR(ReportRun) entries; /* oldest first */

    RunIds suites;   /* that those belong to, */
    RunIds unpassed; /* and of those, the ones with a run that is not a pass */
    uint64_t games_played;
    VECTOR(ReportGame) games; /* in order of name */
    Map rankings;             /* of Ranking */
    Map hues;                 /* by name, of size_t: for all the players in the database */
    VECTOR(ReportWithdrawal) withdrawals; /* those that stand */
    json_t *benchmarks; /* as from store_load_benchmarks, for the request; or NULL */
    json_t *trainings;  /* likewise, from store_load_trainings */
    json_t *tunings;    /* likewise, from store_load_tunings */
    Strings strings;    /* owns all that its parts point to */
} ReportData;

/* Fails, saying what to do, if there is nothing to report. Close the report either way. */
bool report_data_open(ReportData *data, const ReportRequest *request, Error *error);
void report_data_close(ReportData *data);
CLEANUP_VALUE(ReportData, report_data_close);

/* Whether the game is among the latest REPORT_GAMES_PLOTTED to be played, which get plots. */
bool report_data_is_plotted(const ReportData *data, const ReportGame *game);

/* A name has the same colour however a report is narrowed. */
Colour report_data_colour(const ReportData *data, const char *player);

/* Whether the report is about this player: true of all, unless the request names one. */
bool report_data_is_about(const ReportData *data, const char *name, const char *spec);

/* Whether the request names this player, and it is among the latest REPORT_VERSIONS_SHOWN versions
 * of its name. */
bool report_data_is_recent_subject(const ReportData *data, const ReportGame *game,
                                   const Standing *player);

/* NULL if that version is in none of the chosen runs. */
const Version *report_data_version(const ReportGame *game, const char *name, uint64_t identity);

/* That version's `title`, or else its name. */
const char *report_data_title(const ReportGame *game, const Standing *player);

/* For ids and file names: letters, digits and '-', and different for each game's spec. */
Phrase report_key(const char *spec);

bool run_ids_include(const RunIds *ids, int64_t id);
