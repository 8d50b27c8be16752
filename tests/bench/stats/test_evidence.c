/* Simulated books and short matches with a known truth: does arena ever look surer than it may? An
 * argument multiplies the number of trials, for `make calibration`. */
#include "base/rng.h"
#include "bench/stats/estimate.h"
#include "bench/stats/sequential_test.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>

enum { LINES_MAX = 1000 };

typedef struct {
    double draws;  /* the share of the even part of the score that is drawn */
    double mirror; /* the share that the opening decides, so that the pair splits */
} Model;

static const Model models[] = {{0, 0}, {0.6, 0}, {0, 0.5}, {0.3, 0.9}};

typedef struct {
    int8_t points[2];
    uint64_t hash;
} Pair;

static Pair draw_pair(const Model *model, double score, Rng *rng) {
    const double split = model->mirror * 2 * fmin(score, 1 - score);
    const double rest = (score - split / 2) / (1 - split);
    const double drawn = model->draws * 2 * fmin(rest, 1 - rest);
    Pair pair = {{1, -1}, rng_next(rng)};
    for (int game = rng_unit(rng) < split ? 2 : 0; game < 2; game++) {
        const double roll = rng_unit(rng);
        pair.points[game] = (int8_t)(roll < drawn ? 0 : roll < drawn / 2 + rest ? 1 : -1);
    }
    return pair;
}

static void add_pair(Tally *tally, Pair pair) {
    for (int game = 0; game < 2; game++)
        tally_add(
            tally,
            &(GameResult){.hash = pair.hash, .points = pair.points[game], .forfeiter = ROLE_NONE},
            0);
}

/* A random book. Each line has a result of its own, which the players' randomness, if they have
 * any, replaces with a fresh one. */
typedef struct {
    const Model *model;
    double score, randomness;
    size_t lines;
    Pair results[LINES_MAX];
    Tally tally;
} Match;

static void draw_book(Match *match, Rng *rng) {
    for (size_t line = 0; line < match->lines; line++)
        match->results[line] = draw_pair(match->model, match->score, rng);
    match->tally = (Tally){.rounds.lines = match->lines};
}

static void play_pair(Match *match, Rng *rng) {
    const bool fresh = match->randomness > 0 && rng_unit(rng) < match->randomness;
    add_pair(&match->tally, fresh ? draw_pair(match->model, match->score, rng)
                                  : match->results[tally_pairs(&match->tally) % match->lines]);
}

/* Three standard errors of a share of about 5%. */
static double allowance(int trials) {
    return 3 * sqrt(0.05 * 0.95 / trials);
}

static const double rounds[] = {1, 1.5, 2, 10, 100};
static const double randomness[] = {0, 0.05, 0.5, 1};

/* Counts, for each number of rounds, the books whose interval held the truth. */
static void count_covered(Match *match, int books, int covered[COUNT_OF(rounds)], Rng *rng) {
    for (int book = 0; book < books; book++) {
        draw_book(match, rng);
        for (size_t i = 0; i < COUNT_OF(rounds); i++) {
            while ((double)tally_pairs(&match->tally) < rounds[i] * (double)match->lines)
                play_pair(match, rng);
            const Estimate score = tally_score(&match->tally);
            covered[i] += score.low <= match->score && match->score <= score.high;
        }
    }
}

/* Ten lines make so few results possible that each model and score is a case of its own. Longer
 * books cost more, and their cases are taken together. */
static void check_coverage(size_t lines, double random, int books, Rng *rng) {
    static const double scores[] = {0.05, 0.2, 0.4, 0.5};
    const size_t cases = COUNT_OF(models) * COUNT_OF(scores);
    const size_t together = lines == 10 ? 1 : cases;
    const int trials = books * (int)together;
    double lowest = 1;
    for (size_t first = 0; first < cases; first += together) {
        int covered[COUNT_OF(rounds)] = {0};
        for (size_t i = first; i < first + together; i++)
            count_covered(&(Match){&models[i % COUNT_OF(models)], scores[i / COUNT_OF(models)],
                                   random, lines},
                          books, covered, rng);
        for (size_t i = 0; i < COUNT_OF(rounds); i++)
            lowest = fmin(lowest, (double)covered[i] / trials);
    }
    printf("%zu lines, randomness %g, %d books: covered at least %.1f%%\n", lines, random, trials,
           100 * lowest);
    assert_true(lowest >= 0.92 - allowance(trials));
}

