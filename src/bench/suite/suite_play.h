/* Plays a suite's runs in order. Programs are kept from one to the next, and when the last games of
 * one leave workers idle, those begin the next. */
#pragma once

#include "bench/runner/runner.h"

/* Stores a new suite, unless a player's program refuses one of its options. */
bool suite_begin(const Runner *runner, Suite *suite, Error *error);

/* Claims and loads a stored one. NULL unless every unfinished run may be resumed. */
Suite *suite_take_up(const Runner *runner, int64_t id, Error *error);

/* Begins the suite if it is new, and plays whatever is not done. A broken player is withdrawn, or
 * in a gate spoils its check, and the rest go on; only Ctrl-C or a fault of arena's ends it early.
 * Such a fault becomes the failure of each check that a gate did not finish. */
bool suite_play(const Runner *runner, Suite *suite, Error *error);
