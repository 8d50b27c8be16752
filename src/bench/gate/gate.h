/* From a file of checks to the Plans that `arena gate` plays. Each function gives NULL or false on
 * failure. */
#pragma once

#include "bench/runner/runner.h"
#include "bench/suite/suite_file.h"

/* Every check in the file. */
Suite *gate_plan(const Runner *runner, const SuiteFile *file, const Flags *flags, Error *error);

/* The plain matches that record the file's [baseline] checks. */
Suite *gate_plan_recording(const Runner *runner, const SuiteFile *file, const Flags *flags,
                           Error *error);

/* Writes the baseline file from those matches, once they are played. It is left as it was if one
 * had a forfeit, or is too small for its check's margin. */
bool gate_save_recording(const Runner *runner, const SuiteFile *file, const Flags *flags,
                         const Suite *recording, Error *error);

/* The baseline file's path, to be freed. */
char *gate_baseline_path(const SuiteFile *file);

/* Shares out the chance of a wrong failure, so that all the tests together have that of one. */
void gate_share_failures(Suite *suite);

/* Whether all that kept it from a verdict is that the new player does not build or start. `gate` is
 * NULL if it could not be planned. */
bool gate_is_untestable(const Runner *runner, const Suite *gate);
