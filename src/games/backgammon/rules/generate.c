/* The backgammon move generator. Turns that reach the same position are one move, and each is
 * listed once by construction, so nothing is ever searched for duplicates:
 *
 *   - The steps of a double are listed from the rearmost point forwards, which gives each
 *     collection of steps one order.
 *   - Two different dice on two checkers are listed with the high die first, unless only the other
 *     order is legal.
 *   - One checker that takes both dice has two paths. The path of the low die counts only if the
 *     other is closed, or if either hits a blot on the way.
 *
 * The time goes on mispredicted branches, so the loops store first and decide afterwards, by
 * moving the end of the list or not. */
#include "games/backgammon/rules/steps.h"

static ALWAYS_INLINE Move step_by(unsigned from, unsigned die, unsigned index) {
    return step_make(from, from > die ? from - die : OFF, index);
}

/* The points from which a checker can move by `die`. */
static ALWAYS_INLINE uint32_t sources(uint32_t own, uint32_t open, unsigned die) {
    const uint32_t plain = own & open << die;
    if (own & ~HOME_MASK)
        return own & BAR_MASK ? plain & BAR_MASK : plain;
    const unsigned rearmost = bits_highest(own | 1);
    return plain | (own & bit(rearmost < die ? rearmost : die));
}

/* Lists `earlier` followed by a step from each point of `from`. */
static ALWAYS_INLINE Move *list_steps(Move *out, Move earlier, uint32_t from, unsigned die,
                                      unsigned index) {
    for (; from; from &= from - 1)
        *out++ = earlier | step_by(bits_lowest(from), die, index);
    return out;
}

/* The same where nothing bears off, and so no step starts below 2. A list of up to seven is made
 * without a branch, by storing eight moves whether or not there are so many. */
static ALWAYS_INLINE Move *list_plain_steps(Move *out, Move earlier, uint32_t from, unsigned die,
                                            unsigned index) {
    typedef Move Four __attribute__((vector_size(4 * sizeof(Move)), aligned(sizeof(Move))));
    const unsigned count = bits_count(from);
    if (__builtin_expect(count > BITS_LIST_MAX, false))
        return list_steps(out, earlier, from, die, index);
    const Move base = earlier + step_make(2, 2, index) - step_make(0, die, index);
    const Four list = (Four){0} + bits_list(from >> 2);
    const Four first = (list >> (Four){0, 8, 16, 24} & 0xFF) << 16 * index;
    const Four second = (list >> (Four){32, 40, 48, 56} & 0xFF) << 16 * index;
    ((Four *)out)[0] = base + (first << 8 | first);
    ((Four *)out)[1] = base + (second << 8 | second);
    return out + count;
}

static ALWAYS_INLINE Move *list_open_play(Move *out, const Masks *masks, Dice dice) {
    const OpenPlay play = open_play_of(masks, dice);
    for (uint32_t first = play.by_high; first; first &= first - 1) {
        const unsigned from = bits_lowest(first);
        out = list_plain_steps(out, step_make(from, from - dice.high, 0),
                               open_play_seconds(&play, masks, dice, from), dice.low, 1);
    }
    for (uint32_t first = play.low_path; first; first &= first - 1)
        *out++ = low_path_from(bits_lowest(first), dice);
    return out;
}

/* Two dice with checkers on the bar. */
static ALWAYS_INLINE Move *list_entries(Move *out, const Masks *masks, Dice dice) {
    const unsigned high_entry = BAR - dice.high;
    const unsigned low_entry = BAR - dice.low;
    if (masks->stacked & BAR_MASK) {
        *out = step_make(BAR, high_entry, 0) | step_make(BAR, low_entry, 1);
        return out + (masks->open >> high_entry & masks->open >> low_entry & 1);
    }
    const Entries entries = entries_of(masks, dice);
    out = list_plain_steps(out, step_make(BAR, high_entry, 0), entries.after_high, dice.low, 1);
    return list_plain_steps(out, step_make(BAR, low_entry, 0), entries.after_low, dice.high, 1);
}

