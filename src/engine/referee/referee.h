/* The referee plays the numbered games of a match between entrants A and B.
 *
 * Games 2k and 2k+1 are a pair: the same opening and dice, with A as side 0 in the first and as
 * side 1 in the second. Opening and dice depend only on (seed, pair), and a player's own
 * randomness only on (seed, game, side), so any referee can play any game. */
#pragma once

#include "engine/referee/entrant.h"
#include "engine/referee/guard.h"

typedef enum __attribute__((packed)) { ROLE_A, ROLE_B, ROLE_NONE } Role;

typedef struct {
    uint64_t hash;  /* of the start, the rolls, the moves and how it ended; no score, and no time */
    uint32_t moves; /* how many were played */
    int16_t points; /* won by A */
    Role forfeiter;
    Ending ending;
} GameResult;

/* Watches a game. `state` is the position before the reply's legal move. If `timed`, or under a
 * time control, the reply has its time. */
typedef struct {
    void (*on_move)(void *context, const State *state, Role role, const Reply *reply);
    void *context;
    bool timed;
} Observer;

typedef struct {
    GameRecord record; /* of the latest game; it has a history unless that game was plain */
    Request request;   /* which points into the referee, so a Referee must not move */
    const Rules *rules;
    uint64_t seed;
    uint64_t pair;              /* that the record was started for */
    const Entrant *entrants[2]; /* by Role */
    Guard guards[2];
    bool plain; /* no history, no clocks, and no resigning: a game is only its positions */
    Clocks clocks;
    Move *moves;
    Role loser;          /* who resigned, or ran out of time */
    Role culprit;        /* by whom the game was forfeited or abandoned, */
    Violation violation; /* and why */
} Referee;

/* Players are created when they are first needed. */
void referee_init(Referee *referee, const Entrant *a, const Entrant *b, uint64_t seed);
void referee_free(Referee *referee);

/* Games start by these rules from now on: the entrants' own, but with other openings. */
void referee_use_rules(Referee *referee, const Rules *rules);

/* Plays game number `index`; `observer` may be NULL. An outside player that breaks the contract
 * loses the most that the game allows, as does one that resigns or runs out of time. Returns false
 * if the game has no result: a player would not start, play was cancelled, the machine ran short,
 * or the game or arena itself is at fault. */
bool referee_play(Referee *referee, uint64_t index, const Observer *observer, GameResult *result);

/* Starts `record` as game `index` starts. `moves` is scratch space from game_new_moves. */
void referee_deal(const Rules *rules, uint64_t seed, uint64_t index, Move *moves,
                  GameRecord *record);

static inline Role referee_role(uint64_t index, unsigned side) {
    return (Role)((index ^ side) & 1);
}
