#include "engine/game/perft.h"

#include <stdlib.h>

static void count_from(const Game *game, const State *state, int depth, uint64_t *nodes,
                       Move *moves) {
    if (state->turn.phase == PHASE_ROLL) {
        Chance chances[CHANCES_MAX];
        for (size_t i = game->chances(game, state, chances); i-- > 0;) {
            State rolled;
            game_after_roll(game, &rolled, state, chances[i].roll);
            count_from(game, &rolled, depth, nodes, moves);
        }
    } else if (state->turn.phase == PHASE_MOVE) {
        const size_t count = game_generate(game, state, moves);
        nodes[0] += count;
        for (size_t i = 0; depth > 1 && i < count; i++) {
            State after;
            game_after(game, &after, state, moves[i]);
            if (depth == 2 && after.turn.phase == PHASE_MOVE) /* most nodes: spare them a call */
                nodes[1] += game_generate(game, &after, moves + count);
            else
                count_from(game, &after, depth - 1, nodes + 1, moves + count);
        }
    }
}

void perft_count(const Game *game, const State *state, int depth, uint64_t *nodes) {
    if (depth < 1)
        return;
    Move *moves = memory_new((size_t)depth * game->most_moves, sizeof *moves);
    count_from(game, state, depth, nodes, moves);
    free(moves);
}
