#include "bench/run/pooling.h"

void pooling_add(Pool *pool, const Run *run, const size_t players[2]) {
    Contribution added = {
        .run = run->id,
        .players = {players[ROLE_A], players[ROLE_B]},
        .seed = run->plan.seed,
        .conditions = plan_conditions(&run->plan),
        .evidence = run_evidence(run),
        .points = tally_total_points(&run->tally),
        .digest = run->tally.digest,
        .book_lines = run->tally.rounds.lines,
        .shuffled = run->plan.openings_order == ORDER_RANDOM,
        .correlation = tally_correlation(&run->tally, METRIC_SCORE),
        .verdict = run_verdict(run),

        .times = {run->timing.players[ROLE_A], run->timing.players[ROLE_B]},
    };
    for (size_t cell = 0; cell < SCORE_CELLS; cell++)
        added.pairs[cell] = (double)run->tally.score_pairs[cell];
    if (run->tally.games == 1) /* as a hosted game is: with a seed of its own, a sample by itself */
        added.pairs[(size_t)(scoreline_score(added.evidence.record) * (SCORE_CELLS - 1))] = 1;
    vector_add(&pool->runs, added);
}

void pooling_free(Pool *pool) {
    vector_free(&pool->runs);
    vector_free(&pool->pairings);
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static Evidence turned(Evidence evidence) {
    const Evidence own = evidence;
    evidence.record = (Scoreline){
        .wins = own.record.losses, .draws = own.record.draws, .losses = own.record.wins};
    evidence.score = estimate_opposite(own.score);
    evidence.points = (Estimate){-own.points.value, -own.points.high, -own.points.low};
    for (size_t cell = 0; cell < SCORE_CELLS; cell++)
        evidence.pairs.counts[cell] = own.pairs.counts[SCORE_CELLS - 1 - cell];
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        evidence.faults[role] = own.faults[!role];
        evidence.disputed[role] = own.disputed[!role];
    }
    return evidence;
}

static bool is_turned(const Contribution *run) {
    return run->players[ROLE_A] < run->players[ROLE_B];
}

/* How much two runs have in common. With the last two they hold the same games, as far as the
 * shorter goes. */
typedef enum { SAME_PLAYERS, SAME_CONDITIONS, SAME_SEED, SAME_DIGEST } Sameness;

static int order_by(Sameness sameness, const Contribution *a, const Contribution *b) {
    int order = compare(a->players[is_turned(a)], b->players[is_turned(b)]);
    order = order ? order : compare(a->players[!is_turned(a)], b->players[!is_turned(b)]);
    if (order || sameness == SAME_PLAYERS)
        return order;
    if (a->conditions != b->conditions || sameness == SAME_CONDITIONS)
        return compare(a->conditions, b->conditions);
    return sameness == SAME_DIGEST ? compare(a->digest, b->digest)
                                   : compare(2 * a->seed + a->shuffled, 2 * b->seed + b->shuffled);
}

static uint64_t games_of(const Contribution *run) {
    return scoreline_games(run->evidence.record);
}

static int longest_and_latest_first(const void *left, const void *right, void *sameness) {
    const Contribution *a = left;
    const Contribution *b = right;
    int order = order_by(*(Sameness *)sameness, a, b);
    order = order ? order : compare(games_of(b), games_of(a));
    return order ? order : compare((uint64_t)b->run, (uint64_t)a->run);
}

static size_t count_alike(const Contribution *runs, size_t count, Sameness sameness) {
    size_t alike = 1;
    while (alike < count && order_by(sameness, runs, &runs[alike]) == 0)
        alike++;
    return alike;
}

static void drop_repeats(Pool *pool, Sameness sameness) {
    Contribution *runs = pool->runs.items;
    const size_t count = pool->runs.count;
    qsort_r(runs, count, sizeof *runs, longest_and_latest_first, &sameness);
    pool->runs.count = 0;
    for (size_t i = 0; i < count; i += count_alike(&runs[i], count - i, sameness))
        runs[pool->runs.count++] = runs[i];
}

/* How many times a pair of the one run shares its line with a pair of the other. */
static double shared_lines(const Contribution *a, const Contribution *b) {
    const uint64_t lines = a->book_lines;
    const uint64_t pairs[2] = {games_of(a) / 2, games_of(b) / 2};
    const double by_chance = (double)pairs[0] * (double)pairs[1] / (double)lines;
    if (a != b && (a->shuffled || b->shuffled))
        return by_chance;
    /* Their whole rounds overlap as chance would have it, but both last rounds start at the top. */
    const double rest[2] = {(double)(pairs[0] % lines), (double)(pairs[1] % lines)};
    return by_chance - rest[0] * rest[1] / (double)lines + fmin(rest[0], rest[1]);
}

/* tally_inflation for runs under the same conditions. The longest knows the correlation best. */
static double inflation_of(const Contribution *runs, size_t count) {
    if (runs->book_lines < 2)
        return 1;
    const Contribution *longest = runs;
    uint64_t pairs = 0;
    double shared = 0;
    for (size_t i = 0; i < count; i++) {
        longest = games_of(&runs[i]) > games_of(longest) ? &runs[i] : longest;
        pairs += games_of(&runs[i]) / 2;
        for (size_t j = 0; j < count; j++)
            shared += shared_lines(&runs[i], &runs[j]);
    }
    return pairs ? 1 + fmax(0, shared / (double)pairs - 1) * longest->correlation : 1;
}

static Phrase seed_key(const Contribution *run, Role role) {
    return number_hex(hash_add(hash_add(hash_mix(run->seed), run->conditions), run->players[role]));
}

