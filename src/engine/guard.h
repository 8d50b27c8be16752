/* The guard stands between a player and its caller, and holds both to the contract:
 *
 *   - no second start_game before an end_game, and no turn or end_game outside a game;
 *   - the name, asked before every game, never changes;
 *   - every move is legal;
 *   - after any violation the player gets no further message.
 *
 * A call that returns false has left the guard broken, with the story in `violation`. */
#pragma once

#include "engine/player.h"

typedef enum { GUARD_IDLE, GUARD_PLAYING, GUARD_BROKEN } GuardPhase;

typedef struct {
    Player *player;
    const Game *game;
    GuardPhase phase;
    bool named;
    char name[PLAYER_NAME_SIZE];
    Violation violation;
} Guard;

/* Takes over `player`. */
void guard_init(Guard *guard, Player *player, const Game *game);

/* Destroys the player. Accepts a zeroed guard, and leaves one. */
void guard_free(Guard *guard);

/* Asks for the name, which is then in `guard->name`. */
bool guard_name(Guard *guard);
bool guard_start_game(Guard *guard, const GameStart *start);
bool guard_end_game(Guard *guard, const State *state, int points);

/* The slow halves of guard_turn. `rule` is NULL when the player reported its own failure. */
void guard_refuse_turn(Guard *guard);
void guard_fail_turn(Guard *guard, const State *state, const Move *move, const char *rule);

/* On success `*move` has passed the game's rule checker. */
static inline bool guard_turn(Guard *guard, const State *state, Move *move) {
    if (guard->phase != GUARD_PLAYING || state->turn.phase != PHASE_MOVE) {
        guard_refuse_turn(guard);
        return false;
    }
    const char *rule = NULL;
    if (guard->player->methods->turn(guard->player, state, move, &guard->violation) &&
        !(rule = guard->game->check(state, *move)))
        return true;
    guard_fail_turn(guard, state, move, rule);
    return false;
}
