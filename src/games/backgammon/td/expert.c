/* What the nets do for arena: they play, measure luck, and review and rank moves. */
#include "engine/referee/builtin.h"
#include "games/backgammon/parts.h"
#include "games/backgammon/td/cube_search.h"

enum { RANKED_DEEPLY = 8 };

/* GNU Backgammon's: not to double counts as a decision only if doubling is as close as this. */
static const double close_decision = 0.16;

/* A search with an evaluator of its own, as the context of an accessory. */
typedef struct {
    CubeSearch search;
    Evaluator *evaluator;
} Expert;

static void *open_with(BuiltInNet net, bool has_cube, Error *error) {
    Evaluator *evaluator = evaluator_of(weights_built_in(net, error));
    if (!evaluator)
        return NULL;
    Expert *expert = memory_new(1, sizeof *expert);
    expert->evaluator = evaluator;
    cube_search_init(&expert->search, evaluator, has_cube);
    return expert;
}

static void *open_plain(Error *error) {
    return open_with(NET_TD, false, error);
}

/* Luck is measured at every roll, and so by the quicker net. */
static void *open_cube_meter(Error *error) {
    return open_with(NET_TD, true, error);
}

static void *open_cube_judge(Error *error) {
    return open_with(NET_TD2, true, error);
}

static void close_expert(void *opened) {
    Expert *expert = opened;
    lookahead_free(&expert->search.lookahead);
    free(expert->evaluator);
    free(expert);
}

/* Where the roll also decides who opens, the board is the same from both sides. */
static double luck_of_roll(void *meter, const State *rolled) {
    if (cube_is_in_question(cubeful(rolled)))
        return 0;
    CubeSearch *search = meter;
    const Game *game = search->has_cube ? &backgammon_match_game : &backgammon_game;
    Basis basis;
    basis_init(&basis, search->lookahead.evaluator, rolled);
    Chance chances[CHANCES_MAX];
    double actual = 0;
    double total = 0;
    double ways = 0;
    for (size_t i = game->chances(game, rolled, chances); i-- > 0;) {
        State other;
        game_after_roll(game, &other, rolled, chances[i].roll);
        const double worth =
            cube_search_glance(search, &basis, &other, &cubeful(rolled)->stakes).equity;
        if (game_same_state(game, &other, rolled))
            actual = worth;
        total += chances[i].weight * (other.turn.side == rolled->turn.side ? worth : -worth);
        ways += chances[i].weight;
    }
    /* The two round differently, and each is what stored runs have. */
    return search->has_cube ? actual - total / ways : (actual * ways - total) / ways;
}

const LuckMeter td_luck_meter = {open_plain, close_expert, luck_of_roll};
const LuckMeter cube_luck_meter = {open_cube_meter, close_expert, luck_of_roll};

static void put_chances(Odds odds, double chances[OUTCOMES_MAX]) {
    for (size_t i = 0; i < OUTPUTS; i++)
        chances[i] = odds_real(odds.of[i]);
}

static MoveReview compare(const CubeSearch *search, const State *state, Choice played,
                          Choice other) {
    const double equity = cube_search_normalized(search, state, played);
    const double cost = fmax(0, cube_search_normalized(search, state, other) - equity);
    const Choice best = cost > 0 ? other : played;
    MoveReview review = {.roll = dice_as_roll(backgammon(state)->dice),
                         .equity = equity,
                         .best = best.move,
                         .best_win_chance = odds_real(best.odds.of[OUTPUT_WIN]),
                         .cost = cost,
                         .verdict = search->has_cube ? verdict_of_cost(cost, 0.03, 0.06, 0.12)
                                                     : verdict_of_cost(cost, 0.04, 0.08, 0.16)};
    put_chances(played.odds, review.chances);
    return review;
}

/* Most turns are so far from a double that a shallow look settles them. */
static MoveReview review_action(CubeSearch *search, const State *state, Move move) {
    static const Move others[] = {0, CUBE_DOUBLE, CUBE_ROLL, CUBE_DROP, CUBE_TAKE};
    for (int plies = move == CUBE_ROLL ? 1 : PLIES_MAX;; plies++) {
        const CubeOutcomes outcomes = cube_search_outcomes(search, state, plies);
        const Choice other = cube_outcomes_choice(&outcomes, others[move]);
        MoveReview review = compare(search, state, cube_outcomes_choice(&outcomes, move), other);
        const double lead = review.equity - cube_search_normalized(search, state, other);
        review.forced = move == CUBE_ROLL && lead > close_decision;
        if (plies == PLIES_MAX || lead > 2 * close_decision)
            return review;
    }
}

