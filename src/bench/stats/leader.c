#include "bench/stats/leader.h"

#include <math.h>
#include <stdlib.h>

enum { EXACT_PAIRS = 400 }; /* with more uneven pairs than this, the interval is good enough */

/* Between equal players each uneven pair was as likely to go the other way. This is the chance of
 * a lead at least as large, for either, when `narrow` pairs count 1 and `wide` pairs count 2. */
static double chance_of_lead(long narrow, long wide, long lead) {
    double chances[2 * EXACT_PAIRS + 1] = {1}; /* of A's pairs adding up to each total */
    long most = 0;
    for (long pair = 0; pair < narrow + wide; pair++) {
        const long worth = pair < narrow ? 1 : 2;
        for (long total = most += worth; total >= 0; total--)
            chances[total] = (chances[total] + (total >= worth ? chances[total - worth] : 0)) / 2;
    }
    double chance = 0;
    for (long total = 0; total <= most; total++)
        chance += labs(2 * total - most) >= labs(lead) ? chances[total] : 0;
    return chance;
}

int leader_of(const Sample *pairs, Estimate score) {
    const int leader = (score.low > 0.5) - (score.high < 0.5);
    const double *counts = pairs->counts;
    const long narrow = lround(counts[1] + counts[3]);
    const long wide = lround(counts[0] + counts[4]);
    const long lead = lround(counts[3] - counts[1] + 2 * (counts[4] - counts[0]));
    return leader && (narrow + wide > EXACT_PAIRS || chance_of_lead(narrow, wide, lead) <= 0.05)
               ? leader
               : 0;
}
