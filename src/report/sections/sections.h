/* The report: the database as one HTML page, with each plot's files in a folder beside it. */
#pragma once

#include "report/page.h"
#include "report/report_data.h"

typedef struct {
    char *page; /* its path, to be freed */
    size_t runs, plots;
    uint64_t games;
} ReportResult;

bool report_write(const ReportRequest *request, ReportResult *result, Error *error);

/* ---- Its sections, in order. One that has nothing to show adds nothing. ---- */

bool overview_section(Page *page, const ReportData *data, Error *error);
void strength_section(Page *page, const ReportData *data);
bool matches_section(Page *page, const ReportData *data, Error *error);
void performance_section(Page *page, const ReportData *data);
void history_section(Page *page, const ReportData *data);
bool tuning_section(Page *page, const ReportData *data, Error *error);
bool forfeits_section(Page *page, const ReportData *data, Error *error);

/* ---- Where the numbers come from ---- */

Phrase source_commit(const char *commit, bool dirty); /* 3f9a2c1+, or nothing for NULL or "" */
Phrase source_origin(const Origin *origin);           /* 2026-01-31 18:00, commit 3f9a2c1 */

/* The seed and command of one run. */
void source_add_run(Text *html, const ReportRun *entry);

/* The same for all the runs of a game, or a link to them if there are many. */
void source_add_game(Text *html, const ReportData *data, const ReportGame *game);

/* The same for the benchmark of a stored figure, unless `html` names it already. */
void source_add_benchmark(Text *html, const json_t *figure);

/* ---- Runs that have something in common ---- */

typedef VECTOR(const ReportRun *) RunGroup;

/* A map of a RunGroup for each key, with its runs in the order in which they began. */
typedef Map RunGroups;

RunGroups run_groups(const ReportData *data, uint64_t (*key_of)(const ReportRun *entry));
void run_groups_free(RunGroups *groups);
CLEANUP_VALUE(RunGroups, run_groups_free);
