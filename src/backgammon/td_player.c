/* The backgammon expert: it plays the move that its neural evaluator likes best. */
#include "backgammon/td_player.h"

#include "backgammon/td/lookahead.h"
#include "engine/referee/builtin.h"

#include <stdlib.h>

enum { OPTION_PLIES, OPTION_WEIGHTS };

typedef struct {
    Builtin builtin;
    Lookahead lookahead;
} Td;

static Evaluator *load(const Entrant *entrant, Error *error) {
    const OptionValue *weights = &entrant->options[OPTION_WEIGHTS];
    char *path = weights->present ? entrant_path(entrant, weights->text) : NULL;
    Evaluator *evaluator = evaluator_load(path, error);
    free(path);
    return evaluator;
}

static bool td_inspect(Entrant *entrant, Error *error) {
    Evaluator *evaluator = load(entrant, error);
    if (!evaluator)
        return false;
    entrant->fingerprint = hash_bytes(entrant->fingerprint, &evaluator->weights, sizeof(Weights));
    free(evaluator);
    return true;
}

static bool td_prepare(Entrant *entrant, Error *error) {
    entrant->shared = load(entrant, error);
    return entrant->shared != NULL;
}

static bool td_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Td *self = (Td *)player;
    const Entrant *entrant = self->builtin.entrant;
    const int plies = (int)entrant->options[OPTION_PLIES].integer;
    if (plies > 0 && entrant_cancelled(entrant))
        return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the search was stopped");
    reply->move = lookahead_choose(&self->lookahead, request->state, plies);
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
    lookahead_free(&((Td *)player)->lookahead);
    builtin_destroy(player);
}

static Player *td_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(td_turn, td_destroy);
    Td *self = builtin_new(sizeof *self, &methods, entrant);
    self->lookahead = lookahead_new(td_evaluator(entrant));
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

const Strategy td_strategy = {
    .name = "td",
    .summary = "an expert: a neural net that learned by playing itself",
    .game = "backgammon",
    .options = td_options,
    .inspect = td_inspect,
    .prepare = td_prepare,
    .release = free,
    .create = td_create,
    .appraise = td_appraise,
};
