/* Simulated matches with a known truth: do the intervals cover it, and do the tests err no more
 * often than they say? An argument multiplies the number of trials, for `make calibration`. */
#include "bench/stats/sequential_test.h"
#include "bench/stats/tally.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>

/* How a simulated game comes out. */
typedef struct {
    const char *name;
    double draws;  /* the share of the even part of the score that is drawn */
    double mirror; /* the share that the opening decides, so that the pair splits */
    double skill;  /* if not 0, the spread of a game's result once its luck is taken out */
    bool gammons;  /* a win is 1, 2 or 3 points, with chances 0.7, 0.25 and 0.05 */
    bool doubles;  /* a win is doubled, again and again, with a chance of 0.3, up to 64 points */
} Model;

static const double points_a_win = 1.35;
static const double points_a_doubled_win = 1.715008; /* 0.7 (1 + 0.6 + ... + 0.6^5) + 0.6^6 */

static int draw_game(const Model *model, double score, Rng *rng) {
    const double drawn = model->draws * 2 * fmin(score, 1 - score);
    const double roll = rng_unit(rng);
    const double size = rng_unit(rng);
    int points = model->gammons ? 1 + (size > 0.7) + (size > 0.95) : 1;
    while (model->doubles && points < 64 && rng_unit(rng) < 0.3)
        points *= 2;
    return roll < drawn ? 0 : roll < drawn / 2 + score ? points : -points;
}

static void add_pair(Tally *tally, const Model *model, double score, Rng *rng) {
    const double split = model->mirror * 2 * fmin(score, 1 - score);
    const bool splits = rng_unit(rng) < split;
    for (int game = 0; game < 2; game++) {
        const int points =
            splits ? 2 * game - 1 : draw_game(model, (score - split / 2) / (1 - split), rng);
        /* What skill explains is skewed, as a few large blunders make it. */
        const uint16_t cube = model->doubles && model->skill ? (uint16_t)abs(points) : 0;
        const double skill = (2 * score - 1) * (cube ? points_a_doubled_win : points_a_win) +
                             model->skill * fmax(1, cube) * (1 + log(1 - rng_unit(rng)));
        tally_add(tally,
                  &(GameResult){.hash = rng_next(rng),
                                .moves = 1,
                                .points = (int16_t)points,
                                .stake = cube,
                                .forfeiter = ROLE_NONE},
                  points - skill);
    }
}

/* The chance that a pair falls in each cell or a lower one. */
static void pair_chances(const Model *model, double score, double at_most[SCORE_CELLS]) {
    const double split = model->mirror * 2 * fmin(score, 1 - score);
    const double rest = (score - split / 2) / (1 - split);
    const double drawn = model->draws * 2 * fmin(rest, 1 - rest);
    const double game[] = {1 - rest - drawn / 2, drawn, rest - drawn / 2};
    for (int cell = 0; cell < SCORE_CELLS; cell++) {
        at_most[cell] = cell >= 2 ? split : 0;
        for (int i = 0; i < 9; i++)
            at_most[cell] += i / 3 + i % 3 <= cell ? (1 - split) * game[i / 3] * game[i % 3] : 0;
    }
}

static double coverage(const Model *model, double score, int pairs, int trials, Rng *rng) {
    double at_most[SCORE_CELLS];
    pair_chances(model, score, at_most);
    int covered = 0;
    for (int trial = 0; trial < trials; trial++) {
        Sample sample = {.cells = SCORE_CELLS};
        for (int pair = 0; pair < pairs; pair++) {
            const double roll = rng_unit(rng);
            sample.counts[(roll > at_most[0]) + (roll > at_most[1]) + (roll > at_most[2]) +
                          (roll > at_most[3])]++;
        }
        const Estimate estimate = estimate_from_sample(&sample);
        covered += estimate.low <= score && score <= estimate.high;
    }
    return (double)covered / trials;
}

