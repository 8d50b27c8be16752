/* Draws the move that a random player would take from the generator's list. In the two kinds of
 * position whose lists are long, it counts the moves that follow each first step, and makes only
 * the one that is drawn. */
#include "engine/games/backgammon/doubles.h"

static ALWAYS_INLINE bool draw_open_play(const Masks *masks, Dice dice, Rng *rng, Move *move) {
    const OpenPlay play = open_play_of(masks, dice);
    const uint32_t may_start = masks->open << dice.low;
    /* By the point of a high step: it takes a low one away, brings one about, or repeats one. */
    const uint32_t leaves = play.by_high & may_start & ~masks->stacked;
    const uint32_t arrives = play.by_high & (may_start & ~masks->own) << dice.high;
    const uint32_t repeats = play.by_high & play.repeated >> dice.low;
    const unsigned paired = bits_count(play.by_high) * bits_count(masks->own & may_start) -
                            bits_count(leaves) + bits_count(arrives) - bits_count(repeats);
    const unsigned count = paired + bits_count(play.low_path);
    if (count == 0)
        return false;
    unsigned rank = rng_below(rng, count);
    if (rank >= paired) {
        *move = low_path_from(bits_select(play.low_path, rank - paired), dice);
        return true;
    }
    for (uint32_t first = play.by_high;; first &= first - 1) {
        const unsigned from = bits_lowest(first);
        const uint32_t seconds = open_play_seconds(&play, masks, dice, from);
        if (rank < bits_count(seconds)) {
            const unsigned next = bits_select(seconds, rank);
            *move = step_make(from, from - dice.high, 0) | step_make(next, next - dice.low, 1);
            return true;
        }
        rank -= bits_count(seconds);
    }
}

CPU_MODERN static bool draw_by_counting(const Backgammon *position, Rng *rng, Move *move) {
    const Masks masks = masks_of(position);
    const Dice dice = position->dice;
    if (dice.high != dice.low)
        return is_open_play(&masks) && draw_open_play(&masks, dice, rng, move);
    PartialDouble play;
    if (!double_begin(position, &masks, &play) || !double_finish(&play, rng))
        return false;
    *move = play.move;
    return true;
}

Move backgammon_random_move(const Game *game, const State *state, Move *moves, Rng *rng) {
    const Backgammon *position = backgammon(state);
    const unsigned entering = position->checkers[position->turn.side][BAR];
    Move move = 0;
    if ((!entering || position->dice.high == position->dice.low) && cpu_is_modern() &&
        draw_by_counting(position, rng, &move))
        return move;
    return moves[rng_below(rng, (uint32_t)backgammon_generate(game, state, moves))];
}