/* Two dice where a checker may bear off, so that one step can make the other legal. */
static Move *list_bearing_off(Move *out, const Masks *masks, Dice dice) {
    const unsigned high = dice.high;
    const unsigned low = dice.low;
    const uint32_t by_high = sources(masks->own, masks->open, high);
    uint32_t listed[BAR + 1] = {0}; /* by low source: the high sources that it went with */
    uint32_t repeated = 0;
    /* From the rear, so that a high-die path is known before the low-die path that repeats it. */
    for (uint32_t first = by_high; first;) {
        const unsigned from = bits_highest(first);
        first ^= bit(from);
        const uint32_t after = stepped(masks->own, masks->stacked, from, high);
        uint32_t second = sources(after, masks->open, low);
        repeated |= same_either_way(bit(from) & second << high, masks->blots, dice);
        for (; second; second &= second - 1) {
            const unsigned next = bits_lowest(second);
            listed[next] |= bit(from);
            *out = step_by(from, high, 0) | step_by(next, low, 1);
            out += !(repeated & bit(next) & bit(from + low));
        }
    }
    for (uint32_t first = sources(masks->own, masks->open, low); first; first &= first - 1) {
        const unsigned from = bits_lowest(first);
        const uint32_t after = stepped(masks->own, masks->stacked, from, low);
        uint32_t second = sources(after, masks->open, high) & ~listed[from];
        second &= ~((repeated & bit(from)) >> low);
        if (from <= low) /* two checkers that either die takes off */
            second &= ~up_to(low);
        out = list_steps(out, step_by(from, low, 0), second, high, 1);
    }
    return out;
}

/* When the two dice cannot both be played. */
static ALWAYS_INLINE Move *list_one_die(Move *out, const Masks *masks, const Backgammon *position) {
    const Dice dice = position->dice;
    const uint32_t by_high = sources(masks->own, masks->open, dice.high);
    const uint32_t by_low = sources(masks->own, masks->open, dice.low);
    if (position->smaller_die_allowed) {
        const uint32_t off_either_way = by_high & up_to(dice.low);
        out = list_steps(out, 0, by_high, dice.high, 0);
        return list_steps(out, 0, by_low & ~off_either_way, dice.low, 0);
    }
    return list_steps(out, 0, by_high ? by_high : by_low, by_high ? dice.high : dice.low, 0);
}

/* What stays the same throughout a double. */
typedef struct {
    unsigned die;
    uint32_t open;
    /* Where no checker can bear off: the points that each step may start from, if they are held. */
    uint32_t starts[STEPS_MAX];
} Double;

/* The sources of step number `index`, after one from `previous`. */
static ALWAYS_INLINE uint32_t next_sources(const Double *roll, Stacks stacks, unsigned index,
                                           unsigned previous, bool may_bear_off) {
    const uint32_t own = stacks.at_least[0];
    return (may_bear_off ? sources(own, roll->open, roll->die) : own & roll->starts[index]) &
           up_to(previous);
}

static ALWAYS_INLINE Move double_step(unsigned from, unsigned die, unsigned index,
                                      bool may_bear_off) {
    return may_bear_off ? step_by(from, die, index) : step_make(from, from - die, index);
}

