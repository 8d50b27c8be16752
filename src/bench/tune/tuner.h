/* Takes a planned tuning through its rounds and its test, and stores it as it goes. The values
 * change only between rounds, and by the pairs' results in index order, so they come out the same
 * on any number of threads. A round that is broken off counts for nothing. */
#pragma once

#include "bench/stats/phrases.h"
#include "bench/tune/tuning.h"

/* Whether the player takes the ends of each range, and values between. It plays no game. */
bool tuner_check(const Runner *runner, const Tuning *tuning, Error *error);

/* Plays the rounds that remain, and stores the values after each. */
bool tuner_play_rounds(const Runner *runner, Tuning *tuning, Error *error);

/* Stores a new tuning, or with `resume` takes up the latest of the same plan that is not done, with
 * its seed and its values. Returns the finished test of the result against the start, or NULL. */
Run *tuner_run(const Runner *runner, Tuning *tuning, bool resume, Error *error);

/* Passed if the test shows a gain, failed if it shows a loss, and otherwise undecided. */
Verdict tuner_verdict(const Run *test);

/* That in a few words, with the Elo. */
Phrase tuner_phrase(const Run *test);
