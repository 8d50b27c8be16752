/* Draws the move that a random player would take from the generator's list. In the common kinds of
 * position it counts the moves that follow each first step, and makes only the one that is drawn.
 */
#include "games/backgammon/rules/doubles.h"

CPU_MODERN static ALWAYS_INLINE bool draw_open_play(const Masks *masks, Dice dice, Rng *rng,
                                                    Move *move) {
    const OpenPlay play = open_play_of(masks, dice);
    const uint32_t may_start = masks->open << dice.low;
    /* By the point of a high step: it takes a low one away, brings one about, or repeats one. */
    const uint32_t leaves = play.by_high & may_start & ~masks->stacked;
    const uint32_t arrives = play.by_high & (may_start & ~masks->own) << dice.high;
    const uint32_t repeats = play.by_high & play.repeated >> dice.low;
    const unsigned firsts = bits_count(play.by_high);
    const unsigned usual = bits_count(masks->own & may_start);
    const unsigned paired =
        firsts * usual - bits_count(leaves) + bits_count(arrives) - bits_count(repeats);
    const unsigned count = paired + bits_count(play.low_path);
    if (count == 0 || firsts > 8)
        return false;
    const unsigned rank = rng_below(rng, count);
    if (rank >= paired) {
        *move = low_path_from(ranks_select(play.low_path, rank - paired), dice);
        return true;
    }
    const uint64_t each = usual * BITS_EACH_BYTE + ranks_as_bytes(play.by_high, arrives) -
                          ranks_as_bytes(play.by_high, leaves) -
                          ranks_as_bytes(play.by_high, repeats);
    const uint64_t running = each * BITS_EACH_BYTE;
    const unsigned shift = bits_first_beyond(running, rank);
    const unsigned from = ranks_select(play.by_high, shift / 8);
    const unsigned next = ranks_select(open_play_seconds(&play, masks, dice, from),
                                       rank - (running << 8 >> shift & 0xFF));
    *move = step_make(from, from - dice.high, 0) | step_make(next, next - dice.low, 1);
    return true;
}

CPU_MODERN static ALWAYS_INLINE bool draw_entry(const Masks *masks, Dice dice, Rng *rng,
                                                Move *move) {
    const Entries entries = entries_of(masks, dice);
    const uint64_t seconds = (uint64_t)entries.after_low << 32 | entries.after_high;
    if (!seconds)
        return false;
    const unsigned drawn = ranks_select(seconds, rng_below(rng, bits_count(seconds)));
    const unsigned first_die = drawn < 32 ? dice.high : dice.low;
    const unsigned from = drawn % 32;
    *move = step_make(BAR, BAR - first_die, 0) |
            step_make(from, from + first_die - dice.high - dice.low, 1);
    return true;
}

CPU_MODERN static ALWAYS_INLINE bool draw_double(const Backgammon *position, const Masks *masks,
                                                 Rng *rng, Move *move) {
    PartialDouble play;
    if (!double_begin(position, masks, &play) || !double_finish(&play, rng))
        return false;
    *move = play.move;
    return true;
}

static Move draw_from_list(const Game *game, const State *state, Move *moves, Rng *rng) {
    return moves[rng_below(rng, (uint32_t)backgammon_generate(game, state, moves))];
}

CPU_MODERN static Move draw_by_counting(const Game *game, const State *state, Move *moves,
                                        Rng *rng) {
    const Backgammon *position = backgammon(state);
    const Masks masks = masks_of(position);
    const Dice dice = position->dice;
    Move move = 0;
    bool drawn = false;
    if (dice.high == dice.low)
        drawn = draw_double(position, &masks, rng, &move);
    else if (position->checkers[position->turn.side][BAR] == 1)
        drawn = draw_entry(&masks, dice, rng, &move);
    else if (is_open_play(&masks))
        drawn = draw_open_play(&masks, dice, rng, &move);
    return drawn ? move : draw_from_list(game, state, moves, rng);
}

Move backgammon_random_move(const Game *game, const State *state, Move *moves, Rng *rng) {
    return (ranks_are_quick() ? draw_by_counting : draw_from_list)(game, state, moves, rng);
}
