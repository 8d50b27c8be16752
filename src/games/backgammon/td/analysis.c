#include "games/backgammon/td/analysis.h"

#include "games/backgammon/td/lookahead.h"

static const char *verdict_of(double cost) {
    return cost >= 0.16 ? "blunder" : cost >= 0.08 ? "error" : cost >= 0.04 ? "doubtful" : NULL;
}

static Candidate best_against(Lookahead *lookahead, const State *rolled, Candidate played) {
    const Move choice = lookahead_choose(lookahead, rolled, PLIES_MAX);
    State chosen;
    game_after(&backgammon_game, &chosen, rolled, choice);
    State reached;
    game_after(&backgammon_game, &reached, rolled, played.move);
    if (game_same_state(&backgammon_game, &chosen, &reached))
        return played;
    const Candidate other = lookahead_judge(lookahead, rolled, choice, PLIES_MAX);
    return other.equity > played.equity ? other : played;
}

static MoveReview review_move(void *analyser, const State *rolled, Move move) {
    Lookahead *lookahead = analyser;
    const Candidate played = lookahead_judge(lookahead, rolled, move, PLIES_MAX);
    const Candidate best = best_against(lookahead, rolled, played);
    const double cost = odds_real(best.equity - played.equity);
    MoveReview review = {
        .roll = dice_as_roll(backgammon(rolled)->dice),
        .forced = backgammon_generate(&backgammon_game, rolled, lookahead->moves) == 1,
        .equity = odds_real(played.equity),
        .best = best.move,
        .best_win_chance = odds_real(best.odds.of[OUTPUT_WIN]),
        .cost = cost,
        .verdict = verdict_of(cost),
    };
    for (size_t i = 0; i < OUTPUTS; i++)
        review.chances[i] = odds_real(played.odds.of[i]);
    return review;
}

const Analyser td_analyser = {
    .open = lookahead_open,
    .close = lookahead_close,
    .review = review_move,
    .player = "td:plies=2",
    .outcomes = {"win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon"},
};
