/* Backgammon's simplest aggressor: it plays for the biggest lead in pips, so it hits ("bops")
 * whatever it can, and first the checkers that have come furthest. Among equals it draws lots.
 *
 * `choose_from_list` is the whole strategy. The rest reaches the same choice sooner, where every
 * move travels equally far, so that only the hits count. */
#include "engine/referee/builtin.h"
#include "games/backgammon/rules/steps.h"

/* A step gains the pips that it travels. A blot that is hit on point p loses p pips too. */
static unsigned gain_of(Move move, uint32_t blots) {
    unsigned gain = 0;
    for (; move; move >>= 16) {
        const unsigned to = step_to(move, 0);
        gain += step_from(move, 0) - (blots >> to & 1 ? 0 : to);
        blots &= ~bit(to);
    }
    return gain;
}

static Move choose_from_list(Builtin *self, const State *state) {
    Move *moves = self->moves;
    const uint32_t blots = masks_of(backgammon(state)).blots;
    const size_t count = backgammon_generate(&backgammon_game, state, moves);
    unsigned best = 0;
    uint32_t ties = count == 1;
    for (size_t i = ties; i < count; i++) {
        const Move move = moves[i];
        const unsigned gain = gain_of(move, blots);
        ties = gain > best ? 0 : ties;
        best = gain > best ? gain : best;
        moves[ties] = move;
        ties += gain == best;
    }
    return moves[rng_below(&self->rng, ties)];
}

/* The best moves of two dice so far, in rows that share their first step. */
typedef struct {
    uint32_t blots;
    unsigned best; /* one more than the pips that they hit */
    unsigned rows, moves;
    struct Row {
        uint32_t seconds; /* where the other die may start */
        uint8_t from, die;
        uint8_t earlier; /* the moves of the rows before */
    } * row;
    uint8_t *row_of_move;
} Ties;

enum { ROWS_MAX = 2 * CHECKERS + 1, ROW_LENGTH_MAX = CHECKERS + 1 };

static ALWAYS_INLINE void offer_row(Ties *ties, unsigned from, unsigned die, uint32_t seconds,
                                    unsigned other_die) {
    const uint32_t first_hit = ties->blots & bit(from - die);
    const uint32_t second_hits = seconds >> other_die & (ties->blots ^ first_hit);
    const unsigned second_hit = bits_highest(second_hits | 1);
    const unsigned gain = (seconds != 0) * (1 + bits_highest(first_hit | 1) + second_hit);
    const uint32_t tied = seconds & (bit(second_hit + other_die) | -(uint32_t)!second_hits);
    const unsigned kept = -(unsigned)(gain <= ties->best);
    ties->rows &= kept;
    ties->moves &= kept;
    ties->best = gain > ties->best ? gain : ties->best;
    ties->row[ties->rows] = (struct Row){tied, (uint8_t)from, (uint8_t)die, (uint8_t)ties->moves};
    memset(ties->row_of_move + ties->moves, (int)ties->rows, ROW_LENGTH_MAX);
    ties->rows += gain == ties->best;
    ties->moves += (gain == ties->best) * bits_count(tied);
}

CPU_MODERN static ALWAYS_INLINE bool choose_two_steps(const Masks *masks, Dice dice, Rng *rng,
                                                      Move *move) {
    struct Row rows[ROWS_MAX];
    uint8_t row_of_move[ROWS_MAX * ROW_LENGTH_MAX];
    Ties ties = {.blots = masks->blots, .best = 1, .row = rows, .row_of_move = row_of_move};
    if (is_open_play(masks)) {
        const OpenPlay play = open_play_of(masks, dice);
        for (uint32_t first = play.by_high; first; first &= first - 1)
            offer_row(&ties, bits_lowest(first), dice.high,
                      open_play_seconds(&play, masks, dice, bits_lowest(first)), dice.low);
        for (uint32_t first = play.low_path; first; first &= first - 1)
            offer_row(&ties, bits_lowest(first), dice.low, bit(bits_lowest(first) - dice.low),
                      dice.high);
    } else if (masks->own & ~masks->stacked & BAR_MASK) {
        const Entries entries = entries_of(masks, dice);
        offer_row(&ties, BAR, dice.high, entries.after_high, dice.low);
        offer_row(&ties, BAR, dice.low, entries.after_low, dice.high);
    }
    if (ties.moves == 0)
        return false;
    const unsigned rank = rng_below(rng, ties.moves);
    const struct Row row = rows[row_of_move[rank]];
    const unsigned second = ranks_select(row.seconds, rank - row.earlier);
    *move = step_make(row.from, row.from - row.die, 0) |
            step_make(second, second + row.die - dice.high - dice.low, 1);
    return true;
}

