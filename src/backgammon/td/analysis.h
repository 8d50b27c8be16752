/* Reviews a backgammon move: how much equity it gave up against the best play. */
#pragma once

#include "backgammon/td/lookahead.h"

typedef struct {
    Candidate played, best; /* judged at the same depth */
    double cost;            /* in points; 0 if nothing better was found */
    bool forced;
} Review;

/* `move` is legal in `rolled`. */
Review analysis_review(Lookahead *lookahead, const State *rolled, Move move);

/* What players call a move of this cost: "doubtful", "error" or "blunder"; NULL for a fair one. */
const char *analysis_verdict(double cost);
