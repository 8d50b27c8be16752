/* The referee plays the numbered games of a match between entrants A and B.
 *
 * Games 2k and 2k+1 are a pair: the same opening and dice, with A as side 0 in the first and as
 * side 1 in the second. Opening and dice depend only on (seed, pair), and a player's own
 * randomness only on (seed, game, side), so any referee can play any game. */
#pragma once

#include "engine/referee/entrant.h"
#include "engine/referee/guard.h"

typedef enum { ROLE_A, ROLE_B, ROLE_NONE } Role;

typedef struct {
    uint64_t hash;  /* of the start, the rolls, the moves and how it ended */
    uint32_t moves; /* how many were played */
    int8_t points;  /* won by A */
    Role forfeiter;
} GameResult;

/* Watches a game. `state` is the position before the legal move `move`. If `timed`, `nanoseconds`
 * lie between clock readings around the player's turn and its check. */
typedef struct {
    void (*on_move)(void *context, const State *state, Role role, Move move, uint64_t nanoseconds);
    void *context;
    bool timed;
} Observer;

/* What the two games of a pair share. */
typedef struct {
    State start;
    uint64_t pair;
    uint64_t hash; /* of the start */
    Rng dice;
} Deal;

typedef struct {
    Deal deal; /* of the latest pair */
    const Rules *rules;
    uint64_t seed;
    const Entrant *entrants[2]; /* by Role */
    Guard guards[2];
    Move *moves;
    State state;         /* where the last game ended */
    Violation violation; /* why it was forfeited or abandoned, */
    Role culprit;        /* and by whom */
} Referee;

/* Players are created when they are first needed. */
void referee_init(Referee *referee, const Entrant *a, const Entrant *b, uint64_t seed);
void referee_free(Referee *referee);

/* Games start by these rules from now on: the entrants' own, but with other openings. */
void referee_use_rules(Referee *referee, const Rules *rules);

/* Plays game number `index`; `observer` may be NULL. An outside player that breaks the contract
 * loses the most that the game allows. Returns false if the game has no result: a player would not
 * start, play was cancelled, the machine ran short, or arena itself is at fault. */
bool referee_play(Referee *referee, uint64_t index, const Observer *observer, GameResult *result);

/* The start of game `index`. Returns the stream that its dice come from. */
Rng referee_deal(const Rules *rules, uint64_t seed, uint64_t index, Move *moves, State *state);

static inline Role referee_role(uint64_t index, unsigned side) {
    return (Role)((index ^ side) & 1);
}
