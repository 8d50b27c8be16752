/* What module.c hands to arena. */
#pragma once

#include "bench/analysis/analysis.h"
#include "bench/export/exporter.h"
#include "cli/command.h"
#include "report/page.h"
#include "report/report_data.h"

extern const Strategy td_strategy, td2_strategy, bop_strategy, gnubg_strategy;
extern const Command train_command;

/* The learning curves in the report. */
void training_section(Page *page, const ReportData *data);

/* A run as a Jellyfish .mat file, with A on the left. A forfeit is written as a resignation. */
extern const RecordFormat mat_format;

/* Reads such a file, as sites and programs write them. Each game of a match is a transcript of its
 * own. */
bool mat_read(const char *text, const char *game_spec, RecordedGames *games, Error *error);
