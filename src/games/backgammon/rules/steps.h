/* What listing backgammon's moves and drawing one of them have in common. */
#pragma once

#include "games/backgammon/rules/masks.h"

static ALWAYS_INLINE uint32_t bit(unsigned point) {
    return 1U << point;
}

static ALWAYS_INLINE uint32_t up_to(unsigned point) {
    return bit(point + 1) - 1;
}

/* `own` after one step. */
static ALWAYS_INLINE uint32_t stepped(uint32_t own, uint32_t stacked, unsigned from, unsigned die) {
    return ((own & ~(bit(from) & ~stacked)) | bit(from) >> die) & ~1U;
}

/* The checkers whose low-die path leads to the same position as their high-die path. */
static ALWAYS_INLINE uint32_t same_either_way(uint32_t high_path, uint32_t blots, Dice dice) {
    return high_path & ~(blots << dice.high) & ~(blots << dice.low);
}

/* Two dice with nothing on the bar and no bearing off in reach: every high step goes with every
 * low step, but for a few that are struck out again. */
typedef struct {
    uint32_t by_high;  /* where the high die may start */
    uint32_t repeated; /* see same_either_way */
    uint32_t low_path; /* the checkers that take the low die and then the high one */
} OpenPlay;

static ALWAYS_INLINE bool is_open_play(const Masks *masks) {
    const uint32_t outside = masks->own & ~HOME_MASK;
    return !(masks->own & BAR_MASK) && outside & ((outside - 1) | masks->stacked);
}

/* A low-die path over one's own point is left out, since it is also a move of two checkers. */
static ALWAYS_INLINE OpenPlay open_play_of(const Masks *masks, Dice dice) {
    const uint32_t by_high = masks->own & masks->open << dice.high;
    const uint32_t by_low = masks->own & masks->open << dice.low;
    const uint32_t reaches = masks->open << (dice.high + dice.low);
    const uint32_t repeated = same_either_way(by_high & reaches, masks->blots, dice);
    return (OpenPlay){by_high, repeated, by_low & reaches & ~repeated & ~(masks->own << dice.low)};
}

/* Where the low die may start, after the high one from `from`. */
static ALWAYS_INLINE uint32_t open_play_seconds(const OpenPlay *play, const Masks *masks, Dice dice,
                                                unsigned from) {
    return stepped(masks->own, masks->stacked, from, dice.high) & masks->open << dice.low &
           ~(play->repeated & bit(from + dice.low));
}

static ALWAYS_INLINE Move low_path_from(unsigned from, Dice dice) {
    const unsigned between = from - dice.low;
    return step_make(from, between, 0) | step_make(between, between - dice.high, 1);
}

/* Two dice with one checker on the bar: where the other die may start after each has entered. */
typedef struct {
    uint32_t after_high, after_low;
} Entries;

static ALWAYS_INLINE Entries entries_of(const Masks *masks, Dice dice) {
    const unsigned high_entry = BAR - dice.high;
    const unsigned low_entry = BAR - dice.low;
    const uint32_t high_enters = -(masks->open >> high_entry & 1);
    const uint32_t low_enters = -(masks->open >> low_entry & 1);
    const uint32_t rest = masks->own & ~BAR_MASK;
    const uint32_t repeated = same_either_way(BAR_MASK & high_enters, masks->blots, dice);
    return (Entries){(rest | bit(high_entry)) & masks->open << dice.low & high_enters,
                     (rest | bit(low_entry)) & masks->open << dice.high & ~(repeated >> dice.low) &
                         low_enters};
}

/* A double in progress: at_least[k] holds the points with more than k of the mover's checkers. */
typedef struct {
    uint32_t at_least[STEPS_MAX];
} Stacks;

static ALWAYS_INLINE Stacks stacks_after(Stacks stacks, unsigned from, unsigned die) {
    const uint32_t source = bit(from);
    const uint32_t target = source >> die & ~1U;
    /* Each step leaves one level fewer that matters, so the top one may go stale. */
    Stacks after = stacks;
#pragma GCC unroll 4
    for (int k = 0; k < STEPS_MAX - 1; k++)
        after.at_least[k] = (stacks.at_least[k] & ~(source & ~stacks.at_least[k + 1])) |
                            (k ? stacks.at_least[k - 1] & target : target);
    return after;
}

