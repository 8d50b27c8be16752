#include "engine/game/perft.h"

#include <stdlib.h>

static void count_from(const Game *game, const State *state, int depth, uint64_t *nodes,
                       Move *moves) {
    perft_level(game, state, depth, nodes, moves, count_from);
}

void perft_count(const Game *game, const State *state, int depth, uint64_t *nodes) {
    if (depth < 1)
        return;
    Move *moves = memory_new((size_t)depth * game->most_moves, sizeof *moves);
    (game_loops(game) ? game_loops(game)->perft : count_from)(game, state, depth, nodes, moves);
    free(moves);
}
