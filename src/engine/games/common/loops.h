/* Compiles arena's busiest loops for one game. Its table is then a constant, so its functions are
 * called directly, or inlined. Each loop has one source, and plays the same games either way.
 *
 *     GAME_LOOPS(nim_game)
 *     const Game nim_game = {..., .loops = &nim_game_loops};
 */
#pragma once

#include "engine/game/perft.h"
#include "engine/referee/referee.h"

#define FLATTEN __attribute__((flatten))

#define GAME_LOOPS(table)                                                                          \
    extern const Game table;                                                                       \
    FLATTEN static int table##_playout(State *state, Move *moves, Rng *rng) {                      \
        return game_play_out(&(table), state, moves, rng);                                         \
    }                                                                                              \
    FLATTEN static void table##_perft(const Game *game, const State *state, int depth,             \
                                      uint64_t *nodes, Move *moves) {                              \
        perft_level(&(table), state, depth, nodes, moves, table##_perft);                          \
    }                                                                                              \
    FLATTEN static void table##_plain_game(Referee *referee, uint64_t index) {                     \
        referee_play_moves(referee, &(table), index, NULL, true);                                  \
    }                                                                                              \
    static const GameLoops table##_loops = {&(table), table##_playout, table##_perft,              \
                                            table##_plain_game};