static ALWAYS_INLINE Stacks stacks_of(const Backgammon *position, const Masks *masks) {
    const uint8_t *own = position->checkers[position->turn.side];
    return (Stacks){
        {masks->own, masks->stacked, masks_above(own, 2) & ~1U, masks_above(own, 3) & ~1U}};
}

/* Playing a double without listing its moves, which may be hundreds. Its steps are counted instead,
 * in the generator's order, so that a draw gives the move that the list would have given. */

/* Some steps of a double in which no checker can bear off. */
typedef struct {
    Stacks stacks;   /* after them */
    uint32_t starts; /* the points from which the die is not blocked */
    unsigned die, steps;
    Move move;
} PartialDouble;

static ALWAYS_INLINE void double_add_step(PartialDouble *play, unsigned from) {
    play->stacks = stacks_after(play->stacks, from, play->die);
    play->move |= step_make(from, from - play->die, play->steps++);
}

/* Enters from the bar. Returns false if that is blocked, or if a checker might bear off. */
static ALWAYS_INLINE bool double_begin(const Backgammon *position, const Masks *masks,
                                       PartialDouble *play) {
    const unsigned die = position->dice.high;
    *play =
        (PartialDouble){stacks_of(position, masks), masks->open << die & POINTS_MASK, die, 0, 0};
    if (masks_steps_home(position, masks->own) < STEPS_MAX ||
        masks->own & BAR_MASK & ~(masks->open << die))
        return false;
    while (play->stacks.at_least[0] & BAR_MASK && play->steps < STEPS_MAX)
        double_add_step(play, BAR);
    return true;
}

/* The ways to play one, two or three steps, all from points of `starts`. A step is made by a
 * checker that stands there, or by one that an earlier step has brought. */
static ALWAYS_INLINE unsigned double_ways(Stacks stacks, uint32_t starts, unsigned die,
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

/* The ways to play `steps` more after one from `from`, none of them from behind it. */
static ALWAYS_INLINE unsigned double_ways_after(const PartialDouble *play, unsigned from,
                                                unsigned steps) {
    return double_ways(stacks_after(play->stacks, from, play->die), play->starts & up_to(from),
                       play->die, steps);
}

static ALWAYS_INLINE unsigned double_ways_to_finish(const PartialDouble *play) {
    if (play->steps > 0)
        return play->steps == STEPS_MAX
                   ? 1
                   : double_ways(play->stacks, play->starts, play->die, STEPS_MAX - play->steps);
    unsigned count = 0;
    for (uint32_t first = play->stacks.at_least[0] & play->starts; first; first &= first - 1)
        count += double_ways_after(play, bits_lowest(first), STEPS_MAX - 1);
    return count;
}

/* Draws the remaining steps. Returns false, with `rng` unused, if they cannot all be played. */
CPU_MODERN static ALWAYS_INLINE bool double_finish(PartialDouble *play, Rng *rng) {
    unsigned count = double_ways_to_finish(play);
    if (count == 0)
        return false;
    unsigned rank = rng_below(rng, count);
    UNROLLED (unsigned index = 0; index < STEPS_MAX - 1; index++) {
        if (index < play->steps)
            continue;
        uint32_t sources = play->stacks.at_least[0] & play->starts;
        unsigned from = 0;
        unsigned ways = 0;
        do { /* from the rear, where the most moves are */
            from = bits_highest(sources);
            sources ^= bit(from);
            ways = double_ways_after(play, from, STEPS_MAX - 1 - index);
            count -= ways;
        } while (rank < count);
        rank -= count;
        count = ways;
        play->starts &= up_to(from);
        double_add_step(play, from);
    }
    if (play->steps < STEPS_MAX)
        double_add_step(play, ranks_select(play->stacks.at_least[0] & play->starts, rank));
    return true;
}