/* Three standard errors of a share of about 5%. */
static double allowance(int trials) {
    return 3 * sqrt(0.05 * 0.95 / trials);
}

static const Model models[] = {{"no draws", 0, 0},
                               {"drawish", 0.6, 0},
                               {"half split", 0, 0.5},
                               {"nearly all split", 0.3, 0.95}};

static void check_coverage(const double *scores, size_t count, int pairs, int trials, double least,
                           double most) {
    Rng rng = rng_seeded(pairs);
    double lowest = 1;
    double highest = 0;
    for (size_t model = 0; model < COUNT_OF(models); model++) {
        for (size_t i = 0; i < count; i++) {
            const double share = coverage(&models[model], scores[i], pairs, trials, &rng);
            if (share < least - allowance(trials) || share > most + allowance(trials))
                fail_msg("%s, score %g, %d pairs: %.4f", models[model].name, scores[i], pairs,
                         share);
            lowest = fmin(lowest, share);
            highest = fmax(highest, share);
        }
    }
    printf("coverage, %d pairs, scores %g to %g, %d trials each: %.1f%% to %.1f%%\n", pairs,
           scores[0], scores[count - 1], trials, 100 * lowest, 100 * highest);
}

static void intervals_cover_the_truth(void **scale) {
    static const double any[] = {0.0012, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1,  0.2,
                                 0.3,    0.4,   0.45, 0.48, 0.5,  0.53, 0.8,  0.96, 0.999};
    static const double middling[] = {0.1, 0.3, 0.5, 0.7, 0.9};
    const int times = *(int *)*scale;
    check_coverage(any, COUNT_OF(any), 50, 600 * times, 0.92, 1);
    check_coverage(any, COUNT_OF(any), 200, 300 * times, 0.92, 1);
    check_coverage(any, COUNT_OF(any), 2000, 150 * times, 0.92, 1);
    check_coverage(middling, COUNT_OF(middling), 1000, 500 * times, 0.94, 0.96);
}

static void check_large_points(Model model, Metric metric, int trials) {
    Rng rng = rng_seeded(3);
    for (uint64_t pairs = 10; pairs <= 1000; pairs *= 10) {
        int covered = 0;
        for (int trial = 0; trial < trials; trial++) {
            const double score = trial % 2 ? 0.5 : 0.9;
            Tally tally = {0};
            while (tally_pairs(&tally) < pairs)
                add_pair(&tally, &model, score, &rng);
            const Estimate points = test_measure(metric, &tally, 64);
            const double truth = (2 * score - 1) * points_a_doubled_win;
            covered += points.low <= truth && truth <= points.high;
        }
        printf("coverage, %d pairs of up to 64 %s, %d trials: %.1f%%\n", (int)pairs, model.name,
               trials, 100.0 * covered / trials);
        assert_true((double)covered / trials >= 0.92 - allowance(trials));
    }
}

static void intervals_cover_large_points(void **scale) {
    const int trials = 200 * *(int *)*scale;
    check_large_points((Model){"points", .doubles = true}, METRIC_POINTS, trials);
    check_large_points((Model){"points, adjusted", .skill = 0.3, .doubles = true}, METRIC_ADJUSTED,
                       trials);
}

static void large_results_are_counted_and_stored(void **unused) {
    Tally tally = {0};
    for (int points = -200; points < 1000; points++)
        tally_add(
            &tally,
            &(GameResult){.hash = tally.games, .points = (int16_t)points, .forfeiter = ROLE_NONE},
            0);
    json_t *json = tally_to_json(&tally);
    Tally read = {.games = tally.games};
    tally_from_json(&read, json);
    json_decref(json);
    assert_int_equal(tally_total_points(&read), 999 * 1000 / 2 - 200 * 201 / 2);
    assert_int_equal(tally_record(&read, BOTH_SIDES).wins, 999);
    for (int points = -200; points <= 62; points++)
        assert_int_equal(tally_games_at(&read, points), 1);
    assert_int_equal(read.large.others, 999 - 62);
    assert_true(tally_points(&read, 1000).high == tally_points(&tally, 1000).high);
}

