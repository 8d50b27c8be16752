/* Takes a planned tuning through its rounds and its test, and stores it as it goes. */
#pragma once

#include "bench/stats/phrases.h"
#include "bench/tune/rounds.h"

/* Stores a new tuning. With `resume`, takes up instead the latest of the same plan that is not
 * done, with its seed and its values. */
bool tuner_begin(const Runner *runner, Tuning *tuning, bool resume, Error *error);

/* Returns the finished test of the result against the start, or NULL. */
Run *tuner_finish(const Runner *runner, Tuning *tuning, Error *error);

/* Passed if the test shows a gain, failed if it shows a loss, and otherwise undecided. */
Verdict tuner_verdict(const Run *test);

/* That in a few words, with the Elo. */
Phrase tuner_phrase(const Run *test);
