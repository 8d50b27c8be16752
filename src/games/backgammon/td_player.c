/* The backgammon expert: it plays the move that its neural evaluator likes best. */
#include "games/backgammon/td_player.h"

#include "engine/referee/builtin.h"
#include "games/backgammon/cube/search.h"

#include <stdlib.h>

enum { OPTION_PLIES, OPTION_WEIGHTS };

typedef struct {
    Builtin builtin;
    Lookahead lookahead;
    CubeSearch *cube; /* NULL in a game without one */
} Td;

extern const Strategy td2_strategy;

static Weights *read_weights(const Entrant *entrant, Error *error) {
    const OptionValue *option = &entrant->options[OPTION_WEIGHTS];
    if (!option->present)
        return weights_built_in(entrant->strategy == &td2_strategy ? NET_TD2 : NET_TD, error);
    char *path = entrant_path(entrant, option->text);
    Weights *weights = weights_read(path, error);
    free(path);
    return weights;
}

static bool td_inspect(Entrant *entrant, Error *error) {
    Weights *weights = read_weights(entrant, error);
    if (!weights)
        return false;
    entrant->fingerprint = weights_hash(entrant->fingerprint, weights);
    free(weights);
    return true;
}

static bool td_prepare(Entrant *entrant, Error *error) {
    entrant->shared = evaluator_of(read_weights(entrant, error));
    return entrant->shared != NULL;
}

void td_replace_evaluator(Entrant *entrant, Evaluator *evaluator) {
    free(entrant->shared);
    entrant->shared = evaluator;
}

static bool td_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Td *self = (Td *)player;
    const Entrant *entrant = self->builtin.entrant;
    const int plies = (int)entrant->options[OPTION_PLIES].integer;
    if (plies > 0 && entrant_cancelled(entrant))
        return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the search was stopped");
    reply->move = self->cube ? cube_search_choose(self->cube, request->state, plies)
                             : lookahead_choose(&self->lookahead, request->state, plies);
    return true;
}

static double td_appraise(Player *player, const State *state, Move move) {
    Td *self = (Td *)player;
    const int plies = (int)self->builtin.entrant->options[OPTION_PLIES].integer;
    return 2 * odds_real(
                   lookahead_judge(&self->lookahead, state, move, plies).odds.of[OUTPUT_WIN]) -
           1;
}

static void td_destroy(Player *player) {
    free(((Td *)player)->cube);
    lookahead_free(&((Td *)player)->lookahead);
    builtin_destroy(player);
}

static Player *td_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(td_turn, td_destroy);
    Td *self = builtin_new(sizeof *self, &methods, entrant);
    self->lookahead = lookahead_new(td_evaluator(entrant));
    self->cube = self->builtin.game->unstaked ? cube_search_new(&self->lookahead) : NULL;
    return &self->builtin.player;
}

static const Option td_options[] = {
    [OPTION_PLIES] = {.key = "plies",
                      .type = OPTION_INTEGER,
                      .fallback = "0",
                      .high = PLIES_MAX,
                      .help = "how many rolls to look ahead"},
    [OPTION_WEIGHTS] = {.key = "weights",
                        .type = OPTION_TEXT,
                        .help = "a file from arena train, instead of the built-in net"},
    {0},
};

#define TD_STRATEGY(its_name, its_summary)                                                         \
    {                                                                                              \
        .name = (its_name), .summary = (its_summary), .game = "backgammon", .options = td_options, \
        .knows_stakes = true, .inspect = td_inspect, .prepare = td_prepare, .release = free,       \
        .create = td_create, .appraise = td_appraise                                               \
    }

const Strategy td_strategy =
    TD_STRATEGY("td", "an expert: a neural net that learned by playing itself");
const Strategy td2_strategy =
    TD_STRATEGY("td2", "a stronger expert: a larger net, and an exact table for bearing off");
