/* The workers' threads, which take tasks from a queue, so that one match can begin on those that
 * another has done with. */
#pragma once

#include "base/error.h"

typedef struct Crew Crew;

/* Calls `direct` on a thread of its own, with a crew of so many. They are OpenMP's. */
typedef bool Director(Crew *crew, void *context, Error *error);
bool crew_direct(int threads, Director *direct, void *context, Error *error);

/* Has `task` called once for each `place` from 0 to places - 1, as threads become free. */
typedef void CrewTask(void *context, int place);
void crew_add(Crew *crew, CrewTask *task, void *context, int places);

bool crew_has_idle(Crew *crew);
