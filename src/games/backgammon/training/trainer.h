/* Training in rounds. In each, some threads play games with the weights as they were when the round
 * began, while others learn from the games of earlier rounds. Neither sees the other's work until
 * the round ends, so the weights depend only on the seed and the number of games: not on the
 * threads, the CPU, or a stop and a resume. */
#pragma once

#include "bench/run/origin.h"
#include "games/backgammon/td/evaluator.h"
#include "games/backgammon/training/learner.h"

enum { ROUND_GAMES = 100, OPPONENT_SIZE = 1024, EXAM_GAMES_MIN = 2, EXAM_GAMES_MAX = 1000000 };

/* Training ends at whichever limit comes first; 0 is none. */
typedef struct {
    uint64_t games;
    double seconds;
} TrainingLimits;

/* Everything that a checkpoint holds. From `seed` on it is plain bytes. */
typedef struct {
    Learner learner;
    uint64_t seed;
    TrainingLimits limits;
    uint64_t games;
    double seconds;
    uint64_t fresh;          /* examples from the last round */
    uint64_t examined_games; /* at the last exam */
    double examined_seconds;
    uint64_t exam_games;
    char opponent[OPPONENT_SIZE]; /* in its exams */
    char uuid[UUID_SIZE];         /* names this training in a database */
    Ring ring;                    /* last, so that its unused end can be left out */
} Trainer;

/* Starts from what the weights `from` know, or at random for NULL. `shape` has room for them. */
NEVER_NULL Trainer *trainer_new(uint64_t seed, const Shape *shape, const Weights *from);
void trainer_free(Trainer *trainer); /* accepts NULL */
CLEANUP_POINTER(Trainer, trainer_free);

/* NULL on failure. */
Trainer *trainer_load(const char *path, Error *error);
bool trainer_save(Trainer *trainer, const char *path, Error *error);

/* From 0 at the start to 1 or more at the end. */
double training_progress(TrainingLimits limits, uint64_t games, double seconds);

static inline double trainer_progress(const Trainer *trainer) {
    return training_progress(trainer->limits, trainer->games, trainer->seconds);
}

/* `evaluator` must hold the quantised average, and does so again afterwards. */
void trainer_round(Trainer *trainer, Evaluator *evaluator, int threads);

/* Plays a game of the evaluator against itself, and says what each position was really worth. */

enum { EPISODE_TURNS_MAX = 300 }; /* a game between beginners is broken off there */

typedef struct {
    size_t count;
    Example examples[2 * EPISODE_TURNS_MAX];
} Episode;

void selfplay_game(Lookahead *lookahead, const State *start, uint64_t seed, Episode *episode);
