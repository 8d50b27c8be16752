/* A gate's baseline file: for each check, how a match went when it was recorded. It is INI text,
 * made to be committed and read in a diff. */
#pragma once

#include "base/output.h"
#include "bench/run/suite.h"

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
