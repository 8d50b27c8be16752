/* The things that `arena bench` times, over positions from seeded random play. */
#pragma once

#include "bench/runner/runner.h"
#include "engine/strategies/mcts.h"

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

typedef struct {
    const Runner *runner;
    Rules rules;
    uint64_t seed;
    unsigned char *states; /* positions, each to move, packed to fit the cache, */
    Move *played;          /* and the move that was played there */
    size_t state_room;
    uint64_t digest;
    Move *moves;
    Entrant *searcher;
    Player *tree;
    int perft_depth; /* 0 until needed */
} Workload;

/* Does unit number `unit` of a task's work, and returns how many operations that was. */
typedef uint64_t WorkUnit(Workload *workload, uint64_t unit, Rng *rng);

typedef struct {
    const char *name;
    const char *unit; /* what it counts, in the plural */
    WorkUnit *run;
} TaskKind;

extern const TaskKind task_kinds[TASK_COUNT];
bool task_find(const char *name, Task *task, Error *error);

/* One timing. The same game, seed, task and work always mean the same operations. */
typedef struct {
    uint64_t operations;
    double seconds;
    uint64_t digest; /* of the positions and the number of operations */
} Measurement;

/* NULL on failure. */
Workload *workload_open(const Runner *runner, const char *game, uint64_t seed, Error *error);
void workload_close(Workload *workload);
CLEANUP_POINTER(Workload, workload_close);

/* Times `work` units, whose size is the task's own affair. Only a match uses `threads`. */
bool workload_run(Workload *workload, Task task, int threads, uint64_t work,
                  Measurement *measurement, Error *error);
