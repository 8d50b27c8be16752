/* Choosing a judge of moves, and showing its reviews, for `arena replay` and `arena analyse`. */
#pragma once

#include "bench/analysis/judge.h"
#include "cli/command.h"

/* --judge, and what an outside one needs. */
extern const Flag judge_flags[];

/* As judge_open. */
bool judge_from_args(const Args *args, const Rules *rules, const Run *run, Judge *judge,
                     Error *error);

/* A line that gives the better play, unless the move was a fair one. */
void annotation_print_ply(const Judge *judge, const Ply *ply, const MoveReview *review);

/* The costliest moves of `replay`'s latest game, and what each player gave up in all. */
void annotation_print_summary(const Judge *judge, const Replay *replay, const MoveReview *reviews);

/* Add to a ply's object its position and move, and its review. */
void annotation_put_ply(const Game *game, const Ply *ply, json_t *object);
void annotation_put(const Judge *judge, const Ply *ply, const MoveReview *review, json_t *object);

/* The chance of each of an analyser's outcomes, by its name. */
json_t *annotation_chances(const Analyser *analyser, const double *chances);