static double score_for(const SequentialTest *test, const Model *model, double mean) {
    const double a_win = model->doubles ? points_a_doubled_win : points_a_win;
    return test->metric == METRIC_SCORE ? mean : (mean / a_win + 1) / 2;
}

/* Plays a test at the true mean `mean`. If it has a reference, that is first drawn at mean1. */
static Verdict simulate(SequentialTest test, const Model *model, double mean, uint64_t *games,
                        Rng *rng) {
    const int most_points = model->doubles ? 64 : model->gammons ? 3 : 1;
    Tally tally = {0};
    while (tally.games < test.reference.games)
        add_pair(&tally, model, score_for(&test, model, test.mean1), rng);
    if (test.reference.games > 0) {
        const double error = test_measure(test.metric, &tally, most_points).value - test.mean1;
        test.mean0 += error;
        test.mean1 += error;
        test.reference.variance = test_reference_variance(test.metric, &tally, most_points);
    }
    Verdict verdict = VERDICT_NONE;
    for (tally = (Tally){0}; verdict == VERDICT_NONE && tally.games < 40000;) {
        add_pair(&tally, model, score_for(&test, model, mean), rng);
        verdict = test_judge(&test, &tally, most_points).verdict;
    }
    *games += tally.games;
    return verdict;
}

static void tests_keep_their_error_rates(void **scale) {
    static const struct {
        Model model;
        SequentialTest test;
    } cases[] = {
        {{"score, no draws"}, {true, METRIC_SCORE, 0.45, 0.5, 0.05, 0.05}},
        {{"score, mostly split", 0.3, 0.8}, {true, METRIC_SCORE, 0.48, 0.5, 0.05, 0.05}},
        {{"score, near 1"}, {true, METRIC_SCORE, 0.95, 0.97, 0.05, 0.05}},
        {{"score, unequal rates", 0.6}, {true, METRIC_SCORE, 0.45, 0.5, 0.05, 0.01}},
        {{"points", .gammons = true}, {true, METRIC_POINTS, -0.15, 0, 0.05, 0.05}},
        {{"large points", .doubles = true}, {true, METRIC_POINTS, -0.2, 0, 0.05, 0.05}},
        {{"adjusted points", .skill = 0.3, .gammons = true},
         {true, METRIC_ADJUSTED, -0.02, 0, 0.05, 0.05}},
        {{"adjusted points with a cube", .skill = 0.3, .doubles = true},
         {true, METRIC_ADJUSTED, -0.06, 0, 0.05, 0.05}},
        {{"baseline"}, {true, METRIC_SCORE, 0.54, 0.6, 0.05, 0.05, {1000}}},
    };
    const int trials = 100 * *(int *)*scale;
    Rng rng = rng_seeded(2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const SequentialTest *test = &cases[i].test;
        double passed = 0;
        double failed = 0;
        uint64_t games = 0;
        for (int trial = 0; trial < trials; trial++) {
            passed += simulate(*test, &cases[i].model, test->mean0, &games, &rng) == VERDICT_PASS;
            failed += simulate(*test, &cases[i].model, test->mean1, &games, &rng) == VERDICT_FAIL;
        }
        printf("%s, %g to %g, %d trials each: wrongly passed %.2f%% (stated %g%%), wrongly failed "
               "%.2f%% (stated %g%%), %.0f games on average\n",
               cases[i].model.name, test->mean0, test->mean1, trials, 100 * passed / trials,
               100 * test->alpha, 100 * failed / trials, 100 * test->beta,
               (double)games / (2.0 * trials));
        assert_true(passed / trials <= test->alpha + allowance(trials));
        assert_true(failed / trials <= test->beta + allowance(trials));
        assert_in_range(games / (2 * trials), 100, 10000);
    }
}

