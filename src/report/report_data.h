/* What the report knows of the database: a little about each chosen run, and what they add up to
 * for each game. Runs are loaded one at a time. */
#pragma once

#include "bench/suite/ranking.h"
#include "report/plot/plot.h"

enum { REPORT_GAMES_PLOTTED = 24, REPORT_VERSIONS_SHOWN = 5 };

/* Which of the stored results are asked for, and where they are to go. */
typedef struct {
    Store *store;
    const char *database; /* its path */
    const char *folder;
    RunFilter filter;
    RunIds runs;            /* that it leaves, oldest first */
    const char *conditions; /* that in words, or "" */
    bool by_number;         /* they were also picked by their numbers */
    unsigned formats;       /* of the plots */
} ReportRequest;

/* A run that has games. */
typedef struct {
    int64_t id, suite;
    const char *game; /* the very `spec` of its ReportGame */
    const Version *players[2];
    uint64_t conditions, seed, games;
    uint64_t faults; /* games lost by a forfeit or on time */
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
    const char *spec;        /* that of `own` */
    Phrase key;              /* for ids and file names */
    Standings own;           /* of the chosen runs */
    const Ranking *ranking;  /* the latest suite that has its latest run, or NULL */
    const Standings *ranked; /* its table, or else `own` */
    const Standings *pooled; /* the same, unless `own` holds other runs than the suite's */
    Pool all_runs;           /* to find repeats even among the runs that the standings leave out */
    size_t entry_count;
    const ReportRun *latest;
    bool is_plotted; /* it is among the latest REPORT_GAMES_PLOTTED to be played */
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
    Map suites; /* of the chosen runs, by number_hex of the id: whether one of them did not pass */
    uint64_t games_played;
    VECTOR(ReportGame) games;
    Map rankings; /* of Ranking */
    Map hues;     /* by name, of size_t: for all the players in the database */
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

/* The entry of this run, or NULL. */
const ReportRun *report_data_run(const ReportData *data, int64_t id);

/* A name has the same colour however a report is narrowed. */
Colour report_data_colour(const ReportData *data, const char *player);

/* Whether the report is about this player: true of all, unless the request names one. */
bool report_data_is_about(const ReportData *data, const Version *player);

/* For ids and file names: letters, digits and '-', and different for each game's spec. */
Phrase report_key(const char *spec);
