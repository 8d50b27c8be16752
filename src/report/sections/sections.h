/* The report: the database as one HTML page, with its plots' files and some games beside it. */
#pragma once

#include "report/page.h"
#include "report/report_data.h"

/* Returns {"page", "runs", "games", "plots"}, or NULL. */
json_t *report_write(const ReportRequest *request, Error *error);

/* ---- Its sections, in order. One that has nothing to show adds nothing. ---- */

bool overview_section(Page *page, const ReportData *data, Error *error);
void strength_section(Page *page, const ReportData *data);
bool matches_section(Page *page, const ReportData *data, Error *error);
void performance_section(Page *page, const ReportData *data);
void history_section(Page *page, const ReportData *data);
bool tuning_section(Page *page, const ReportData *data, Error *error);
bool forfeits_section(Page *page, const ReportData *data, Error *error);

/* Rating against number, for each three or more players whose names differ only in a number. */
void strength_add_series(Page *page, const ReportData *data, const ReportGame *game);

/* ---- Where the numbers come from ---- */

Phrase source_commit(const char *commit, bool dirty); /* 3f9a2c1+, or nothing for NULL or "" */
Phrase source_origin(const Origin *origin);           /* 2026-01-31 18:00, commit 3f9a2c1 */

Phrase source_run(const ReportData *data, int64_t id); /* run 7, and that origin */

/* The seed and command of one run. */
void source_add_run(Text *html, const ReportRun *entry);

/* The same for all the runs of a game, or for NULL of the page; or a link, if there are many. */
Text source_of_game(const ReportData *data, const ReportGame *game);

/* The same for the benchmark of a stored figure, unless `html` names it already. */
void source_add_benchmark(Text *html, const json_t *figure);

/* A command that reads the report's database, from the words after "arena"; to be freed. */
PRINTF_LIKE(2) char *source_command(const ReportData *data, const char *format, ...);

/* ---- Runs that have something in common ---- */

typedef VECTOR(const ReportRun *) RunGroup;

/* A map of a RunGroup for each key, with its runs in the order in which they began. */
typedef Map RunGroups;

RunGroups run_groups(const ReportData *data, uint64_t (*key_of)(const ReportRun *entry));
void run_groups_free(RunGroups *groups);
CLEANUP_VALUE(RunGroups, run_groups_free);
