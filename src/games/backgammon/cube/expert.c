#include "games/backgammon/cube/expert.h"

#include "games/backgammon/cube/search.h"

#include <math.h>
#include <stdlib.h>

enum { RANKED_DEEPLY = 8 };

/* GNU Backgammon's: not to double counts as a decision only if doubling is as close as this. */
static const double close_decision = 0.16;

static CubeSearch *open_with(BuiltInNet net, Error *error) {
    Lookahead *lookahead = lookahead_open_net(net, error);
    return lookahead ? cube_search_new(lookahead) : NULL;
}

static void *open_search(Error *error) {
    return open_with(NET_TD2, error);
}

/* Luck is measured at every roll, and so by the quicker net. */
static void *open_meter(Error *error) {
    return open_with(NET_TD, error);
}

static void close_search(void *search) {
    lookahead_close(((CubeSearch *)search)->lookahead);
    free(search);
}

/* Where the roll also decides who opens, the board is the same from both sides. */
static double luck_of_roll(void *meter, const State *rolled) {
    if (cube_is_in_question(cubeful(rolled)))
        return 0;
    CubeSearch *search = meter;
    const Game *game = &backgammon_match_game;
    Basis basis;
    basis_init(&basis, search->lookahead->evaluator, rolled);
    Chance chances[CHANCES_MAX];
    double actual = 0;
    double total = 0;
    double ways = 0;
    for (size_t i = game->chances(game, rolled, chances); i-- > 0;) {
        State other;
        game_after_roll(game, &other, rolled, chances[i].roll);
        const double worth = cube_search_glance(search, &basis, &other).equity;
        if (game_same_state(game, &other, rolled))
            actual = worth;
        total += chances[i].weight * (other.turn.side == rolled->turn.side ? worth : -worth);
        ways += chances[i].weight;
    }
    return actual - total / ways;
}

const LuckMeter cube_luck_meter = {open_meter, close_search, luck_of_roll};

static Choice normalized(const CubeSearch *search, const State *state, Choice choice) {
    choice.equity =
        equity_normalized(&search->table, &cubeful(state)->stakes, state->turn.side, choice.equity);
    return choice;
}

static void put_chances(Odds odds, double chances[OUTCOMES_MAX]) {
    for (size_t i = 0; i < OUTPUTS; i++)
        chances[i] = odds_real(odds.of[i]);
}

static MoveReview compare(Choice played, Choice other) {
    const Choice best = other.equity > played.equity ? other : played;
    const double cost = best.equity - played.equity;
    MoveReview review = {.equity = played.equity,
                         .best = best.move,
                         .best_win_chance = odds_real(best.odds.of[OUTPUT_WIN]),
                         .cost = cost,
                         .verdict = cost >= 0.12   ? "blunder"
                                    : cost >= 0.06 ? "error"
                                    : cost >= 0.03 ? "doubtful"
                                                   : NULL};
    put_chances(played.odds, review.chances);
    return review;
}

static Move other_action(Move action) {
    static const Move others[] = {0, CUBE_DOUBLE, CUBE_ROLL, CUBE_DROP, CUBE_TAKE};
    return others[action];
}

/* Most turns are so far from a double that a shallow look settles them. */
static MoveReview review_action(CubeSearch *search, const State *state, Move move) {
    for (int plies = move == CUBE_ROLL ? 1 : PLIES_MAX;; plies++) {
        const CubeOutcomes outcomes = cube_search_outcomes(search, state, plies);
        const Choice played = normalized(search, state, cube_outcomes_choice(&outcomes, move));
        const Choice other =
            normalized(search, state, cube_outcomes_choice(&outcomes, other_action(move)));
        const double lead = played.equity - other.equity;
        if (plies == PLIES_MAX || lead > 2 * close_decision) {
            MoveReview review = compare(played, other);
            review.forced = move == CUBE_ROLL && lead > close_decision;
            return review;
        }
    }
}

static MoveReview review_move(void *analyser, const State *state, Move move) {
    CubeSearch *search = analyser;
    if (cube_is_in_question(cubeful(state)))
        return review_action(search, state, move);
    const Game *plain = &backgammon_game;
    const bool forced = game_generate(plain, state, search->lookahead->moves) == 1;
    const Move choice = cube_search_choose(search, state, PLIES_MAX);
    State reached[2];
    game_after(plain, &reached[0], state, move);
    game_after(plain, &reached[1], state, choice);
    const bool same = game_same_state(plain, &reached[0], &reached[1]);
    const Choice played =
        normalized(search, state, cube_search_judge(search, state, move, forced ? 0 : PLIES_MAX));
    MoveReview review =
        compare(played, same ? played
                             : normalized(search, state,
                                          cube_search_judge(search, state, choice, PLIES_MAX)));
    review.roll = dice_as_roll(backgammon(state)->dice);
    review.forced = forced;
    review.luck = luck_of_roll(search, state);
    return review;
}

const Analyser cube_analyser = {
    .open = open_search,
    .close = close_search,
    .review = review_move,
    .player = "td2:plies=2",
    .outcomes = {"win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon"},
};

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
        entry->equity = normalized(search, state, choice).equity;
        entry->depth = plies;
        put_chances(choice.odds, entry->chances);
    }
    qsort(ranked, count, sizeof *ranked, better_first);
}

/* A game without the cube is one whose cube has a limit of 1. */
bool cube_rank(const Game *game, const State *state, RankedMove *ranked, Error *error) {
    CubeSearch *search = open_search(error);
    if (!search)
        return false;
    State staked = {.bytes = {0}};
    memcpy(&staked, state, game->state_size);
    const size_t count = game_generate(game, state, search->lookahead->moves);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (RankedMove){.move = search->lookahead->moves[i]};
    rank_at(search, &staked, 0, ranked, count);
    rank_at(search, &staked, PLIES_MAX, ranked, count < RANKED_DEEPLY ? count : RANKED_DEEPLY);
    close_search(search);
    return true;
}
