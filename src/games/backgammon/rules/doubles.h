/* Playing a double without listing its moves, which may be hundreds. Its steps are counted instead,
 * in the generator's order, so that a draw gives the move that the list would have given. */
#pragma once

#include "base/bits.h"
#include "games/backgammon/rules/steps.h"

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