static void intervals_hold_however_often_a_book_is_played(void **scale) {
    const int times = *(int *)*scale;
    Rng rng = rng_seeded(1);
    for (size_t kind = 0; kind < COUNT_OF(randomness); kind++) {
        check_coverage(10, randomness[kind], 100 * times, &rng);
        check_coverage(100, randomness[kind], 5 * times, &rng);
        check_coverage(LINES_MAX, randomness[kind], 2 * times, &rng);
    }
}

/* If the test has a reference, that is first played from the same book at mean1. */
static Verdict play_gate(SequentialTest test, Match *match, Rng *rng) {
    const double score = match->score;
    if (test.reference.games > 0) {
        match->score = test.mean1;
        draw_book(match, rng);
        while (match->tally.games < test.reference.games)
            play_pair(match, rng);
        const double error = tally_score(&match->tally).value - test.mean1;
        test.mean0 += error;
        test.mean1 += error;
        test.reference.variance = test_reference_variance(METRIC_SCORE, &match->tally, 1);
    }
    match->score = score;
    draw_book(match, rng);
    Verdict verdict = VERDICT_NONE;
    while (verdict == VERDICT_NONE && tally_pairs(&match->tally) < 100 * match->lines) {
        play_pair(match, rng);
        verdict = test_judge(&test, &match->tally, 1).verdict;
    }
    return verdict;
}

static void check_gate(const SequentialTest *test, size_t lines, double random, int trials,
                       Rng *rng) {
    double passed = 0;
    double failed = 0;
    double undecided = 0;
    for (int trial = 0; trial < trials; trial++) {
        const Model *model = &models[trial % COUNT_OF(models)];
        const Verdict weak = play_gate(*test, &(Match){model, test->mean0, random, lines}, rng);
        const Verdict good = play_gate(*test, &(Match){model, test->mean1, random, lines}, rng);
        passed += weak == VERDICT_PASS;
        failed += good == VERDICT_FAIL;
        undecided += (weak != VERDICT_PASS && weak != VERDICT_FAIL) +
                     (good != VERDICT_PASS && good != VERDICT_FAIL);
    }
    printf(
        "margin %g%%%s, %zu lines, randomness %g, %d trials: wrongly passed %.1f%%, wrongly failed "
        "%.1f%%, undecided %.0f%%\n",
        100 * (test->mean1 - test->mean0), test->reference.games ? " against a baseline" : "",
        lines, random, trials, 100 * passed / trials, 100 * failed / trials,
        50 * undecided / trials);
    assert_true(passed / trials <= test->alpha + allowance(trials));
    assert_true(failed / trials <= test->beta + allowance(trials));
}

static void gates_keep_their_error_rates_or_are_undecided(void **scale) {
    static const SequentialTest tests[] = {
        {.active = true, .mean0 = 0.48, .mean1 = 0.5, .alpha = 0.05, .beta = 0.05},
        {.active = true, .mean0 = 0.4, .mean1 = 0.5, .alpha = 0.05, .beta = 0.05},
        {.active = true,
         .mean0 = 0.5,
         .mean1 = 0.6,
         .alpha = 0.05,
         .beta = 0.05,
         .reference = {1000}},
    };
    Rng rng = rng_seeded(2);
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        for (size_t lines = 10; lines <= LINES_MAX; lines *= 10)
            for (size_t kind = 0; kind < COUNT_OF(randomness); kind += 2)
                check_gate(&tests[i], lines, randomness[kind], 20 * *(int *)*scale, &rng);
}