/* Where the steps start that hit the most pips. Each blot is reached from the nearest checker that
 * is a whole number of dice behind it. Returns false if two sets of blots are worth the same. */
static ALWAYS_INLINE bool find_hits(const PartialDouble *play, uint32_t blots, uint32_t *steps) {
    enum { SETS_MAX = 64 };
    const unsigned left = STEPS_MAX - play->steps;
    const uint32_t own = play->stacks.at_least[0];
    uint32_t reached = 0;
    UNROLLED (unsigned i = 0; i < STEPS_MAX; i++)
        reached = i < left ? ((own | reached) & play->starts) >> play->die : reached;
    struct {
        uint32_t steps, gain;
    } sets[2 * SETS_MAX];
    sets[0].steps = sets[0].gain = 0;
    size_t count = 1;
    for (uint32_t prey = reached & blots; prey; prey &= prey - 1) {
        const unsigned blot = bits_lowest(prey);
        uint32_t path = bit(blot + play->die);
        UNROLLED (unsigned i = 1; i < STEPS_MAX; i++)
            path |= (path & ~own) << play->die;
        if (count > SETS_MAX)
            return false;
        for (size_t i = count; i-- > 0;) {
            sets[count].steps = sets[i].steps | path;
            sets[count].gain = sets[i].gain + blot;
            count += bits_count(sets[count].steps) <= left;
        }
    }
    uint32_t best = 0;
    uint32_t second = 0;
    *steps = 0;
    for (size_t i = 1; i < count; i++) {
        const uint32_t gain = sets[i].gain;
        *steps = gain > best ? sets[i].steps : *steps;
        second = gain == best ? gain : second;
        best = gain > best ? gain : best;
    }
    return best == 0 || second < best;
}

/* The generator lists the steps of a double from the rear. */
static ALWAYS_INLINE Move in_order(Move move) {
    static const uint8_t exchanges[][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}};
    Move steps[STEPS_MAX] = {move & 0xFFFF, move >> 16 & 0xFFFF, move >> 32 & 0xFFFF, move >> 48};
    UNROLLED (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        const Move one = steps[exchanges[i][0]];
        const Move other = steps[exchanges[i][1]];
        steps[exchanges[i][0]] = one > other ? one : other;
        steps[exchanges[i][1]] = one > other ? other : one;
    }
    return steps[0] | steps[1] << 16 | steps[2] << 32 | steps[3] << 48;
}

/* Moves keep their order in the list when the steps that they share are set aside. So it makes the
 * hits, and draws the other steps as a random player would. */
CPU_MODERN static ALWAYS_INLINE bool choose_double(const Backgammon *position, const Masks *masks,
                                                   Rng *rng, Move *move) {
    PartialDouble play;
    uint32_t hits = 0;
    if (!double_begin(position, masks, &play) ||
        !find_hits(&play, masks->blots & ~play.stacks.at_least[0], &hits))
        return false;
    for (; hits; hits ^= bit(bits_highest(hits)))
        double_add_step(&play, bits_highest(hits));
    if (!double_finish(&play, rng))
        return false;
    *move = in_order(play.move);
    return true;
}

CPU_MODERN static Move choose_by_hits(Builtin *self, const State *state) {
    const Backgammon *position = backgammon(state);
    const Masks masks = masks_of(position);
    Move move = 0;
    const bool chosen = position->dice.high == position->dice.low
                            ? choose_double(position, &masks, &self->rng, &move)
                            : choose_two_steps(&masks, position->dice, &self->rng, &move);
    return chosen ? move : choose_from_list(self, state);
}

static bool bop_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    reply->move =
        (ranks_are_quick ? choose_by_hits : choose_from_list)((Builtin *)player, request->state);
    return true;
}

static Player *bop_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(bop_turn, builtin_destroy);
    return builtin_new(sizeof(Builtin), &methods, entrant);
}

const Strategy bop_strategy = {
    .name = "bop",
    .summary = "the biggest lead in pips, so it hits whenever it can",
    .game = "backgammon",
    .create = bop_create,
};
