/* The threads that play a match's games. */
#pragma once

#include "bench/runner/flight.h"

/* One worker, whose context is a WorkSource. Plays until that has no more, or the match is stopped.
 */
void worker_play(void *source);

/* So many at once. */
void workers_play(WorkSource source, int threads);