/* A pair of two games without draws has the variance s (1 - s) / 2, which gives the upper bound. */
static void normalized_tests_allow_for_the_book(void **scale) {
    const SequentialTest test = {true,
                                 METRIC_SCORE,
                                 0.5,
                                 0.6,
                                 0.05,
                                 0.05,
                                 .model = ELO_NORMALIZED,
                                 .elo1 = 800 / log(10) * 0.1 / sqrt(0.6 * 0.4)};
    const int trials = 40 * *(int *)*scale;
    Rng rng = rng_seeded(4);
    for (size_t lines = 10; lines <= 100; lines *= 10) {
        double passed = 0;
        double failed = 0;
        for (int trial = 0; trial < trials; trial++) {
            passed += play_gate(test, &(Match){models, 0.5, 0, lines}, &rng) == VERDICT_PASS;
            failed += play_gate(test, &(Match){models, 0.6, 0, lines}, &rng) == VERDICT_FAIL;
        }
        printf(
            "nElo 0 to %.0f, %zu lines, %d trials: wrongly passed %.1f%%, wrongly failed %.1f%%\n",
            test.elo1, lines, trials, 100 * passed / trials, 100 * failed / trials);
        assert_true(fmax(passed, failed) / trials <= 0.05 + allowance(trials));
    }
}

static void equal_players_are_seldom_told_apart(void **scale) {
    enum { GAMES = 100 };
    const int trials = 500 * *(int *)*scale;
    Rng rng = rng_seeded(3);
    int most = 0;
    for (size_t model = 0; model < COUNT_OF(models); model++) {
        int told[GAMES + 1] = {0};
        for (int trial = 0; trial < trials; trial++) {
            Tally tally = {0};
            for (Pair pair = {0}; tally.games < GAMES;) {
                pair = tally.games % 2 ? pair : draw_pair(&models[model], 0.5, &rng);
                tally_add(&tally,
                          &(GameResult){.hash = pair.hash,
                                        .points = pair.points[tally.games % 2],
                                        .forfeiter = ROLE_NONE},
                          0);
                const Sample pairs = tally_score_sample(&tally);
                told[tally.games] += leader_of(&pairs, tally_score(&tally), 1) != 0;
                most = told[tally.games] > most ? told[tally.games] : most;
            }
        }
    }
    printf("equal players, 2 to %d games, %d trials each: a leader in at most %.2f%%\n", GAMES,
           trials, 100.0 * most / trials);
    assert_in_range(most, 1, trials * (0.05 + allowance(trials)));
}

/* By the sign test: two chances in 32 are over 5%, and two in 64 are not. */
static void it_takes_six_swept_pairs_to_lead(void **unused) {
    const Sample five = {{0, 0, 0, 0, 5}, SCORE_CELLS};
    const Sample six = {{6}, SCORE_CELLS};
    assert_int_equal(leader_of(&five, estimate_from_sample(&five), 1), 0);
    assert_int_equal(leader_of(&six, estimate_from_sample(&six), 1), -1);
    assert_int_equal(leader_of(&six, estimate_from_sample(&six), 2), 0); /* 1 in 32 is too likely */
    assert_true(fabs(Z_95 * estimate_widening(2) - 2.241403) < 1e-6);    /* from tables */
    assert_true(fabs(Z_95 * estimate_widening(50) - 3.290527) < 1e-6);
}

static void a_shuffle_takes_each_line_once_and_favours_none(void **unused) {
    for (uint64_t count = 1; count <= 300; count++) {
        bool taken[300] = {false};
        for (uint64_t place = 0; place < count; place++)
            taken[shuffle_at(count * 7, count, place)] = true;
        for (uint64_t line = 0; line < count; line++)
            assert_true(taken[line]);
    }
    int first_two[5][5] = {{0}};
    for (uint64_t seed = 0; seed < 20000; seed++)
        first_two[shuffle_at(seed, 5, 0)][shuffle_at(seed, 5, 1)]++;
    for (int i = 0; i < 25; i++)
        if (i / 5 != i % 5)
            assert_in_range(first_two[i / 5][i % 5], 880, 1120); /* 1,000, and 4 deviations */
}

int main(int argc, char **argv) {
    int scale = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(intervals_hold_however_often_a_book_is_played, &scale),
        cmocka_unit_test_prestate(gates_keep_their_error_rates_or_are_undecided, &scale),
        cmocka_unit_test_prestate(normalized_tests_allow_for_the_book, &scale),
        cmocka_unit_test_prestate(equal_players_are_seldom_told_apart, &scale),
        cmocka_unit_test(it_takes_six_swept_pairs_to_lead),
        cmocka_unit_test(a_shuffle_takes_each_line_once_and_favours_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
