/* Counts the move sequences of each length, the usual way to compare two move generators. */
#pragma once

#include "base/cpu.h"
#include "engine/game/game.h"

enum { PERFT_DEPTH_MAX = 64 };

/* Adds the sequences of exactly d moves to nodes[d - 1], for d up to `depth`. Where chance has its
 * turn, each different roll is counted once. */
void perft_count(const Game *game, const State *state, int depth, uint64_t *nodes);

/* One level of the count, for a `deeper` that is this function compiled for the same game. `moves`
 * has room for every level. */
typedef void PerftLevel(const Game *game, const State *state, int depth, uint64_t *nodes,
                        Move *moves);

static ALWAYS_INLINE void perft_level(const Game *game, const State *state, int depth,
                                      uint64_t *nodes, Move *moves, PerftLevel *deeper) {
    if (game->roll && state->turn.phase == PHASE_ROLL) {
        Chance chances[CHANCES_MAX];
        for (size_t i = game->chances(game, state, chances); i-- > 0;) {
            State rolled;
            game_after_roll(game, &rolled, state, chances[i].roll);
            deeper(game, &rolled, depth, nodes, moves);
        }
    } else if (state->turn.phase == PHASE_MOVE || game->moves_past_draws) {
        const size_t count = game_generate(game, state, moves);
        nodes[0] += count;
        for (size_t i = 0; depth > 1 && i < count; i++) {
            State after;
            game_after(game, &after, state, moves[i]);
            if (depth == 2 && after.turn.phase == PHASE_MOVE) /* most nodes: spare them a call */
                nodes[1] += game_generate(game, &after, moves + count);
            else
                deeper(game, &after, depth - 1, nodes + 1, moves + count);
        }
    }
}
