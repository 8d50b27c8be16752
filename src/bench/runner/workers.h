/* The threads that play games, which are OpenMP's. */
#pragma once

#include "bench/runner/flight.h"

/* So many play until `source` has no more, or its match is stopped. It needs no flight. */
void workers_play(WorkSource source, int threads);

/* ---- A crew takes matches from a queue, so one can begin on threads that another has left ---- */

/* Calls `direct` on a thread of its own, with a copy of `runner` that has a crew of its threads. */
typedef bool Director(Runner *runner, void *context, Error *error);
bool crew_direct(const Runner *runner, Director *direct, void *context, Error *error);

/* Has so many threads play as they become free, and then leave the Schedule, which is the source's
 * context. */
void crew_add(Crew *crew, const WorkSource *source, int threads);
bool crew_has_idle(Crew *crew);
