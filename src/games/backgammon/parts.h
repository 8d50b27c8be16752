/* What module.c hands to arena. */
#pragma once

#include "bench/analysis/analysis.h"
#include "bench/export/exporter.h"
#include "cli/command.h"
#include "report/page.h"
#include "report/report_data.h"

extern const Strategy td_strategy, td2_strategy, bop_strategy, gnubg_strategy;
extern const Command train_command;

/* The luck of a roll is the net's equity after the best play of that roll, less the mean of the
 * same over all the rolls that could have come. Its expectation is exactly zero however good the
 * net is and whoever plays. With the cube it is in money or in the match's result, at the stakes of
 * that roll, and cube actions have none. */
extern const LuckMeter td_luck_meter, cube_luck_meter;

/* A move's cost is the equity that it gave up against the best, with both judged at the same depth.
 * With the cube, equities are normalized. */
extern const Analyser td_analyser, cube_analyser;

/* For Accessories.rank, with or without the cube. */
bool cube_rank(const Game *game, const State *state, RankedMove *ranked, Error *error);

/* The learning curves in the report. */
void training_section(Page *page, const ReportData *data);

/* A run as a Jellyfish .mat file, with A on the left. A forfeit is written as a resignation. */
extern const RecordFormat mat_format;

/* Reads such a file, as sites and programs write them. Each game of a match is a transcript. */
bool mat_read(const char *text, const char *game_spec, RecordedGames *games, Error *error);
