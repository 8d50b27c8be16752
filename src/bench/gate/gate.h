/* From checks, in a file or on the command line, to the runs that `arena gate` plays. */
#pragma once

#include "bench/suite/planner.h"

enum { GATE_GAMES_DEFAULT = 100000, BASELINE_GAMES_DEFAULT = 20000 };

/* A check's settings before the user has a say. A search of commits takes several steps and one
 * wrong verdict spoils it, so it has smaller chances of error. */
#define BISECT_ERROR_RATE 0.002
Plan gate_default_settings(void);

/* What a check asks, in the user's words. NULL is the default: every measure that the game has, an
 * even match, and a margin of 2% or 0.05 points, with no test of speed. */
typedef struct {
    const char *metric, *threshold, *margin, *speed_margin;
} Demand;

/* A gate with one check, for no file. NULL on failure, as for the next two. */
Suite *gate_plan_one(const char *name, Plan *plan, Demand demand, Error *error);

/* Every check in the file. */
Suite *gate_plan(const SuiteFile *file, Overrides overrides, Error *error);

/* The plain matches that record the file's [baseline] checks. */
Suite *gate_plan_recording(const SuiteFile *file, Overrides overrides, Error *error);

/* Writes the baseline file from those matches, once they are played. It is left as it was if one
 * had a forfeit, or is too small for its check's margin. */
bool gate_save_recording(const SuiteFile *file, Overrides overrides, const Suite *recording,
                         Error *error);

/* The baseline file's path, to be freed. */
char *gate_baseline_path(const SuiteFile *file);