/* Matches under one seed have the same openings and dice, so a player that those happen to suit is
 * lucky in all of them at once. For its rating, k of them may be worth no more than one. */
static void count_shared_seeds(Contribution *runs, size_t count) {
    AUTO(Map) matches = {0}; /* how many each player has under each seed */
    for (size_t i = 0; i < count; i++)
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            ++*map_at(&matches, seed_key(&runs[i], role).text, double);
    for (size_t i = 0; i < count; i++)
        runs[i].sharing = fmin(*map_at(&matches, seed_key(&runs[i], ROLE_A).text, double),
                               *map_at(&matches, seed_key(&runs[i], ROLE_B).text, double));
}

static void add_counts(Evidence *sum, const Evidence *more) {
    scoreline_add(&sum->record, more->record);
    sum->late += more->late;
    sum->adjusted |= more->adjusted;
    sum->by_points |= more->by_points;
    sum->pairs.from_book |= more->pairs.from_book;
    sum->fault_points = (int)fmax(sum->fault_points, more->fault_points);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        sum->faults[role] += more->faults[role];
        sum->disputed[role] += more->disputed[role];
    }
}

/* Of a run's mean points. One that has no interval may be a whole result out. */
static double points_variance(const Evidence *evidence) {
    const double error = (evidence->points.high - evidence->points.low) / 2 / Z_95;
    return isnan(error) ? pow(evidence->fault_points, 2) : error * error;
}

/* A run that repeats one pair is a single sample, so it yields to any run with varied games. */
static Pairing combine(const Contribution *runs, size_t count) {
    bool varied = false;
    for (size_t i = 0; i < count; i++)
        varied |= !runs[i].evidence.one_pair;
    Pairing pairing = {
        .players = {runs->players[is_turned(runs)], runs->players[!is_turned(runs)]}};
    Evidence *sum = &pairing.evidence;
    *sum = (Evidence){
        .by_wins = runs->evidence.by_wins, .pairs.cells = SCORE_CELLS, .one_pair = !varied};
    double won = 0;
    double points = 0;
    double variance = 0;
    double shared = 0;
    double inflation = 1;
    for (size_t i = 0, next_group = 0; i < count; i++) {
        const Contribution *run = &runs[i];
        if (i == next_group) {
            next_group += count_alike(run, count - i, SAME_CONDITIONS);
            inflation = inflation_of(run, next_group - i);
        }
        if (varied && run->evidence.one_pair)
            continue;
        const Evidence own = is_turned(run) ? turned(run->evidence) : run->evidence;
        const double weight = (double)scoreline_games(own.record) / inflation;
        add_counts(sum, &own);
        pairing.points += is_turned(run) ? -run->points : run->points;
        pairing.weight += weight;
        shared += weight * run->sharing;
        won += weight * scoreline_score(own.record);
        points += isnan(own.points.value) ? 0 : weight * own.points.value;
        /* Its own interval allows for its own rounds of a book, but not for the other runs'. */
        variance += weight * weight * points_variance(&own) *
                    fmax(1, 2 * sample_moments(&own.pairs).count / weight);
        for (size_t cell = 0; varied && cell < SCORE_CELLS; cell++)
            sum->pairs.counts[cell] +=
                run->pairs[is_turned(run) ? SCORE_CELLS - 1 - cell : cell] / inflation;
    }
    pairing.games = scoreline_games(sum->record);
    sum->score = estimate_around(won / pairing.weight, estimate_from_sample(&sum->pairs));
    const double reach = Z_95 * sqrt(variance);
    sum->points = (Estimate){points / pairing.weight, (points - reach) / pairing.weight,
                             (points + reach) / pairing.weight};
    if (count == 1)
        sum->points = (is_turned(runs) ? turned(runs->evidence) : runs->evidence).points;
    pairing.finding = finding_of(sum);
    pairing.effective_size =
        varied ? sample_effective_size(&sum->pairs) * pairing.weight / shared : 1;
    pairing.points_variance = variance * shared / pow(pairing.weight, 3);
    return pairing;
}

static int by_id(const void *left, const void *right) {
    return compare((uint64_t)((const Contribution *)left)->run,
                   (uint64_t)((const Contribution *)right)->run);
}

void pooling_pool(Pool *pool) {
    drop_repeats(pool, SAME_SEED);
    drop_repeats(pool, SAME_DIGEST);
    count_shared_seeds(pool->runs.items, pool->runs.count);

    for (size_t i = 0, count = 0; i < pool->runs.count; i += count) {
        count = count_alike(&pool->runs.items[i], pool->runs.count - i, SAME_PLAYERS);
        vector_add(&pool->pairings, combine(&pool->runs.items[i], count));
    }
    qsort(pool->runs.items, pool->runs.count, sizeof(Contribution), by_id);
}

bool pooling_counts(const Pool *pool, int64_t run) {
    return bsearch(&(Contribution){.run = run}, pool->runs.items, pool->runs.count,
                   sizeof(Contribution), by_id);
}

int pooling_by_players(const void *left, const void *right) {
    const size_t *a = ((const Pairing *)left)->players;
    const size_t *b = ((const Pairing *)right)->players;
    return a[0] != b[0] ? compare(a[0], b[0]) : compare(a[1], b[1]);
}

Pairing pooling_turn(Pairing pairing) {
    pairing.evidence = turned(pairing.evidence);
    pairing.points *= -1;
    pairing.finding.lead *= -1;
    pairing.finding.lead_in_wins *= -1;
    pairing.finding.lead_in_points *= -1;
    return pairing;
}
