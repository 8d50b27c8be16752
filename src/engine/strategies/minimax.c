/* Looks a fixed number of moves ahead, and expects the opponent's best reply to each. */
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"
#include "engine/strategies/search/alpha_beta.h"

/* With dice, each further move costs some hundreds of times as much, and not a few times. */
enum { DEFAULT_DEPTH = 4, DEFAULT_DEPTH_WITH_DICE = 2 };

typedef struct {
    Builtin base;
    AlphaBeta *search;
} Minimax;

static bool minimax_turn(Player *player, const Request *request, Reply *reply,
                         Violation *violation) {
    Minimax *self = (Minimax *)player;
    return alpha_beta_choose(self->search, request, &self->base.rng, &reply->move) ||
           FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the search was stopped");
}

static double minimax_appraise(Player *player, const State *state, Move move) {
    const Minimax *self = (Minimax *)player;
    const int clear_lead = game_accessories(self->base.game)->clear_lead;
    int score = 0;
    if (!alpha_beta_score(self->search, &score))
        return NAN;
    return points_of_lead(score, clear_lead ? clear_lead : VALUE_LIMIT / 2);
}

static void minimax_destroy(Player *player) {
    alpha_beta_free(((Minimax *)player)->search);
    builtin_destroy(player);
}

static Player *minimax_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(minimax_turn, minimax_destroy);
    const OptionValue *depth = &entrant->options[0];
    const int usual = entrant->rules->game->roll ? DEFAULT_DEPTH_WITH_DICE : DEFAULT_DEPTH;
    AlphaBeta *search =
        alpha_beta_new(entrant, depth->present ? (int)depth->integer : usual, error);
    if (!search)
        return NULL;
    Minimax *self = builtin_new(sizeof *self, &methods, entrant);
    self->search = search;
    return &self->base.player;
}

static const Option minimax_options[] = {
    {.key = "depth",
     .type = OPTION_INTEGER,
     .low = 1,
     .high = ALPHA_BETA_DEPTH_MAX,
     .help = "moves to look ahead, up to 64; without it 4, or 2 in a game with dice"},
    {0},
};

const Strategy minimax_strategy = {
    .name = "minimax",
    .summary = "alpha-beta search to a fixed depth, averaging over any dice",
    .options = minimax_options,
    .create = minimax_create,
    .appraise = minimax_appraise,
};
