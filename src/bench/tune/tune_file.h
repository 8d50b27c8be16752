/* The file of `arena tune`: settings under [tune], and a line for each of the [parameters]. A file
 * with no heading is all parameters. docs/tuning.md describes it for users. */
#pragma once

#include "bench/tune/tuning.h"

/* Applies settings that outweigh the file's. */
typedef bool TuningOverrides(const void *context, Tuning *tuning, Error *error);

/* Both fill in a tuning from tuning_new. `overrides` may be NULL. */
bool tune_file_read(const char *path, TuningOverrides *overrides, const void *context,
                    Tuning *tuning, Error *error);
bool tune_file_parse(const char *text, const char *path, TuningOverrides *overrides,
                     const void *context, Tuning *tuning, Error *error);
