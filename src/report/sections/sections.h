/* The sections of the page, in order. One that has nothing to show adds nothing. */
#pragma once

#include "report/page.h"
#include "report/report_data.h"

bool overview_section(Page *page, const ReportData *data, Error *error);
void strength_section(Page *page, const ReportData *data);
bool matches_section(Page *page, const ReportData *data, Error *error);
void performance_section(Page *page, const ReportData *data);
void history_section(Page *page, const ReportData *data);

bool tuning_section(Page *page, const ReportData *data, Error *error);
bool forfeits_section(Page *page, const ReportData *data, Error *error);
void runs_section(Page *page, const ReportData *data);

/* ---- Parts of those that have files of their own ---- */

/* One game's ranking, on a card. Returns whether it has a tie. */
bool ranking_add_card(Text *html, const ReportData *data, const ReportGame *game);

/* A card of the withdrawals and forfeits in brief, if there are any. */
void ranking_add_troubles(Text *html, const ReportData *data);

/* The plots of one match. `colours` are the players', by Role. */
void match_plots_add(Page *page, const Run *run, const Colour colours[2], const Text *source);

/* Games a second, in the benchmark and in the matches, and how they grow with threads. */
void throughput_add(Page *page, const ReportData *data);