/* Of the model's pairs, from their exact chances. */
static double true_normalized_elo(const Model *model, double score) {
    double at_most[SCORE_CELLS];
    pair_chances(model, score, at_most);
    double variance = 0;
    for (int cell = 0; cell < SCORE_CELLS; cell++)
        variance += (at_most[cell] - (cell ? at_most[cell - 1] : 0)) * pow(cell / 4.0 - score, 2);
    return 800 / log(10) * (score - 0.5) / sqrt(2 * variance);
}

/* The bounds are the normalized Elos that the model has at the two scores. */
static void normalized_tests_keep_their_error_rates(void **scale) {
    static const struct {
        Model model;
        double score0, score1;
    } cases[] = {
        {{"no draws"}, 0.5, 0.56},
        {{"drawish", 0.6}, 0.46, 0.5},
        {{"mostly split", 0.3, 0.8}, 0.48, 0.5},
        {{"far apart", 0.6}, 0.62, 0.68},
        {{"wide bounds", 0.6}, 0.5, 0.68},
    };
    const int trials = 50 * *(int *)*scale;
    Rng rng = rng_seeded(4);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Model *model = &cases[i].model;
        const SequentialTest test = {.active = true,
                                     .alpha = 0.05,
                                     .beta = 0.05,
                                     .model = ELO_NORMALIZED,
                                     .elo0 = true_normalized_elo(model, cases[i].score0),
                                     .elo1 = true_normalized_elo(model, cases[i].score1)};
        double passed = 0;
        double failed = 0;
        uint64_t games = 0;
        for (int trial = 0; trial < trials; trial++) {
            passed += simulate(test, model, cases[i].score0, &games, &rng) != VERDICT_FAIL;
            failed += simulate(test, model, cases[i].score1, &games, &rng) != VERDICT_PASS;
        }
        printf("%s, nElo %.0f to %.0f, %d trials each: wrongly passed %.2f%%, wrongly failed "
               "%.2f%%, %.0f games on average\n",
               model->name, test.elo0, test.elo1, trials, 100 * passed / trials,
               100 * failed / trials, (double)games / (2.0 * trials));
        assert_true(passed / trials <= test.alpha + allowance(trials));
        assert_true(failed / trials <= test.beta + allowance(trials));
    }
}

static void normalized_intervals_cover_the_truth(void **scale) {
    static const double scores[] = {0.1, 0.3, 0.48, 0.5, 0.6};
    const int trials = 50 * *(int *)*scale;
    Rng rng = rng_seeded(5);
    double lowest = 1;
    for (size_t i = 0; i < COUNT_OF(models) * COUNT_OF(scores); i++) {
        const Model *model = &models[i % COUNT_OF(models)];
        const double score = scores[i / COUNT_OF(models)];
        const double truth = true_normalized_elo(model, score);
        int missed = 0;
        for (int trial = 0; trial < trials; trial++) {
            Tally tally = {0};
            while (tally_pairs(&tally) < 200)
                add_pair(&tally, model, score, &rng);
            const Estimate elo = tally_normalized_elo(&tally);
            missed += truth < elo.low || truth > elo.high;
        }
        lowest = fmin(lowest, 1 - (double)missed / trials);
    }
    printf("coverage of nElo, 200 pairs, %d trials each: at least %.1f%%\n", trials, 100 * lowest);
    assert_true(lowest >= 0.92 - allowance(trials));
}

int main(int argc, char **argv) {
    int scale = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(intervals_cover_the_truth, &scale),
        cmocka_unit_test_prestate(intervals_cover_large_points, &scale),
        cmocka_unit_test(large_results_are_counted_and_stored),
        cmocka_unit_test_prestate(tests_keep_their_error_rates, &scale),
        cmocka_unit_test_prestate(normalized_tests_keep_their_error_rates, &scale),
        cmocka_unit_test_prestate(normalized_intervals_cover_the_truth, &scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
