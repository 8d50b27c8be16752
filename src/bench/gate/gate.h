/* From a file of checks to the Plans that `arena gate` plays. Each function gives NULL or false on
 * failure. */
#pragma once

#include "base/output.h"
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

/* ---- The baseline file: how each check went when it was recorded, to be read in a diff ---- */

/* Format 2 adds openings-order; format 3 opening-moves, paired-seeds, the points, and the
 * opponent's files. */
enum { BASELINE_FORMAT = 3 };

extern const FileKind baseline_file;

/* Whether or not this succeeds, `baseline` is to be freed. */
bool baseline_read(const char *path, Ini *baseline, Error *error);

/* Makes the settled `plan` a repeat of the check `name` as it was recorded, tested against that
 * record. Its test must give its metric, and its margin as mean1 - mean0. */
bool baseline_apply(const Ini *baseline, const char *name, Plan *plan, Error *error);

/* Adds the file that records the finished runs of `suite`, each by the metric of its idle test.
 * Fails if one of them had a forfeit, or is no sample. */
bool baseline_write(const Suite *suite, Text *text, Error *error);
