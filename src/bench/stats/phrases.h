/* Estimates in words, the same on the terminal, in CI files and in the report. None ever says
 * "nan" or "inf", nor rounds an interval to no width. */
#pragma once

#include "bench/stats/sequential_test.h"

/* A share in percent, less any error of rounding: 1 - 0.9925 gets the digits that 0.0075 gets. */
static inline double percent_of(double share) {
    return 100 * (round(1e12 * share) / 1e12);
}

Phrase phrase_score(Estimate score);   /* 52.0% (51.1% to 52.9%) */
Phrase phrase_elo(Estimate elo);       /* +14 (+8 to +20), or: above +607 */
Phrase phrase_points(Estimate points); /* -2.667 (-2.690 to -2.644) */

/* Whichever of those suits the metric. */
Phrase phrase_measure(Metric metric, Estimate estimate);

/* The bound at which a test passes, or else fails: Elo +5, nElo +5, or: -0.02 points a game. */
Phrase phrase_bound(const SequentialTest *test, bool passing);

/* To end a line about a test: " (logistic Elo)", or nothing for a test of points. */
Phrase phrase_model(const SequentialTest *test);

/* For a game that has a margin: "A by 3.5" or "level", and then any player's own count that names
 * another winner, as in "; B disputes it, and counts B by 2". */
Phrase phrase_margin(const GameResult *result);

/* 56,280, or 3.75 */
Phrase phrase_rate(double rate);

/* 1 game, or: 1,000 games */
Phrase phrase_count(uint64_t count, const char *noun);

/* The largest stake of a run, and who took no decisions about the stakes. */
Phrase phrase_stakes(const Tally *tally);
