/* What the report knows of the database: a little about each chosen run, and what they add up to
 * for each game. Runs are loaded one at a time, and the games table is never read. */
#pragma once

#include "bench/match/standings.h"
#include "bench/suite/ranking.h"
#include "report/name.h"
#include "report/plot/palette.h"
#include "report/selection.h"

enum { REPORT_GAMES_PLOTTED = 24, REPORT_VERSIONS_SHOWN = 5 };

typedef struct {
    char *name, *spec;
    uint64_t identity; /* as from run_player_identity */
} ReportPlayer;

/* A run that has games. */
typedef struct {
    int64_t id;
    size_t game; /* among the report's */
    ReportPlayer players[2];
    uint64_t conditions, seed, games, forfeits;
    Estimate score;
    double games_per_second;
    int threads;
    Origin origin;
    char *label; /* or NULL */
    char *command;
    bool repeat; /* its games are all among those of another entry */
} ReportRun;

/* A player of one game, as it was at some time. */
typedef struct {
    const ReportPlayer *player;
    size_t number; /* among those of its name, from 1 */
    char *title;   /* its name, and that number if the name has had several */
} Version;

typedef struct {
    char *spec;
    Phrase key; /* for ids and file names */
    Standings standings;
    /* The latest suite that has its latest run, and that suite's table; or NULL. Unless the page
     * `pools_more` than the suite's runs, `standings` is borrowed from there. */
    const Ranking *ranking;
    const GameTable *table;
    bool pools_more;
    Pool all_runs;     /* to find repeats even among the runs that the standings leave out */
    Version *versions; /* oldest first */
    size_t version_count, version_capacity;
    json_t *version_places; /* for each name, an object from its versions to their indexes */
    size_t entry_count;
    const ReportRun *latest;
    Timing timing; /* of the runs since the CPU or arena's version last changed */
} ReportGame;

typedef struct ReportData {
    const ReportRequest *request;
    Store *store;
    ReportRun *entries; /* oldest first */
    size_t entry_count;
    RunIds runs;   /* all that were chosen, even those without games */
    RunIds suites; /* that those belong to */
    uint64_t games_played;
    ReportGame *games; /* in order of name */
    size_t game_count;
    Ranking *rankings;
    size_t ranking_count;
    json_t *hues;        /* of all the players in the database, by name */
    json_t *withdrawals; /* as from store_load_withdrawals, those that still stand */
    json_t *benchmarks;  /* as from store_load_benchmarks, less what the request leaves out */
    json_t *trainings;   /* likewise, from store_load_trainings */
    json_t *tunings;     /* likewise, from store_load_tunings */
} ReportData;

/* Fails, saying what to do, if there is nothing to report. Close the report either way. */
bool report_data_open(ReportData *data, const ReportRequest *request, Error *error);
void report_data_close(ReportData *data);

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

/* The `title` of a version that has played the game. */
const char *report_data_title(const ReportGame *game, const char *name, uint64_t identity);

bool run_ids_include(const RunIds *ids, int64_t id);
