/* A judge goes over many games, on many threads. The result does not depend on how many. */
#pragma once

#include "bench/analysis/game_source.h"
#include "bench/analysis/judge.h"

/* A stage is a third of a game's moves. With a doubling cube, moves are also of two kinds. */
enum { STAGES = 3, STAGE_ALL = STAGES, KIND_PLAY, KIND_STAKES, SELECTIONS, COSTLIEST_KEPT = 5 };

/* Of the moves that were not forced. */
typedef struct {
    uint64_t moves, errors;
    Estimate error_rate;
    Estimate cost; /* in points a move */
} Accuracy;

typedef struct {
    uint64_t game;
    size_t number; /* of the move, from 1 */
    Ply ply;
    MoveReview review;
} Mistake;

typedef struct {
    Accuracy stages[SELECTIONS];
    double luck; /* of all its rolls together, in points; if the game has a cube */
    Mistake costliest[COSTLIEST_KEPT]; /* in order, and no two alike */
    size_t costliest_count;
} PlayerAnalysis;

typedef struct {
    uint64_t games;
    PlayerAnalysis players[2]; /* by Role */
} Analysis;

/* Optional. It is called after each game, on one thread at a time. */
typedef void AnalysisProgress(void *context, uint64_t done, uint64_t games);

/* On failure, and so when interrupted, `analysis` is of the games that were finished. */
bool analysis_run(const Judge *judge, const GameSource *source, int threads,
                  AnalysisProgress *on_progress, void *context, Analysis *analysis, Error *error);
