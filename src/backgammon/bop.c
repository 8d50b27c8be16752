/* Backgammon's simplest aggressor: it plays for the biggest lead in pips, so it hits ("bops")
 * whatever it can, and first the checkers that have come furthest. */
#include "base/cpu.h"
#include "engine/games/backgammon/backgammon.h"
#include "engine/games/backgammon/masks.h"
#include "engine/referee/builtin.h"

#include <stdlib.h>

enum { AT_ONCE = 4 };

/* Four moves, and the same bits as eight pairs of steps. */
typedef uint64_t Moves __attribute__((vector_size(AT_ONCE * sizeof(Move)), aligned(sizeof(Move))));
typedef int32_t Pairs __attribute__((vector_size(sizeof(Moves)), aligned(sizeof(Move))));

typedef struct {
    Builtin base;
    Move *gains; /* of each move */
} Bop;

/* Notes each move's gain, and returns the greatest. A step gains the pips that it travels. If it is
 * the first to land on a blot on point p, that blot loses p pips too. The generator lists the steps
 * of a double in order, so those that land together are neighbours. */
static ALWAYS_INLINE uint64_t weigh(const Move *moves, size_t count, uint32_t blots, Move *gains) {
    Pairs best = {0};
    Pairs left = (Pairs){0, 0, -1, -1, -2, -2, -3, -3} + (int32_t)count;
    const Pairs prey = (Pairs){0} + (int32_t)blots;
    for (size_t i = 0; i < count; i += AT_ONCE, left -= AT_ONCE) {
        const Pairs steps = *(const Pairs *)(moves + i) & (left > 0);
        const Pairs one = steps & 0xFF;
        const Pairs other = steps >> 16 & 0xFF;
        const Pairs one_misses = ((prey >> one & 1) == 0) | (one == (Pairs)((Moves)other << 32));
        const Pairs other_misses = ((prey >> other & 1) == 0) | (other == one);
        const Moves halves = (Moves)((steps >> 8 & 0xFF) + (steps >> 24) - (one & one_misses) -
                                     (other & other_misses));
        const Pairs gain = (Pairs)((halves + (halves << 32)) >> 32);
        *(Pairs *)(gains + i) = gain;
        best ^= (best ^ gain) & (gain > best);
    }
    uint64_t most = 0;
    UNROLLED (int lane = 0; lane < AT_ONCE; lane++)
        most = ((Moves)best)[lane] > most ? ((Moves)best)[lane] : most;
    return most;
}

static ALWAYS_INLINE Move choose(Bop *self, const State *state) {
    Move *moves = self->base.moves;
    Move *gains = self->gains;
    const size_t count = backgammon_generate(&backgammon_game, state, moves);
    const uint64_t best = weigh(moves, count, masks_of(backgammon(state)).blots, gains);
    uint32_t ties = 0;
    for (size_t i = 0; i < count; i += AT_ONCE) {
        UNROLLED (size_t lane = 0; lane < AT_ONCE; lane++) {
            moves[ties] = moves[i + lane];
            ties += gains[i + lane] == best;
        }
    }
    /* Only a pass gains as little as the lanes past the end of the list. */
    return moves[rng_below(&self->base.rng, best ? ties : 1)];
}

CPU_MODERN static bool bop_turn_modern(Player *player, const Request *request, Reply *reply,
                                       Violation *violation) {
    reply->move = choose((Bop *)player, request->state);
    return true;
}

static bool bop_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    reply->move = choose((Bop *)player, request->state);
    return true;
}

static void bop_destroy(Player *player) {
    free(((Bop *)player)->gains);
    builtin_destroy(player);
}

static Player *bop_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods[2] = {BUILTIN_METHODS(bop_turn, bop_destroy),
                                             BUILTIN_METHODS(bop_turn_modern, bop_destroy)};
    Bop *self = builtin_new(sizeof *self, &methods[cpu_is_modern()], entrant);
    self->gains = game_new_moves(self->base.game);
    return (Player *)self;
}

const Strategy bop_strategy = {
    .name = "bop",
    .summary = "the biggest lead in pips, so it hits whenever it can",
    .game = "backgammon",
    .create = bop_create,
};
