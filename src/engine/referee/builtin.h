/* What the built-in strategies have in common, so that each need only write its `turn`. */
#pragma once

#include "engine/referee/strategy.h"

/* The first member of a strategy's player, or all of it. */
typedef struct {
    Player player;
    const Entrant *entrant;
    const Game *game;
    Rng rng;                  /* seeded anew for each game */
    Move *moves;              /* room for one position's moves */
    const PlayerMethods *own; /* with noise: its strategy's methods, */
    PlayerMethods noisy;      /* and those that stand in for them */
    Rng noise;
} Builtin;

/* A zeroed player of `size` bytes that starts with a Builtin. */
NEVER_NULL void *builtin_new(size_t size, const PlayerMethods *methods, const Entrant *entrant);

/* For a player that learns only later whether it decides about the stakes: sets `game` to match. */
void builtin_see_stakes(Builtin *builtin, bool sees);

const char *builtin_name(Player *player, Violation *violation);
bool builtin_start_game(Player *player, const GameStart *start, Violation *violation);
bool builtin_end_game(Player *player, const State *state, int points, Violation *violation);
bool builtin_random_turn(Player *player, const Request *request, Reply *reply,
                         Violation *violation);
void builtin_destroy(Player *player);

/* A strategy that owns more memory passes a `destroy` that ends by calling builtin_destroy. */
#define BUILTIN_METHODS(turn_method, destroy_method)                                               \
    {                                                                                              \
        .name = builtin_name, .start_game = builtin_start_game, .turn = (turn_method),             \
        .end_game = builtin_end_game, .destroy = (destroy_method),                                 \
    }

/* ---- Noise ----
 * `noise=P`: any player, weakened by playing a random move instead with chance P. */

extern const Option noise_option;

/* Gives a new player, which may be NULL, its entrant's noise if that has any. Returns it. */
Player *noise_add(Player *player, const Entrant *entrant);
