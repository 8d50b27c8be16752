/* Draws the move that a random player would take from the generator's list. In the two kinds of
 * position whose lists are long, it counts the moves that follow each first step, and makes only
 * the one that is drawn. */
#include "engine/games/backgammon/steps.h"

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

/* The ways to play one, two or three steps of a double, all from points of `starts`. A step is made
 * by a checker that stands there, or by one that an earlier step has brought. */
static ALWAYS_INLINE unsigned count_ways(Stacks stacks, uint32_t starts, unsigned die,
                                         unsigned steps) {
    const uint32_t held = stacks.at_least[0] & starts;
    const uint32_t twice = stacks.at_least[1] & starts;
    const uint32_t reached = held >> die & starts & ~held;
    const unsigned points = bits_count(held);
    const unsigned linked = bits_count(twice | reached); /* two steps that need just one point */
    if (steps < 3)
        return steps == 1 ? points : points * (points - 1) / 2 + linked;
    const uint32_t reached_later = reached >> die & starts & ~held;
    const uint32_t reached_by_two = twice >> die & reached;
    const uint32_t joined = held & ~twice & held >> die;
    const uint32_t thrice = stacks.at_least[2] & starts;
    return points * (points - 1) * (points - 2) / 6 + linked * (points - 1) +
           bits_count(reached_later | reached_by_two | joined | thrice);
}

static ALWAYS_INLINE uint32_t up_to(unsigned point) {
    return bit(point + 1) - 1;
}

/* Four steps, of which none bears off and only the first can come from the bar. */
static ALWAYS_INLINE bool draw_double(Stacks stacks, uint32_t open, unsigned die, Rng *rng,
                                      Move *move) {
    const uint32_t starts = open << die & POINTS_MASK;
    uint32_t sources =
        stacks.at_least[0] & (stacks.at_least[0] & BAR_MASK ? open << die & BAR_MASK : starts);
    unsigned count = 0;
    for (uint32_t first = sources; first; first &= first - 1) {
        const unsigned from = bits_lowest(first);
        count += count_ways(stacks_after(stacks, from, die), starts & up_to(from), die, 3);
    }
    if (count == 0)
        return false;
    unsigned rank = rng_below(rng, count);
    *move = 0;
    UNROLLED (unsigned index = 0; index < STEPS_MAX - 1; index++) {
        /* From the rear, where the most moves are. */
        for (unsigned from = bits_highest(sources);; from = bits_highest(sources ^= bit(from))) {
            const Stacks after = stacks_after(stacks, from, die);
            const unsigned ways =
                count_ways(after, starts & up_to(from), die, STEPS_MAX - 1 - index);
            count -= ways;
            if (rank >= count) {
                rank -= count;
                count = ways;
                stacks = after;
                sources = after.at_least[0] & starts & up_to(from);
                *move |= step_make(from, from - die, index);
                break;
            }
        }
    }
    const unsigned last = bits_select(sources, rank);
    *move |= step_make(last, last - die, STEPS_MAX - 1);
    return true;
}

CPU_MODERN static bool draw_by_counting(const Backgammon *position, Rng *rng, Move *move) {
    const Masks masks = masks_of(position);
    const Dice dice = position->dice;
    if (dice.high != dice.low)
        return is_open_play(&masks) && draw_open_play(&masks, dice, rng, move);
    return masks_steps_home(position, masks.own) >= STEPS_MAX &&
           draw_double(stacks_of(position, &masks), masks.open, dice.high, rng, move);
}

Move backgammon_random_move(const Game *game, const State *state, Move *moves, Rng *rng) {
    const Backgammon *position = backgammon(state);
    const unsigned entering = position->checkers[position->turn.side][BAR];
    Move move = 0;
    if (entering <= (position->dice.high == position->dice.low) && cpu_is_modern() &&
        draw_by_counting(position, rng, &move))
        return move;
    return moves[rng_below(rng, (uint32_t)backgammon_generate(game, state, moves))];
}
