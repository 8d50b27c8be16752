/* Plays a suite's runs, one after another. */
#pragma once

#include "bench/runner/runner.h"
#include "bench/suite/suite.h"

/* Puts a finished run from the database in the place of each planned one that it can stand for:
 * the same players, unchanged, under the same conditions, with at least as many games. */
bool suite_reuse(Store *store, Suite *suite, Error *error);

/* Fails unless every unfinished run may be resumed. */
bool suite_check_resume(Store *store, const Suite *suite, Error *error);

/* Told before each run that is to be played, and after each that was played or found done. */
typedef struct {
    void (*before)(void *context, const Suite *suite, size_t index);
    void (*after)(void *context, const Suite *suite, size_t index);
    void *context;
} SuiteListener;

/* Stores the suite if it is new, and plays whatever is not done. A broken player is withdrawn, or
 * in a gate spoils its check, and the rest go on; only Ctrl-C or a fault of arena's ends it early.
 */
bool suite_play(const Runner *runner, Suite *suite, const SuiteListener *listener, Error *error);