static MoveReview review_move(void *analyser, const State *state, Move move) {
    CubeSearch *search = analyser;
    if (cube_is_in_question(cubeful(state)))
        return review_action(search, state, move);
    const bool forced = game_generate(&backgammon_game, state, search->lookahead.moves) == 1;
    const Move choice = cube_search_choose(search, state, PLIES_MAX);
    const Choice played =
        cube_search_judge(search, state, move, forced && search->has_cube ? 0 : PLIES_MAX);
    const bool same = game_same_result(&backgammon_game, state, move, choice);
    MoveReview review = compare(
        search, state, played, same ? played : cube_search_judge(search, state, choice, PLIES_MAX));
    review.forced = forced;
    review.luck = search->has_cube ? luck_of_roll(search, state) : 0;
    return review;
}

#define OUTCOMES                                                                                   \
    { "win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon" }

const Analyser td_analyser = {open_plain, close_expert, review_move, "td:plies=2", OUTCOMES};
const Analyser cube_analyser = {open_cube_judge, close_expert, review_move, "td2:plies=2",
                                OUTCOMES};

static int better_first(const void *left, const void *right) {
    const RankedMove *a = left;
    const RankedMove *b = right;
    if (a->equity != b->equity)
        return a->equity > b->equity ? -1 : 1;
    return (a->move > b->move) - (a->move < b->move);
}

static void rank_at(CubeSearch *search, const State *state, int plies, RankedMove *ranked,
                    size_t count) {
    const bool of_stakes = cube_is_in_question(cubeful(state));
    const CubeOutcomes outcomes =
        of_stakes ? cube_search_outcomes(search, state, plies) : (CubeOutcomes){0};
    for (RankedMove *entry = ranked; entry < ranked + count; entry++) {
        const Choice choice = of_stakes ? cube_outcomes_choice(&outcomes, entry->move)
                                        : cube_search_judge(search, state, entry->move, plies);
        entry->equity = cube_search_normalized(search, state, choice);
        entry->depth = plies;
        put_chances(choice.odds, entry->chances);
    }
    qsort(ranked, count, sizeof *ranked, better_first);
}

/* A game without the cube is one whose cube has a limit of 1. */
bool cube_rank(const Game *game, const State *state, RankedMove *ranked, Error *error) {
    CubeSearch *search = open_cube_judge(error);
    if (!search)
        return false;
    State staked = {.bytes = {0}};
    memcpy(&staked, state, game->state_size);
    const size_t count = game_generate(game, state, search->lookahead.moves);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (RankedMove){.move = search->lookahead.moves[i]};
    rank_at(search, &staked, 0, ranked, count);
    rank_at(search, &staked, PLIES_MAX, ranked, count < RANKED_DEEPLY ? count : RANKED_DEEPLY);
    close_expert(search);
    return true;
}

/* The players. Their entrants share an Evaluator, which a training replaces with its own. */

enum { OPTION_PLIES, OPTION_WEIGHTS };

typedef struct {
    Builtin builtin;
    CubeSearch search;
} Td;

static Weights *read_weights(const Entrant *entrant, Error *error) {
    const OptionValue *option = &entrant->options[OPTION_WEIGHTS];
    if (!option->present)
        return weights_built_in(entrant->strategy == &td2_strategy ? NET_TD2 : NET_TD, error);
    AUTO_FREE char *path = entrant_path(entrant, option->text);
    return weights_read(path, error);
}

static bool td_inspect(Entrant *entrant, Error *error) {
    AUTO_FREE Weights *weights = read_weights(entrant, error);
    if (weights)
        entrant->fingerprint = weights_hash(entrant->fingerprint, weights);
    return weights != NULL;
}

static bool td_prepare(Entrant *entrant, Error *error) {
    entrant->shared = evaluator_of(read_weights(entrant, error));
    return entrant->shared != NULL;
}

static bool td_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Td *self = (Td *)player;
    const Entrant *entrant = self->builtin.entrant;
    const int plies = (int)entrant->options[OPTION_PLIES].integer;
    if (plies > 0 && entrant_cancelled(entrant))
        return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the search was stopped");
    reply->move = cube_search_choose(&self->search, request->state, plies);
    return true;
}

static double td_appraise(Player *player, const State *state, Move move) {
    Td *self = (Td *)player;
    const int plies = (int)self->builtin.entrant->options[OPTION_PLIES].integer;
    const Odds odds = lookahead_judge(&self->search.lookahead, state, move, plies).odds;
    return 2 * odds_real(odds.of[OUTPUT_WIN]) - 1;
}

static void td_destroy(Player *player) {
    lookahead_free(&((Td *)player)->search.lookahead);
    builtin_destroy(player);
}

static Player *td_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(td_turn, td_destroy);
    Td *self = builtin_new(sizeof *self, &methods, entrant);
    cube_search_init(&self->search, entrant->shared, self->builtin.game->unstaked);
    return &self->builtin.player;
}

static const Option td_options[] = {
    [OPTION_PLIES] = {"plies", OPTION_INTEGER, "0", .high = PLIES_MAX,
                      .help = "how many rolls to look ahead"},
    [OPTION_WEIGHTS] = {"weights", OPTION_TEXT,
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
