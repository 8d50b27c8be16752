#include "games/backgammon/td/cube_search.h"

#include <math.h>

/* ---- Equities ----
 * With a dead cube, worth is a straight line in the chance of winning. With a perfectly used one it
 * has a corner wherever a side would double its opponent out:
 *
 *     mean win                          ____.
 *     a drop by the opponent      ____o'
 *                          ___---'
 *     a drop            o-'
 *     mean loss     _.-'
 *                  0    take point    cash point    1
 *
 * A corner lies where the same line for the doubled cube is as high as a drop, so each follows from
 * the next, up to the cube's limit or the end of the match. Real play is between the two lines. */

/* Of all wins, between good players. */
static const double gammon_share = 0.26;

/* To `side`, of winning `points` in this game, or of losing them if they are negative. */
static double equity_of_result(const MatchTable *table, const Stakes *stakes, unsigned side,
                               int points) {
    if (stakes->length == 0)
        return points;
    const int own = stakes->length - stakes->score[side];
    const int other = stakes->length - stakes->score[!side];
    const int own_after = points > 0 ? own - points : own;
    const int other_after = points < 0 ? other + points : other;
    if (own_after < 1 || other_after < 1)
        return own_after < 1 ? 1 : -1;
    if (own == 1)
        return 1 - 2 * table->trailing[other_after];
    return 2 * (other == 1 ? table->trailing[own_after] : table->before[own_after][other_after]) -
           1;
}

/* By side: the shares of its wins that are at least gammons, and that are backgammons. */
typedef struct {
    const MatchTable *table;
    double gammons[2], backgammons[2];
} Outlook;

typedef struct {
    double chance, worth;
} Corner;

static double mean_win(const Outlook *outlook, const Stakes *stakes, unsigned side) {
    const double shares[] = {1 - outlook->gammons[side],
                             outlook->gammons[side] - outlook->backgammons[side],
                             outlook->backgammons[side]};
    double mean = 0;
    for (int kind = 1; kind <= 3; kind++)
        mean += shares[kind - 1] *
                equity_of_result(outlook->table, stakes, side, stakes_points(stakes, kind));
    return mean;
}

/* Where `side` cashes, as it sees it; or the end of the line, if it cannot double. */
static Corner top_corner(const Outlook *outlook, const Stakes *stakes, unsigned side) {
    if (!stakes_allow_double(stakes, side))
        return (Corner){1, mean_win(outlook, stakes, side)};
    const double cash = equity_of_result(outlook->table, stakes, side, 1 << stakes->level);
    const Stakes doubled = stakes_doubled(*stakes, !side);
    const double loss = mean_win(outlook, &doubled, side);
    const Corner takers = top_corner(outlook, &doubled, !side);
    return (Corner){1 - takers.chance * (loss - cash) / (loss + takers.worth), cash};
}

static double between(Corner low, Corner high, double chance) {
    return high.chance <= low.chance
               ? high.worth
               : low.worth +
                     (high.worth - low.worth) * (chance - low.chance) / (high.chance - low.chance);
}

static double estimate(const Outlook *outlook, const Stakes *stakes, unsigned side, double chance,
                       double efficiency) {
    const Corner loss = {0, -mean_win(outlook, stakes, !side)};
    const Corner win = {1, mean_win(outlook, stakes, side)};
    const Corner theirs = top_corner(outlook, stakes, !side);
    const Corner take = {1 - theirs.chance, -theirs.worth};
    double live = 0;
    if (chance < take.chance) {
        live = between(loss, take, chance);
    } else {
        const Corner cash = top_corner(outlook, stakes, side);
        live = chance < cash.chance ? between(take, cash, chance) : between(cash, win, chance);
    }
    return efficiency * live + (1 - efficiency) * between(loss, win, chance);
}

double equity_estimate(const MatchTable *table, const Stakes *stakes, unsigned side, Odds odds,
                       double efficiency) {
    Outlook outlook = {.table = table};
    for (unsigned each = 0; each < 2; each++) {
        const Odds own = each == side ? odds : odds_reversed(odds);
        const double wins = fmax(1, own.of[OUTPUT_WIN]);
        outlook.gammons[each] = fmin(1, own.of[OUTPUT_WIN_GAMMON] / wins);
        outlook.backgammons[each] = fmin(1, own.of[OUTPUT_WIN_BACKGAMMON] / wins);
    }
    return estimate(&outlook, stakes, side, odds_real(odds.of[OUTPUT_WIN]), efficiency);
}

/* GNU Backgammon's figures. The fewer rolls are left, the less often a double comes on time. */
double equity_efficiency(const Backgammon *position, unsigned side) {
    const Board board = board_of(position, side);
    if (!board_is_race(&board))
        return 0.68;
    if (bearoff_covers(&board))
        return 0.6;
    return fmax(0.6, fmin(0.7, 0.55 + 0.00125 * backgammon_pips(position, side)));
}

double equity_normalized(const MatchTable *table, const Stakes *stakes, unsigned side,
                         double equity) {
    const double win = equity_of_result(table, stakes, side, 1 << stakes->level);
    const double loss = equity_of_result(table, stakes, side, -(1 << stakes->level));
    return (2 * equity - win - loss) / (win - loss);
}

