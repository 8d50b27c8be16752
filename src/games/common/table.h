/* Filling in a built-in game's table.
 *
 *     GAME_LOOPS(nim_game)
 *     const Game nim_game = {.name = "nim", ..., REQUIRED_ENTRIES(nim), .loops = nim_game_loops};
 */
#pragma once

#include "engine/game/game.h"
#include "engine/referee/referee.h"
#include "games/common/scan.h"

#include <inttypes.h>

/* nim_setup, nim_generate and so on. To leave one out is then an error of compilation. */
#define REQUIRED_ENTRIES(prefix)                                                                   \
    .setup = prefix##_setup, .generate = prefix##_generate, .check = prefix##_check,               \
    .apply = prefix##_apply, .points = prefix##_points, .format_state = prefix##_format_state,     \
    .parse_state = prefix##_parse_state, .format_move = prefix##_format_move,                      \
    .parse_move = prefix##_parse_move, .draw = prefix##_draw, .board = prefix##_board

/* format_move and parse_move, for moves from 0 to most_moves - 1 that are written from 1. `noun` is
 * what they name. */
#define NUMBERED_MOVES(prefix, noun)                                                               \
    static void prefix##_format_move(const Game *game, const State *state, Move move,              \
                                     char text[MOVE_TEXT_SIZE]) {                                  \
        memcpy(text, (char[]){(char)('1' + move), '\0'}, 2);                                       \
        if (move >= 9) /* which is many times slower */                                            \
            snprintf(text, MOVE_TEXT_SIZE, "%" PRIu64, move + 1);                                  \
    }                                                                                              \
    static bool prefix##_parse_move(const Game *game, const State *state, const char *text,        \
                                    Move *move, Error *error) {                                    \
        return scan_numbered_move(text, noun, (unsigned)game->most_moves, move, error);            \
    }

/* The rest compiles arena's busiest loops for one game. Its table is then a constant, so its
 * functions are called directly, or inlined. Each loop has one source, and plays the same games
 * either way. */
#define FLATTEN __attribute__((flatten))

#define LOOPS_FOR(table, name, TARGET)                                                             \
    FLATTEN TARGET static int name##_playout(State *state, Move *moves, Rng *rng) {                \
        return game_play_out(&(table), state, moves, rng);                                         \
    }                                                                                              \
    FLATTEN TARGET static void name##_perft(const Game *game, const State *state, int depth,       \
                                            uint64_t *nodes, Move *moves) {                        \
        perft_level(&(table), state, depth, nodes, moves, name##_perft);                           \
    }                                                                                              \
    FLATTEN TARGET static void name##_plain_game(Referee *referee, uint64_t index) {               \
        referee_play_moves(referee, &(table), index, NULL, true);                                  \
    }                                                                                              \
    FLATTEN TARGET static bool name##_random_game(Referee *referee, uint64_t index,                \
                                                  GameResult *result) {                            \
        return referee_play_random_game(referee, &(table), index, result);                         \
    }

#define GAME_LOOPS(table)                                                                          \
    extern const Game table;                                                                       \
    LOOPS_FOR(table, table##_portable, )                                                           \
    LOOPS_FOR(table, table##_modern, CPU_MODERN)                                                   \
    static const GameLoops table##_loops[2] = {                                                    \
        {&(table), table##_portable_playout, table##_portable_perft, table##_portable_plain_game,  \
         table##_portable_random_game},                                                            \
        {&(table), table##_modern_playout, table##_modern_perft, table##_modern_plain_game,        \
         table##_modern_random_game}};
