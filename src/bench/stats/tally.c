#include "bench/stats/tally.h"

#include <math.h>

static int half_points(int points) {
    return (points > 0) + (points >= 0);
}

static void add_to_sums(Sums *sums, double value) {
    sums->sum += value;
    sums->squares += value * value;
}

static void add_pair(Tally *tally, const GameResult *second, double second_luck) {
    const int points = tally->last_points + second->points;
    const double luck = tally->last_luck + second_luck;
    const int halves = half_points(tally->last_points) + half_points(second->points);
    if (tally->rounds.lines)
        rounds_add(&tally->rounds, tally_pairs(tally),
                   (double[]){halves / 4.0, points / 2.0, (points - luck) / 2});
    tally->score_pairs[halves]++;
    tally->point_pairs[points + 2 * POINTS_MAX]++;
    add_to_sums(&tally->luck, luck / 2);
    add_to_sums(&tally->adjusted, (points - luck) / 2);
    const uint64_t hash =
        hash_add(hash_mix(tally->recent[(tally->games - 1) % RECENT_GAMES]), second->hash);
    if (tally->games == 1)
        tally->first_pair = hash;
    tally->pairs_differ |= hash != tally->first_pair;
}

void tally_add(Tally *tally, const GameResult *result, double luck) {
    const unsigned side = tally->games % 2;
    if (side == 1)
        add_pair(tally, result, luck);
    tally->moves += result->moves;
    tally->digest = hash_add(hash_add(tally->digest, result->hash), (uint64_t)result->points);
    tally->outcomes[side][result->points + POINTS_MAX]++;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const bool forfeited = result->forfeiter == role;
        tally->forfeits[role] += forfeited;
        tally->forfeit_streak[role] = forfeited ? tally->forfeit_streak[role] + 1 : 0;
    }
    histogram_add(&tally->lengths, result->moves);
    if (result->moves > tally->longest)
        tally->longest = result->moves;
    tally->last_points = (int)result->points;
    tally->last_luck = luck;
    tally->recent[tally->games++ % RECENT_GAMES] = result->hash;
}

Scoreline tally_record(const Tally *tally, int side) {
    uint64_t counts[3] = {0};
    for (int each = 0; each < 2; each++)
        for (int points = -POINTS_MAX; points <= POINTS_MAX; points++)
            if (side == BOTH_SIDES || side == each)
                counts[half_points(points)] += tally->outcomes[each][points + POINTS_MAX];
    return (Scoreline){.wins = counts[2], .draws = counts[1], .losses = counts[0]};
}

uint64_t tally_games_at(const Tally *tally, int points) {
    return tally->outcomes[0][points + POINTS_MAX] + tally->outcomes[1][points + POINTS_MAX];
}

int64_t tally_total_points(const Tally *tally) {
    int64_t total = 0;
    for (int points = -POINTS_MAX; points <= POINTS_MAX; points++)
        total += points * (int64_t)tally_games_at(tally, points);
    return total;
}

static Sample sample_of(const Tally *tally, const uint64_t *counts, size_t cells,
                        double inflation) {
    Sample sample = {.cells = cells, .from_book = tally->rounds.lines > 1};
    for (size_t i = 0; i < cells; i++)
        sample.counts[i] = (double)counts[i] / inflation;
    return sample;
}

static Moments moments_of(Sums sums, uint64_t pairs) {
    const double mean = sums.sum / (double)pairs;
    return (Moments){(double)pairs, mean, fmax(0, sums.squares / (double)pairs - mean * mean)};
}

static double pair_variance(const Tally *tally, Metric metric) {
    if (metric == METRIC_ADJUSTED)
        return moments_of(tally->adjusted, tally_pairs(tally)).variance;
    const bool score = metric == METRIC_SCORE;
    const Sample sample = score ? sample_of(tally, tally->score_pairs, SCORE_CELLS, 1)
                                : sample_of(tally, tally->point_pairs, CELLS_MAX, 1);
    return sample_moments(&sample).variance * (score ? 1 : 4 * POINTS_MAX * POINTS_MAX);
}

double tally_correlation(const Tally *tally, Metric metric) {
    return rounds_correlation(&tally->rounds, metric, pair_variance(tally, metric),
                              metric_surprise(metric));
}

double tally_inflation(const Tally *tally, Metric metric) {
    const double visits = rounds_visits(tally->rounds.lines, tally_pairs(tally));
    return visits > 1 ? 1 + (visits - 1) * tally_correlation(tally, metric) : 1;
}

Sample tally_score_sample(const Tally *tally) {
    return sample_of(tally, tally->score_pairs, SCORE_CELLS, tally_inflation(tally, METRIC_SCORE));
}

Sample tally_points_sample(const Tally *tally, int most_points) {
    return sample_of(tally, tally->point_pairs + 2 * (POINTS_MAX - most_points),
                     4 * (size_t)most_points + 1, tally_inflation(tally, METRIC_POINTS));
}

Moments tally_moments(const Tally *tally, Sums sums) {
    Moments moments = moments_of(sums, tally_pairs(tally));
    moments.count /= tally_inflation(tally, METRIC_ADJUSTED);
    return moments;
}

static Estimate around(const Tally *tally, double value, Estimate of_pairs) {
    return tally_repeats_one_pair(tally) ? (Estimate){value, NAN, NAN}
                                         : estimate_around(value, of_pairs);
}

Estimate tally_score(const Tally *tally) {
    const Sample sample = tally_score_sample(tally);
    return around(tally, scoreline_score(tally_record(tally, BOTH_SIDES)),
                  estimate_from_sample(&sample));
}

Estimate tally_points(const Tally *tally, int most_points) {
    const Sample sample = tally_points_sample(tally, most_points);
    Estimate of_pairs = estimate_from_sample(&sample);
    of_pairs.low = (2 * of_pairs.low - 1) * most_points;
    of_pairs.high = (2 * of_pairs.high - 1) * most_points;
    return around(tally, (double)tally_total_points(tally) / (double)tally->games, of_pairs);
}

Estimate tally_mean(const Tally *tally, Sums sums) {
    const Estimate of_pairs = estimate_from_moments(tally_moments(tally, sums));
    return around(tally, of_pairs.value, of_pairs);
}
