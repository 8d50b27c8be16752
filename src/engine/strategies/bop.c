/* Backgammon's simplest aggressor: it plays for the biggest lead in pips, so it hits ("bops")
 * whatever it can, and first the checkers that have come furthest. */
#include "engine/games/backgammon/backgammon.h"
#include "engine/games/backgammon/masks.h"
#include "engine/strategies/builtin.h"

/* The pips that a move travels: the sum of from - to over its four 16-bit steps. */
static unsigned pips_moved(Move move) {
    const uint64_t lanes = UINT64_C(0x0001000100010001);
    return (unsigned)(((move >> 8 & 0xFF * lanes) - (move & 0xFF * lanes)) * lanes >> 48);
}

/* A blot on the mover's point p is 25 - p pips from home, and loses p pips when it is hit.
 * `prize[p]` is that loss, which only the first step to land there collects. */
static unsigned pips_hit(Move move, const uint8_t *prize) {
    const unsigned first = step_to(move, 0);
    const unsigned second = step_to(move, 1);
    unsigned pips = prize[first] + prize[second == first ? OFF : second];
    if (step_from(move, 2)) {
        /* The generator lists the steps of a double in order, so repeats are neighbours. */
        const unsigned third = step_to(move, 2);
        const unsigned fourth = step_to(move, 3);
        pips += prize[third == second ? OFF : third] + 0U + prize[fourth == third ? OFF : fourth];
    }
    return pips;
}

static bool bop_turn(Player *player, const State *state, Move *move, Violation *violation) {
    Builtin *self = (Builtin *)player;
    Move *moves = self->moves;
    const size_t count = self->game->generate(state, moves);
    uint8_t prize[BAR] = {0};
    for (uint32_t blots = masks_of(backgammon(state)).blots; blots; blots &= blots - 1)
        prize[bits_lowest(blots)] = (uint8_t)bits_lowest(blots);

    unsigned best = 0;
    uint32_t ties = 0;
    for (size_t i = 0; i < count; i++) {
        const Move candidate = moves[i];
        const unsigned gain = pips_moved(candidate) + pips_hit(candidate, prize);
        ties = gain > best ? 0 : ties;
        best = gain > best ? gain : best;
        moves[ties] = candidate;
        ties += gain == best;
    }
    *move = moves[rng_below(&self->rng, ties)];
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
