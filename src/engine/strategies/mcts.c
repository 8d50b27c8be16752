/* Grows a tree from a fixed number of random games. It needs no heuristic. */
#include "engine/referee/builtin.h"
#include "engine/strategies/search/uct.h"

typedef struct {
    Builtin base;
    Uct *search;
} Mcts;

static bool mcts_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Mcts *self = (Mcts *)player;
    return uct_choose(self->search, request, &self->base.rng, &reply->move) ||
           FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the search was stopped");
}

static double mcts_appraise(Player *player, const State *state, Move move) {
    return uct_expectation(((Mcts *)player)->search, move);
}

static void mcts_destroy(Player *player) {
    uct_free(((Mcts *)player)->search);
    builtin_destroy(player);
}

static Player *mcts_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(mcts_turn, mcts_destroy);
    Uct *search = uct_new(entrant, (uint32_t)entrant->options[0].integer, error);
    if (!search)
        return NULL;
    Mcts *self = builtin_new(sizeof *self, &methods, entrant);
    self->search = search;
    return &self->base.player;
}

static const Option mcts_options[] = {
    {.key = "sims",
     .type = OPTION_INTEGER,
     .fallback = "1000",
     .low = 1,
     .high = UCT_SIMULATIONS_MAX,
     .help = "simulations for each move, up to 100M"},
    {0},
};

const Strategy mcts_strategy = {
    .name = "mcts",
    .summary = "Monte Carlo tree search (UCT) with random playouts",
    .options = mcts_options,
    .create = mcts_create,
    .appraise = mcts_appraise,
};
