/* The things that `arena bench` times, over positions from seeded random play. */
#pragma once

#include "bench/runner/runner.h"
#include "engine/referee/entrant.h"

typedef enum {
    TASK_GENERATE, /* calls */
    TASK_CHECK,    /* calls, on legal moves */
    TASK_APPLY,    /* calls, each with the copy of a state */
    TASK_PLAYOUT,  /* random games, with no checker and no referee */
    TASK_PERFT,    /* leaves */
    TASK_MCTS,     /* simulations */
    TASK_MATCH,    /* random games, checked and stored in a scratch database */
    TASK_COUNT,
} Task;

const char *task_name(Task task);
const char *task_unit(Task task); /* what it counts, in the plural */
bool task_find(const char *name, Task *task, Error *error);

/* One timing. The same game, seed, task and work always mean the same operations. */
typedef struct {
    uint64_t operations;
    double seconds;
    uint64_t digest; /* of the positions and the number of operations */
} Measurement;

typedef struct Workload Workload;

/* NULL on failure. */
Workload *workload_open(const Runner *runner, const char *game, uint64_t seed, Error *error);
void workload_close(Workload *workload); /* accepts NULL */

/* The game in its standard spelling, and as another arena must be told it. */
const char *workload_game(const Workload *workload);
const char *workload_source(const Workload *workload);

/* Times `work` units, whose size is the task's own affair. Only a match uses `threads`. */
bool workload_run(Workload *workload, Task task, int threads, uint64_t work,
                  Measurement *measurement, Error *error);
