/* With a dead cube, worth is a straight line in the chance of winning. With a perfectly used one it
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
#include "games/backgammon/td/cube_search.h"

#include <math.h>

/* Of all wins, between good players. */
static const double gammon_share = 0.26;

static double trailer_chance(const MatchTable *table, int needs) {
    return needs < 1 ? 1 : table->trailing[needs];
}

double equity_of_result(const MatchTable *table, const Stakes *stakes, unsigned side, int points) {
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
    return ((1 - gammon_share) * trailer_chance(table, needs - points) +
            gammon_share * trailer_chance(table, needs - 2 * points)) /
           2;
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
