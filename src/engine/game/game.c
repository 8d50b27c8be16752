#include "engine/game/game.h"

StateText state_text(const Game *game, const State *state) {
    StateText written;
    game_format_state(game, state, written.text);
    return written;
}

MoveText move_text(const Game *game, const State *state, Move move) {
    MoveText written;
    game_format_move(game, state, move, written.text);
    return written;
}

MoveText roll_text(const Game *game, Roll roll) {
    MoveText written;
    game->format_roll(game, roll, written.text);
    return written;
}

Roll game_draw_by_weight(const Game *game, const State *state, Rng *rng) {
    Chance chances[CHANCES_MAX] = {{0}};
    const size_t count = game->chances(game, state, chances);
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += chances[i].weight;
    size_t drawn = 0;
    for (uint32_t rest = rng_below(rng, total); drawn + 1 < count && rest >= chances[drawn].weight;
         drawn++)
        rest -= chances[drawn].weight;
    return chances[drawn].roll;
}

static void count_from(const Game *game, const State *state, int depth, uint64_t *nodes,
                       Move *moves) {
    perft_level(game, state, depth, nodes, moves, count_from);
}

void perft_count(const Game *game, const State *state, int depth, uint64_t *nodes) {
    if (depth < 1)
        return;
    AUTO_FREE Move *moves = memory_new((size_t)depth * game->most_moves, sizeof *moves);
    (game_loops(game) ? game_loops(game)->perft : count_from)(game, state, depth, nodes, moves);
}
