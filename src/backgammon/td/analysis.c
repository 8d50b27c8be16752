#include "backgammon/td/analysis.h"

Review analysis_review(Lookahead *lookahead, const State *rolled, Move move) {
    Review review = {
        .played = lookahead_judge(lookahead, rolled, move, PLIES_MAX),
        .forced = backgammon_generate(&backgammon_game, rolled, lookahead->moves) == 1,
    };
    review.best = review.played;
    const Move choice = lookahead_choose(lookahead, rolled, PLIES_MAX);
    State chosen;
    game_after(&backgammon_game, &chosen, rolled, choice);
    State reached;
    game_after(&backgammon_game, &reached, rolled, move);
    if (!game_same_state(&backgammon_game, &chosen, &reached)) {
        const Candidate other = lookahead_judge(lookahead, rolled, choice, PLIES_MAX);
        if (other.equity > review.played.equity)
            review.best = other;
    }
    review.cost = odds_real(review.best.equity - review.played.equity);
    return review;
}

const char *analysis_verdict(double cost) {
    return cost >= 0.16 ? "blunder" : cost >= 0.08 ? "error" : cost >= 0.04 ? "doubtful" : NULL;
}
