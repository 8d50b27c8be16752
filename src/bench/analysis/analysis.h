/* A judge goes over many games, of a run or of a file, on many threads. The result does not depend
 * on how many. */
#pragma once

#include "bench/analysis/judge.h"

/* The games of a file, all between the same two players. */
typedef struct RecordedGames {
    const char *path;
    Rules rules;
    char *names[2];     /* by Role */
    uint64_t points[2]; /* the score after the last game */
    VECTOR(Transcript) games;
    Text warnings; /* about what was assumed or left out, one a line */
} RecordedGames;

/* `game_spec` may be NULL. The games need freeing whether or not this succeeds. */
bool recorded_games_read(const char *path, const char *game_spec, RecordedGames *games,
                         Error *error);
void recorded_games_free(RecordedGames *games);
CLEANUP_VALUE(RecordedGames, recorded_games_free);

/* What is analysed: the first `count` games of a stored run, or else of a file. */
typedef struct {
    const Rules *rules;
    uint64_t count;
    const Run *run;
    const Runner *runner; /* for its database and its sink, and to play games again */
    const RecordedGames *file;
} GameSource;

/* A stage is a third of a game's moves. Where stakes can be raised, moves are also of two kinds. */
enum {
    GAME_STAGES = 3,
    STAGE_ALL = GAME_STAGES,
    KIND_PLAY,
    KIND_STAKES,
    SELECTIONS,
    COSTLIEST_KEPT = 5
};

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
    double luck; /* of all its rolls together, in points; if the game has stakes */
    Mistake costliest[COSTLIEST_KEPT]; /* in order, and no two alike */
    size_t costliest_count;
} PlayerAnalysis;

typedef struct {
    uint64_t games;
    PlayerAnalysis players[2]; /* by Role */
} Analysis;

/* There must be a game. On failure, and so when interrupted, `analysis` is of the games that were
 * finished. */
bool analysis_run(const Judge *judge, const GameSource *source, int threads, Analysis *analysis,
                  Error *error);
