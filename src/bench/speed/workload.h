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
    uint64_t seed;
    Rules rules;
    unsigned char *states; /* positions, each to move, packed, */
    Move *played;          /* and the move that was played there */
    size_t state_room, positions;
    uint64_t digest;
    Move *moves;
    Entrant *searcher;
    Player *tree;
    int perft_depth; /* 0 until needed */
} Workload;

typedef struct {
    const char *name;
    const char *unit; /* what it counts, in the plural */
} TaskKind;

extern const TaskKind task_kinds[TASK_COUNT];
bool task_find(const char *name, Task *task, Error *error);

/* One timing. The same game, seed, task and work always mean the same operations. */
typedef struct {
    uint64_t operations;
    double seconds;
    uint64_t digest; /* of the positions and the number of operations */
} Measurement;

/* For one that has only its first two members. It needs closing whether or not this succeeds. */
bool workload_open(Workload *workload, const char *game, Error *error);
void workload_close(Workload *workload);

/* Times `work` units, whose size is the task's own affair. Only a match uses `threads`. */
bool workload_run(Workload *workload, Task task, int threads, uint64_t work,
                  Measurement *measurement, Error *error);
