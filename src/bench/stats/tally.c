#include "bench/stats/tally.h"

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
    if (abs(points) <= 2 * POINTS_MAX)
        tally->point_pairs[points + 2 * POINTS_MAX]++;
    add_to_sums(&tally->points, points / 2.0);
    add_to_sums(&tally->luck, luck / 2);
    add_to_sums(&tally->adjusted, (points - luck) / 2);
    const uint64_t first = tally->recent[(tally->games - 1) % RECENT_GAMES];
    const uint64_t hash = hash_add(hash_mix(first), second->hash);
    tally->mirrored += first == second->hash;
    if (tally->games == 1)
        tally->first_pair = hash;
    tally->pairs_differ |= hash != tally->first_pair;
}

/* Returns the result of the cell that it counts in. */
RARELY_CALLED static int add_large(Tally *tally, int16_t points) {
    const int cell = points > 0 ? POINTS_MAX : -POINTS_MAX;
    tally->beyond[points > 0 ? ROLE_A : ROLE_B]++;
    tally->excess += points - cell;
    tally->largest = abs(points) > tally->largest ? abs(points) : tally->largest;
    large_results_add(&tally->large, points, 1);
    return cell;
}

static void add_stake(Tally *tally, const GameResult *result) {
    tally->largest_stake =
        result->stake > tally->largest_stake ? result->stake : tally->largest_stake;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        tally->ignored_stakes[role] |= result->ignored_stakes[role];
}

static void add_counts(Tally *tally, const GameResult *result) {
    tally->disputed += result_is_disputed(result);
    tally->unconfirmed += result->unconfirmed;
    bool favours[2] = {false, false};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        favours[result->opinions[role] < result->margin] |= result_is_disputed_by(result, role);
    tally->disputed_for[ROLE_A] += favours[ROLE_A];
    tally->disputed_for[ROLE_B] += favours[ROLE_B];
}

void tally_add(Tally *tally, const GameResult *result, double luck) {
    const unsigned side = tally->games % 2;
    if (side == 1)
        add_pair(tally, result, luck);
    tally->moves += result->moves;
    tally->digest = hash_add(hash_add(tally->digest, result->hash), (uint64_t)result->points);
    const int cell =
        abs(result->points) > POINTS_MAX ? add_large(tally, result->points) : result->points;
    tally->outcomes[side][cell + POINTS_MAX]++;
    tally->endings[result->ending]++;
    if (result->stake > 0)
        add_stake(tally, result);
    if (!isnan(result->margin))
        add_counts(tally, result);
    if (result->ending == ENDING_TIME && result->points != 0)
        tally->time_losses[result->points > 0 ? ROLE_B : ROLE_A]++;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const bool forfeited = result->forfeiter == role;
        tally->forfeits[role] += forfeited;
        tally->bad_pvs[role] += result->bad_pvs[role];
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

static uint64_t games_in_cell(const Tally *tally, int points) {
    return tally->outcomes[0][points + POINTS_MAX] + tally->outcomes[1][points + POINTS_MAX];
}

uint64_t tally_games_at(const Tally *tally, int points) {
    if (abs(points) > POINTS_MAX)
        return large_results_at(&tally->large, points);
    return games_in_cell(tally, points) -
           (abs(points) == POINTS_MAX ? tally->beyond[points > 0 ? ROLE_A : ROLE_B] : 0);
}

int64_t tally_total_points(const Tally *tally) {
    int64_t total = tally->excess;
    for (int points = -POINTS_MAX; points <= POINTS_MAX; points++)
        total += points * (int64_t)games_in_cell(tally, points);
    return total;
}

static Sample sample_of(const Tally *tally, const uint64_t *counts, size_t cells,
                        double inflation) {
    Sample sample = {.cells = cells, .from_book = tally->rounds.lines > 1};
    for (size_t i = 0; i < cells; i++)
        sample.counts[i] = (double)counts[i] / inflation;
    return sample;
}

static double pair_variance(const Tally *tally, Metric metric) {
    const Sums sums = metric == METRIC_POINTS ? tally->points : tally->adjusted;
    if (metric != METRIC_SCORE)
        return moments_of_sums((double)tally_pairs(tally), sums.sum, sums.squares).variance;
    const Sample sample = sample_of(tally, tally->score_pairs, SCORE_CELLS, 1);
    return sample_moments(&sample).variance;
}

/* With stakes, luck explains most of a large result, and a quarter of it is enough. */
double tally_surprise(const Tally *tally, Metric metric) {
    const double whole = fmax(1, (double)tally->largest * tally->largest);
    return metric == METRIC_SCORE                                  ? 0.25
           : metric == METRIC_ADJUSTED && tally->largest_stake > 0 ? whole / 16
                                                                   : whole;
}

double tally_correlation(const Tally *tally, Metric metric) {
    return rounds_correlation(&tally->rounds, metric, pair_variance(tally, metric),
                              tally_surprise(tally, metric));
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

Moments tally_moments(const Tally *tally, Metric metric, Sums sums) {
    Moments moments = moments_of_sums((double)tally_pairs(tally), sums.sum, sums.squares);
    moments.count /= tally_inflation(tally, metric);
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

Estimate tally_normalized_elo(const Tally *tally) {
    const Sample sample = tally_score_sample(tally);
    return estimate_normalized_elo(&sample);
}

Estimate tally_points(const Tally *tally, int most_points) {
    const double mean = (double)tally_total_points(tally) / (double)tally->games;
    if (most_points > POINTS_MAX) {
        Moments moments = tally_moments(tally, METRIC_POINTS, tally->points);
        moments.variance += tally_surprise(tally, METRIC_POINTS) / moments.count;
        return around(tally, mean, estimate_from_moments(moments));
    }
    const Sample sample = tally_points_sample(tally, most_points);
    const Estimate unit = estimate_from_sample(&sample);
    return around(
        tally, mean,
        (Estimate){mean, (2 * unit.low - 1) * most_points, (2 * unit.high - 1) * most_points});
}

Estimate tally_mean(const Tally *tally, Sums sums) {
    Moments moments = tally_moments(tally, METRIC_ADJUSTED, sums);
    if (tally->largest_stake > 0) /* a blunder with high stakes is rare, and costs the most */
        moments.variance += tally_surprise(tally, METRIC_ADJUSTED) / moments.count;
    const Estimate of_pairs = estimate_from_moments(moments);
    return around(tally, of_pairs.value, of_pairs);
}
