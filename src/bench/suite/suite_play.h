/* Plays a suite's runs, one after another. */
#pragma once

#include "bench/run/suite.h"
#include "bench/runner/replay.h"
#include "bench/runner/run_play.h"

/* Fails unless every unfinished run may be resumed. */
bool suite_check_resume(Store *store, Suite *suite, Resumption *resumption, Error *error);

/* Told before each run that is to be played, and after each that was played or found done. The
 * entry has its run meanwhile. */
typedef struct {
    void (*before)(void *context, const Suite *suite, size_t index);
    void (*after)(void *context, const Suite *suite, size_t index);
    void *context;
    bool hears_stop; /* `after` is also told of a run in which the suite was stopped */
} SuiteListener;

/* Stores a new suite, unless a player's program refuses one of its options. */
bool suite_begin(const Runner *runner, Suite *suite, Error *error);

/* Begins the suite if it is new, and plays whatever is not done. A broken player is withdrawn, or
 * in a gate spoils its check, and the rest go on; only Ctrl-C or a fault of arena's ends it early.
 */
bool suite_play(const Runner *runner, Suite *suite, const SuiteListener *listener, Error *error);
