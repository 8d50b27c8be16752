/* The checkers go the same way whoever has the cube, so one walk over the dice values a position
 * for several stakes at once. Each turn adds those after a take, and plays are chosen for the
 * first. */
#include "games/backgammon/td/cube_search.h"

#include <math.h>

enum { STAKES_MAX = 4 << PLIES_MAX, LAST_ROLLS_PIPS = 40 };

typedef struct {
    size_t count;
    Stakes of[STAKES_MAX];
} StakesList;

void cube_search_init(CubeSearch *search, const Evaluator *evaluator) {
    search->lookahead = lookahead_new(evaluator);
    match_table_compute(&search->table);
}

static void estimate_all(const CubeSearch *search, const State *unrolled, Odds odds,
                         const StakesList *list, double *worths) {
    const unsigned side = unrolled->turn.side;
    const double efficiency = equity_efficiency(backgammon(unrolled), side);
    for (size_t i = 0; i < list->count; i++)
        worths[i] = equity_estimate(&search->table, &list->of[i], side, odds, efficiency);
}

static Odds value_rolls(CubeSearch *search, const State *unrolled, const StakesList *list,
                        int plies, double *worths);

/* Fills in what a play is worth to its player at each of the stakes, and returns its odds. */
static Odds value_play(CubeSearch *search, const State *rolled, Choice play, const StakesList *list,
                       int plies, double *worths) {
    State after;
    game_after(&backgammon_game, &after, rolled, play.move);
    const unsigned next = after.turn.side;
    if (after.turn.phase == PHASE_OVER) {
        const int kind = game_points_for(&backgammon_game, &after, !next);
        for (size_t i = 0; i < list->count; i++)
            worths[i] = equity_of_result(&search->table, &list->of[i], !next,
                                         stakes_points(&list->of[i], kind));
        return play.odds;
    }
    StakesList more = *list;
    for (size_t i = 0; i < list->count; i++)
        if (stakes_allow_double(&list->of[i], next))
            more.of[more.count++] = stakes_doubled(list->of[i], !next);
    double theirs[STAKES_MAX] = {0};
    Odds odds = odds_reversed(play.odds);
    if (plies > 0)
        odds = value_rolls(search, &after, &more, plies, theirs);
    else
        estimate_all(search, &after, odds, &more, theirs);
    for (size_t i = 0, taken = list->count; i < list->count; i++) {
        const Stakes *stakes = &list->of[i];
        double doubling = -INFINITY;
        if (stakes_allow_double(stakes, next))
            doubling = fmin(theirs[taken++],
                            equity_of_result(&search->table, stakes, next, 1 << stakes->level));
        worths[i] = -fmax(theirs[i], doubling);
    }
    return odds_reversed(odds);
}

static Choice deepen(CubeSearch *search, const State *rolled, Choice play, const Stakes *stakes,
                     int plies) {
    play.odds = value_play(search, rolled, play, &(StakesList){1, {*stakes}}, plies, &play.equity);
    return play;
}

/* Keeps the best first. Among equals the earlier stays ahead, which is the better without the cube.
 */
static void insert(Choice *plays, size_t count, Choice play) {
    for (; count > 0 && plays[count - 1].equity < play.equity; count--)
        plays[count] = plays[count - 1];
    plays[count] = play;
}

static size_t list_plays(CubeSearch *search, Basis *basis, const State *rolled,
                         const Stakes *stakes, MoveFilter filter, Choice plays[SHORTLIST_MAX]) {
    Shortlist list;
    lookahead_shortlist(&search->lookahead, basis, rolled, filter, &list);
    for (size_t i = 0; i < list.count; i++) {
        const Choice play = {list.moves[i].move, list.moves[i].odds, 0};
        insert(plays, i, deepen(search, rolled, play, stakes, 0));
    }
    return list.count;
}

Choice cube_search_glance(CubeSearch *search, Basis *basis, const State *rolled,
                          const Stakes *stakes) {
    Choice plays[SHORTLIST_MAX] = {0};
    list_plays(search, basis, rolled, stakes, FILTER_REPLY, plays);
    return plays[0];
}

/* The same for the side that is about to roll, and has not doubled. */
static Odds value_rolls(CubeSearch *search, const State *unrolled, const StakesList *list,
                        int plies, double *worths) {
    Basis basis;
    basis_init(&basis, search->lookahead.evaluator, unrolled);
    Chance chances[CHANCES_MAX];
    Odds mean = {0};
    memset(worths, 0, list->count * sizeof *worths);
    for (size_t roll = backgammon_game.chances(&backgammon_game, unrolled, chances); roll-- > 0;) {
        State rolled;
        game_after_roll(&backgammon_game, &rolled, unrolled, chances[roll].roll);
        double after[STAKES_MAX] = {0};
        const Odds odds =
            value_play(search, &rolled, cube_search_glance(search, &basis, &rolled, list->of), list,
                       plies - 1, after);
        for (size_t i = 0; i < list->count; i++)
            worths[i] += chances[roll].weight * after[i];
        for (size_t output = 0; output < OUTPUTS; output++)
            mean.of[output] += chances[roll].weight * odds.of[output];
    }
    for (size_t i = 0; i < list->count; i++)
        worths[i] /= 36;
    for (size_t output = 0; output < OUTPUTS; output++)
        mean.of[output] /= 36;
    return mean;
}