/* Lists the turns of four steps. */
static ALWAYS_INLINE Move *list_double(Move *out, const Double *roll, Stacks stacks,
                                       bool may_bear_off) {
    const unsigned die = roll->die;
    for (uint32_t first = next_sources(roll, stacks, 0, BAR, may_bear_off); first;
         first &= first - 1) {
        const unsigned a = bits_lowest(first);
        const Stacks after_a = stacks_after(stacks, a, die);
        const Move move_a = double_step(a, die, 0, may_bear_off);
        for (uint32_t second = next_sources(roll, after_a, 1, a, may_bear_off); second;
             second &= second - 1) {
            const unsigned b = bits_lowest(second);
            const Stacks after_b = stacks_after(after_a, b, die);
            const Move move_b = move_a | double_step(b, die, 1, may_bear_off);
            for (uint32_t third = next_sources(roll, after_b, 2, b, may_bear_off); third;
                 third &= third - 1) {
                const unsigned c = bits_lowest(third);
                const uint32_t fourth =
                    next_sources(roll, stacks_after(after_b, c, die), 3, c, may_bear_off);
                const Move move_c = move_b | double_step(c, die, 2, may_bear_off);
                out = may_bear_off ? list_steps(out, move_c, fourth, die, 3)
                                   : list_plain_steps(out, move_c, fourth, die, 3);
            }
        }
    }
    return out;
}

/* When four steps cannot be played, every step that can be must be, so there is one move. */
static Move short_double(Stacks stacks, uint32_t open, unsigned die) {
    Move move = 0;
    for (unsigned index = 0; index < STEPS_MAX - 1; index++) {
        const uint32_t from = sources(stacks.at_least[0], open, die);
        if (!from)
            break;
        move |= step_by(bits_highest(from), die, index);
        stacks = stacks_after(stacks, bits_highest(from), die);
    }
    return move;
}

static ALWAYS_INLINE size_t generate_double(const Backgammon *position, const Masks *masks,
                                            Move *moves) {
    const uint8_t *own = position->checkers[position->turn.side];
    const unsigned die = position->dice.high;
    const Stacks stacks = stacks_of(position, masks);
    Double roll = {.die = die, .open = masks->open};
    for (unsigned index = 0; index < STEPS_MAX; index++)
        roll.starts[index] = masks->open << die & (own[BAR] > index ? BAR_MASK : POINTS_MASK);
    const Move *end = masks_steps_home(position, masks->own) >= STEPS_MAX
                          ? list_double(moves, &roll, stacks, false)
                          : list_double(moves, &roll, stacks, true);
    if (end > moves)
        return (size_t)(end - moves);
    moves[0] = short_double(stacks, masks->open, die);
    return 1;
}

static ALWAYS_INLINE size_t generate(const State *state, Move *moves) {
    const Backgammon *position = backgammon(state);
    const Masks masks = masks_of(position);
    if (position->dice.high == position->dice.low)
        return generate_double(position, &masks, moves);

    Move *end = NULL;
    if (masks.own & BAR_MASK)
        end = list_entries(moves, &masks, position->dice);
    else if (is_open_play(&masks))
        end = list_open_play(moves, &masks, position->dice);
    else
        end = list_bearing_off(moves, &masks, position->dice);
    if (end == moves)
        end = list_one_die(moves, &masks, position);
    if (end == moves)
        *end++ = 0;
    return (size_t)(end - moves);
}

CPU_MODERN static size_t generate_modern(const State *state, Move *moves) {
    return generate(state, moves);
}

NEVER_INLINE static size_t generate_portable(const State *state, Move *moves) {
    return generate(state, moves);
}

size_t backgammon_generate(const Game *game, const State *state, Move *moves) {
    return cpu_is_modern() ? generate_modern(state, moves) : generate_portable(state, moves);
}

/* Draws the move that a random player would take from the generator's list. In the common kinds of
 * position it counts the moves that follow each first step, and makes only the drawn one. */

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
    const uint64_t each = usual * BITS_EACH_BYTE +
                          ranks_carry(arrives, play.by_high, BITS_EACH_BYTE) -
                          ranks_carry(leaves, play.by_high, BITS_EACH_BYTE) -
                          ranks_carry(repeats, play.by_high, BITS_EACH_BYTE);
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
    return ranks_are_quick ? draw_by_counting(game, state, moves, rng)
                           : draw_from_list(game, state, moves, rng);
}