/* The trailer's chance, if it wins half of the games and a single win brings `points`. */
static double after_one_game(const MatchTable *table, int needs, int points) {
    const double single = needs > points ? table->trailing[needs - points] : 1;
    const double gammon = needs > 2 * points ? table->trailing[needs - 2 * points] : 1;
    return ((1 - gammon_share) * single + gammon_share * gammon) / 2;
}

void match_table_compute(MatchTable *table) {
    /* What the leader gains by dropping when a point more makes no difference to the trailer. */
    static const double free_drop[MATCH_LENGTH_MAX + 1] = {[2] = 0.012, [4] = 0.004};
    for (int needs = 1; needs <= MATCH_LENGTH_MAX; needs++) {
        table->trailing[needs] = after_one_game(table, needs, 2) - free_drop[needs];
        table->before[needs][1] = after_one_game(table, needs, 1);
        table->before[1][needs] = 1 - table->before[needs][1];
    }
    const Outlook usual = {table, {gammon_share, gammon_share}, {0, 0}};
    for (int own = 2; own <= MATCH_LENGTH_MAX; own++)
        for (int other = 2; other <= own; other++) {
            const Stakes stakes = {
                .owner = CUBE_CENTRE,
                .limit = CUBE_LEVEL_MAX,
                .length = MATCH_LENGTH_MAX,
                .score = {(uint8_t)(MATCH_LENGTH_MAX - own), (uint8_t)(MATCH_LENGTH_MAX - other)}};
            table->before[own][other] = (1 + estimate(&usual, &stakes, 0, 0.5, 1)) / 2;
            table->before[other][own] = 1 - table->before[own][other];
        }
}

/* ---- The search ----
 * The checkers go the same way whoever has the cube, so one walk over the dice values a position
 * for several stakes at once. Each turn adds those after a take, and plays are chosen for the
 * first. */

enum { STAKES_MAX = 4 << PLIES_MAX, LAST_ROLLS_PIPS = 40 };

typedef struct {
    size_t count;
    Stakes of[STAKES_MAX];
} StakesList;

void cube_search_init(CubeSearch *search, const Evaluator *evaluator, bool has_cube) {
    search->lookahead = lookahead_new(evaluator);
    search->has_cube = has_cube;
    if (has_cube)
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

static Choice deepen(CubeSearch *search, const State *rolled, Candidate candidate,
                     const Stakes *stakes, int plies) {
    Choice play = {candidate.move, candidate.odds, odds_real(candidate.equity)};
    if (search->has_cube)
        play.odds =
            value_play(search, rolled, play, &(StakesList){1, {*stakes}}, plies, &play.equity);
    return play;
}

/* Keeps the best first. Among equals the earlier, which is better without the cube, stays ahead. */
static void insert(Choice *plays, size_t count, Choice play) {
    for (; count > 0 && plays[count - 1].equity < play.equity; count--)
        plays[count] = plays[count - 1];
    plays[count] = play;
}

static size_t list_plays(CubeSearch *search, Basis *basis, const State *rolled,
                         const Stakes *stakes, MoveFilter filter, Choice plays[SHORTLIST_MAX]) {
    Shortlist list;
    lookahead_shortlist(&search->lookahead, basis, rolled, filter, &list);
    for (size_t i = 0; i < list.count; i++)
        insert(plays, i, deepen(search, rolled, list.moves[i], stakes, 0));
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

CubeOutcomes cube_search_outcomes(CubeSearch *search, const State *state, int plies) {
    const Stakes *stakes = &cubeful(state)->stakes;
    const unsigned side = cube_roller(cubeful(state));
    State unrolled;
    game_copy(&backgammon_game, &unrolled, state);
    unrolled.turn = (Turn){(uint8_t)side, PHASE_ROLL};
    const StakesList list = {2, {*stakes, stakes_doubled(*stakes, !side)}};
    double worths[2];
    Odds odds;
    if (plies > 0) {
        odds = value_rolls(search, &unrolled, &list, plies, worths);
    } else { /* the nets judge a position after a move, so the other side passes */
        State before = unrolled;
        before.turn.side ^= 1;
        odds = odds_reversed(lookahead_judge(&search->lookahead, &before, 0, 0).odds);
        estimate_all(search, &unrolled, odds, &list, worths);
    }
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
    const Candidate play =
        lookahead_judge(&search->lookahead, rolled, move, search->has_cube ? 0 : plies);
    return deepen(search, rolled, play, &cubeful(rolled)->stakes, plies);
}

double cube_search_normalized(const CubeSearch *search, const State *state, Choice choice) {
    return search->has_cube ? equity_normalized(&search->table, &cubeful(state)->stakes,
                                                state->turn.side, choice.equity)
                            : choice.equity;
}

/* By how much one choice of the side to move is better than another. */
static double lead_of(const CubeSearch *search, const State *state, Choice one, Choice other) {
    return cube_search_normalized(search, state, one) -
           cube_search_normalized(search, state, other);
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
    if (!search->has_cube)
        return lookahead_choose(&search->lookahead, state, plies);
    const int cube_plies = plies < PLIES_MAX ? plies + 1 : PLIES_MAX;
    return cube_is_in_question(cubeful(state)) ? choose_action(search, state, cube_plies)
                                               : choose_play(search, state, plies);
}
