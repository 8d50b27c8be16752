/* Scores a net against a fixed opponent. The result only informs: nothing is learned from it. */
#pragma once

#include "bench/stats/tally.h"

/* Plays games 0..games-1 of the match with this seed, and tallies them from `pupil`'s side. */
bool exam_play(Entrant *pupil, Entrant *opponent, uint64_t seed, size_t games, int threads,
               Tally *tally, Error *error);
