#include "engine/game/perft.h"

#include <stdlib.h>

static void count_from(const Game *game, const State *state, int depth, uint64_t *nodes,
                       Move *moves) {
    if (state->turn.phase == PHASE_ROLL) {
        Chance chances[CHANCES_MAX];
        for (size_t i = game->chances(state, chances); i-- > 0;) {
            State rolled = *state;
            game->roll(&rolled, chances[i].roll);
            count_from(game, &rolled, depth, nodes, moves);
        }
    } else if (state->turn.phase == PHASE_MOVE) {
        const size_t count = game->generate(state, moves);
        nodes[0] += count;
        for (size_t i = 0; depth > 1 && i < count; i++) {
            State after = *state;
            game->apply(&after, moves[i]);
            if (depth == 2 && after.turn.phase == PHASE_MOVE) /* most nodes: spare them a call */
                nodes[1] += game->generate(&after, moves + count);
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