/* The nets judge a position after a move, so this has the other side pass. */
static Odds odds_before_roll(CubeSearch *search, const State *unrolled) {
    State before;
    game_copy(&backgammon_game, &before, unrolled);
    before.turn.side ^= 1;
    return odds_reversed(lookahead_judge(&search->lookahead, &before, 0, 0).odds);
}

CubeOutcomes cube_search_outcomes(CubeSearch *search, const State *state, int plies) {
    const Stakes *stakes = &cubeful(state)->stakes;
    const unsigned side = cube_roller(cubeful(state));
    State unrolled;
    game_copy(&backgammon_game, &unrolled, state);
    unrolled.turn = (Turn){(uint8_t)side, PHASE_ROLL};
    const StakesList list = {2, {*stakes, stakes_doubled(*stakes, !side)}};
    double worths[2];
    const Odds odds = plies > 0 ? value_rolls(search, &unrolled, &list, plies, worths)
                                : odds_before_roll(search, &unrolled);
    if (plies == 0)
        estimate_all(search, &unrolled, odds, &list, worths);
    return (CubeOutcomes){odds, worths[0], worths[1],
                          equity_of_result(&search->table, stakes, side, 1 << stakes->level)};
}

Choice cube_outcomes_choice(const CubeOutcomes *outcomes, Move action) {
    if (action == CUBE_ROLL)
        return (Choice){action, outcomes->odds, outcomes->no_double};
    if (action == CUBE_DOUBLE)
        return (Choice){action, outcomes->odds, fmin(outcomes->take, outcomes->drop)};
    return (Choice){action, odds_reversed(outcomes->odds),
                    action == CUBE_TAKE ? -outcomes->take : -outcomes->drop};
}

Choice cube_search_judge(CubeSearch *search, const State *rolled, Move move, int plies) {
    const Choice play = {move, lookahead_judge(&search->lookahead, rolled, move, 0).odds, 0};
    return deepen(search, rolled, play, &cubeful(rolled)->stakes, plies);
}

/* By how much, in normalized equity, one choice of the side to move is better than another. */
static double lead_of(const CubeSearch *search, const State *state, Choice one, Choice other) {
    const Stakes *stakes = &cubeful(state)->stakes;
    return equity_normalized(&search->table, stakes, state->turn.side, one.equity) -
           equity_normalized(&search->table, stakes, state->turn.side, other.equity);
}

/* In the last rolls the formula is too poor to tell which decisions are close. A tie goes to the
 * double: to wait for a cash that is just as sure next turn gains nothing. */
static Move choose_action(CubeSearch *search, const State *state, int plies) {
    static const double close[PLIES_MAX] = {0.25, 0.1};
    const Cubeful *position = cubeful(state);
    const bool last_rolls = backgammon_pips(&position->board, 0) <= LAST_ROLLS_PIPS &&
                            backgammon_pips(&position->board, 1) <= LAST_ROLLS_PIPS;
    for (int ply = last_rolls ? plies : 0;; ply++) {
        const CubeOutcomes outcomes = cube_search_outcomes(search, state, ply);
        const Choice bold =
            cube_outcomes_choice(&outcomes, position->offered ? CUBE_TAKE : CUBE_DOUBLE);
        const Choice safe =
            cube_outcomes_choice(&outcomes, position->offered ? CUBE_DROP : CUBE_ROLL);
        const double lead = lead_of(search, state, bold, safe);
        if (ply >= plies || ply >= PLIES_MAX || fabs(lead) > close[ply])
            return lead > -1e-9 ? bold.move : safe.move;
    }
}

static Move choose_play(CubeSearch *search, const State *rolled, int plies) {
    static const struct {
        size_t most;
        double margin;
    } deeper[PLIES_MAX] = {{6, 0.14}, {3, 0.055}};
    const Stakes *stakes = &cubeful(rolled)->stakes;
    if (backgammon_generate(&backgammon_game, rolled, search->lookahead.moves) == 1)
        return search->lookahead.moves[0];
    Basis basis;
    basis_init(&basis, search->lookahead.evaluator, rolled);
    Choice plays[SHORTLIST_MAX] = {0};
    size_t count = list_plays(search, &basis, rolled, stakes, FILTER_PLAY, plays);
    for (int ply = 0; ply < plies; ply++) {
        count = count < deeper[ply].most ? count : deeper[ply].most;
        while (count > 1 &&
               lead_of(search, rolled, plays[0], plays[count - 1]) > deeper[ply].margin)
            count--;
        for (size_t i = 0; count > 1 && i < count; i++)
            insert(plays, i, cube_search_judge(search, rolled, plays[i].move, ply + 1));
    }
    return plays[0].move;
}

Move cube_search_choose(CubeSearch *search, const State *state, int plies) {
    const int cube_plies = plies < PLIES_MAX ? plies + 1 : PLIES_MAX;
    return cube_is_in_question(cubeful(state)) ? choose_action(search, state, cube_plies)
                                               : choose_play(search, state, plies);
}
