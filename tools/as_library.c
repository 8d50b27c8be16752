/* One of arena's own games without chance or options, behind arena/game.h. It is the same code on
 * both sides of `make own-game-costs`, which includes the game's source and defines GAME. */
#include "arena/game.h"
#include "engine/game/game.h"

#ifndef GAME
#define GAME connect_four_game
#endif

#define WHOLE __attribute__((flatten))

extern const Game GAME;

static ArenaTurn turn_of(const State *state) {
    return state->turn.phase == PHASE_OVER ? ARENA_FINISHED : (ArenaTurn)state->turn.side;
}

static ArenaTurn start(void *position, const int64_t *options) {
    GAME.setup(NULL, NULL, position, NULL);
    return turn_of(position);
}

WHOLE static size_t list_moves(const void *position, ArenaMove moves[ARENA_MOVES_MAX]) {
    return GAME.generate(NULL, position, moves);
}

WHOLE static ArenaTurn play(void *position, ArenaMove move) {
    GAME.apply(NULL, position, move);
    return turn_of(position);
}

WHOLE static int result(const void *position) {
    return GAME.points(NULL, position);
}

WHOLE static int value(const void *position) {
    return GAME.value(NULL, position);
}

WHOLE static const char *check_move(const void *position, ArenaMove move) {
    return GAME.check(NULL, position, move);
}

const ArenaRules arena_rules = {
    .version = ARENA_GAME_VERSION,
    .name = "copy",
    .position_size = 32,
    .start = start,
    .moves = list_moves,
    .play = play,
    .result = result,
    .value = value,
    .check = check_move,
};
