/* Backgammon's simplest aggressor: it plays for the biggest lead in pips, so it hits ("bops")
 * whatever it can, and first the checkers that have come furthest. */
#include "base/cpu.h"
#include "engine/games/backgammon/backgammon.h"
#include "engine/games/backgammon/masks.h"
#include "engine/referee/builtin.h"

/* The pips that a move travels: the sum of from - to over its four 16-bit steps. */
static unsigned pips_moved(Move move) {
    const uint64_t lanes = UINT64_C(0x0001000100010001);
    return (unsigned)(((move >> 8 & 0xFF * lanes) - (move & 0xFF * lanes)) * lanes >> 48);
}

/* A blot on the mover's point p is 25 - p pips from home, and loses p pips when it is hit.
 * `prize[p]` is that loss, which only the first step to land there collects. */
static ALWAYS_INLINE unsigned pips_hit(Move move, const uint8_t *prize, bool is_double) {
    const unsigned first = step_to(move, 0);
    const unsigned second = step_to(move, 1);
    unsigned pips = prize[first] + prize[second == first ? OFF : second];
    if (is_double) {
        /* The generator lists the steps of a double in order, so repeats are neighbours. */
        const unsigned third = step_to(move, 2);
        const unsigned fourth = step_to(move, 3);
        pips += prize[third == second ? OFF : third] + 0U + prize[fourth == third ? OFF : fourth];
    }
    return pips;
}

/* Gathers the best moves at the front, and returns how many there are. */
static ALWAYS_INLINE uint32_t keep_best(Move *moves, size_t count, const uint8_t *prize,
                                        bool is_double, bool distances_differ) {
    unsigned best = 0;
    uint32_t ties = 0;
    for (size_t i = 0; i < count; i++) {
        const Move move = moves[i];
        const unsigned gain =
            pips_hit(move, prize, is_double) + (distances_differ ? pips_moved(move) : 0);
        ties = gain > best ? 0 : ties;
        best = gain > best ? gain : best;
        moves[ties] = move;
        ties += gain == best;
    }
    return ties;
}

static bool bop_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    const State *state = request->state;
    Builtin *self = (Builtin *)player;
    const Backgammon *position = backgammon(state);
    Move *moves = self->moves;
    const size_t count = backgammon_generate(&backgammon_game, state, moves);
    const Masks masks = masks_of(position);
    uint8_t prize[BAR] = {0};
    for (uint32_t blots = masks.blots; blots; blots &= blots - 1)
        prize[bits_lowest(blots)] = (uint8_t)bits_lowest(blots);

    /* Until a checker can bear off, every move goes equally far, unless a die may be left out. */
    const bool is_double = position->dice.high == position->dice.low;
    const unsigned steps = is_double ? STEPS_MAX : 2;
    uint32_t ties = 0;
    if (position->smaller_die_allowed || masks_steps_home(position, masks.own) < steps)
        ties = keep_best(moves, count, prize, true, true);
    else if (is_double)
        ties = keep_best(moves, count, prize, true, false);
    else
        ties = keep_best(moves, count, prize, false, false);
    reply->move = moves[rng_below(&self->rng, ties)];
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
