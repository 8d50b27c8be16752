/* Plays a tuning's games, a round at a time. The values change only between rounds, and by the
 * pairs' results in index order, so they come out the same on any number of threads. */
#pragma once

#include "bench/runner/runner.h"
#include "bench/tune/tuning.h"

/* Called after each round, from one thread. Returning false, with an error, ends the tuning. */
typedef bool RoundVisitor(const Runner *runner, const Tuning *tuning, Error *error);

/* Whether the player takes the ends of each range, and values between. It plays no game. */
bool rounds_check(const Tuning *tuning, Spawner *spawner, Error *error);

/* Plays the rounds that remain. A round that is broken off counts for nothing. */
bool rounds_play(Tuning *tuning, const Runner *runner, RoundVisitor *visit, Error *error);
