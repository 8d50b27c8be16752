#include "bench/stats/rounds.h"

#include <math.h>

void rounds_add(Rounds *rounds, uint64_t pair, const double values[ROUNDS_MEASURES]) {
    if (rounds->lines < 2)
        return;
    const uint64_t stride = (rounds->lines - 1) / WATCHED_LINES + 1;
    const uint64_t place = pair % rounds->lines;
    if (place % stride != 0)
        return;
    const size_t line = place / stride;
    const double earlier = (double)rounds->visits[line]++;
    rounds->pairs++;
    rounds->replays += earlier > 0;
    for (size_t i = 0; i < ROUNDS_MEASURES; i++) {
        LineSums *sums = &rounds->measures[i];
        const double deviation = earlier > 0 ? values[i] - sums->by_line[line] / earlier : 0;
        sums->within += deviation * deviation * earlier / (earlier + 1);
        sums->by_line[line] += values[i];
        sums->sum += values[i];
        sums->squares += values[i] * values[i];
    }
}

double rounds_visits(uint64_t lines, uint64_t pairs) {
    if (lines < 2 || pairs <= lines)
        return 1;
    const uint64_t whole = pairs / lines;
    return (double)whole + (double)(pairs % lines) * (double)(whole + 1) / (double)pairs;
}

double rounds_correlation(const Rounds *rounds, size_t measure, double variance, double surprise) {
    if (rounds->replays == 0 || variance <= 0)
        return 1;
    const LineSums *sums = &rounds->measures[measure];
    const double count = (double)rounds->pairs;
    const double total = (sums->squares - sums->sum * sums->sum / count) / (count - 1);
    const double within = sums->within / (double)rounds->replays;
    const double measured = total > 0 ? fmax(0, 1 - within / total) : 1;
    const double seen = count - (double)rounds->replays;
    const double doubt = 2 * sqrt(2 / seen) * (measured + (1 - measured) * seen / count);
    return fmin(1, measured + doubt + surprise / (double)rounds->lines / variance);
}
