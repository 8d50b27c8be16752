/* A game with each move reviewed, as `arena replay --analyse` shows it. */
#pragma once

#include "bench/runner/replay.h"
#include "engine/game/accessories.h"

/* A review for each ply of `replay`'s latest game, to be freed. NULL on failure. */
MoveReview *annotation_make(const Replay *replay, Error *error);

/* A line that gives the better play, unless the move was a fair one. */
void annotation_print_ply(const Game *game, const Ply *ply, const MoveReview *review);

/* The costliest moves, and what each player gave up in all. */
void annotation_print_summary(const Replay *replay, const MoveReview *reviews);

/* Adds the review's members to a ply's object. */
void annotation_put(const Game *game, const Ply *ply, const MoveReview *review, json_t *object);
