/* Whether a match shows that one player is stronger. */
#pragma once

#include "bench/stats/estimate.h"

/* +1 for A, -1 for B, or 0. `pairs` has five cells, and `score` is its estimate. The interval must
 * exclude 50%, and since it is only approximate in a short match, an exact test must agree. So
 * equal players get a leader in at most 5% of short matches. */
int leader_of(const Sample *pairs, Estimate score);
