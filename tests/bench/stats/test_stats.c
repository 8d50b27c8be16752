#include "base/rng.h"
#include "bench/stats/histogram.h"
#include "bench/stats/phrases.h"
#include "bench/stats/ratings.h"
#include "support/support.h"

#include "bench/stats/tally.h"
#include <math.h>

static Estimate estimate_of(double ll, double ld, double even, double dw, double ww) {
    return estimate_from_sample(&(Sample){{ll, ld, even, dw, ww}, 5});
}

static void pairs_narrow_the_interval(void **unused) {
    const Estimate elo = estimate_as_elo(estimate_of(1000, 0, 2800, 0, 1200));
    assert_near(elo.value, 13.90, 0.005);
    assert_near((elo.high - elo.low) / 2, 6.39, 0.005);
}

static void a_sweep_has_a_one_sided_bound(void **unused) {
    const Estimate sweep = estimate_of(0, 0, 0, 0, 100);
    assert_near(elo_from_score(sweep.low), 607, 0.5);
    assert_string_equal(phrase_score(sweep).text, "100% (above 97.0%)");
    assert_string_equal(phrase_elo(estimate_as_elo(sweep)).text, "above +607");
    assert_string_equal(phrase_elo(estimate_as_elo(estimate_of(100, 0, 0, 0, 0))).text,
                        "below -607");
}

static void one_win_in_728_has_the_exact_lower_bound(void **unused) {
    const Estimate estimate = estimate_of(363, 0, 1, 0, 0);
    assert_near(estimate.low, (1 - pow(0.975, 1 / 364.0)) / 2, 1e-9);
    assert_near(estimate.high, 0.0077, 0.0001);
}

static void split_pairs_do_not_give_certainty(void **unused) {
    const Estimate estimate = estimate_of(0, 0, 50, 0, 0);
    assert_near(estimate.low, 0.3664, 0.0001); /* Wilson's, for 25 in 50 */
    assert_near(estimate.high, 0.6336, 0.0001);
}

static void swapping_the_players_mirrors_the_interval(void **unused) {
    for (int code = 1; code < 1 << 10; code++) { /* every sample with up to 3 pairs a cell */
        double n[5];
        for (int cell = 0; cell < 5; cell++)
            n[cell] = code >> 2 * cell & 3;
        assert_near(estimate_of(n[0], n[1], n[2], n[3], n[4]).low,
                    1 - estimate_of(n[4], n[3], n[2], n[1], n[0]).high, 1e-9);
    }
}

static void split_pairs_pass_a_ten_elo_margin_after_102(void **unused) {
    const double upper = sprt_bounds(0.05, 0.05).upper;
    assert_near(upper, 2.944439, 1e-6);
    assert_true(sprt_ratio(&(Sample){{0, 0, 101}, 5}, score_from_elo(-10), 0.5) < upper);
    assert_true(sprt_ratio(&(Sample){{0, 0, 102}, 5}, score_from_elo(-10), 0.5) > upper);
}

static void extreme_bounds_give_a_finite_ratio(void **unused) {
    const double low = score_from_elo(-1500);
    const double high = score_from_elo(-500);
    const double all_lost = sprt_ratio(&(Sample){{1e9}, 5}, low, high);
    const double all_won = sprt_ratio(&(Sample){{0, 0, 0, 0, 1e9}, 5}, low, high);
    assert_near(all_lost / 1e9, log((1 - high) / (1 - low)), 1e-4);
    assert_near(all_won / 1e9, log(high / low), 1e-4);
}

static void quantiles_are_exact_when_small_and_close_when_large(void **unused) {
    Histogram *histogram = memory_new(1, sizeof *histogram);
    for (uint32_t value = 1; value <= 100000; value++)
        histogram_add(histogram, value);
    histogram_add(histogram, UINT32_MAX);
    assert_near(histogram_quantile(histogram, 0.0004), 41, 0);
    assert_near(histogram_quantile(histogram, 0.5), 50000, 800);
    assert_near(histogram_quantile(histogram, 1), UINT32_MAX, 0.016 * UINT32_MAX);
    free(histogram);
}

static void distinct_is_exact_and_then_close(void **unused) {
    Distinct distinct = distinct_new();
    for (uint64_t i = 0; i < 2 * DISTINCT_EXACT; i++)
        distinct_add(&distinct, hash_mix(i / 2));
    assert_int_equal(distinct_count(&distinct), DISTINCT_EXACT);
    for (uint64_t i = 0; i < 3000000; i++)
        distinct_add(&distinct, hash_mix(i));
    assert_near(distinct_count(&distinct), 3000000, 50000);

    Text bytes = {0};
    Distinct loaded = distinct_new();
    distinct_save(&distinct, &bytes);
    assert_true(distinct_load(&loaded, bytes.bytes, bytes.length));
    distinct_add(&loaded, hash_mix(5));
    assert_int_equal(distinct_count(&loaded), distinct_count(&distinct));
    text_free(&bytes);
    distinct_free(&loaded);
    distinct_free(&distinct);
}

static void ratings_recover_the_strengths_behind_the_scores(void **unused) {
    const double elo[] = {100, 0, 300, -50, 0, 200};
    Encounter encounters[] = {{0, 1}, {1, 2}, {2, 0}, {3, 2}, {5, 4}};
    for (Encounter *at = encounters; at < encounters + COUNT_OF(encounters); at++) {
        at->games = at->effective_size = 1e6;
        at->score = 1 / (1 + pow(10, (elo[at->b] - elo[at->a]) / 400));
    }
    Ratings ratings = ratings_fit(COUNT_OF(elo), encounters, COUNT_OF(encounters), 1, false);
    for (size_t i = 0; i < COUNT_OF(elo); i++) {
        assert_near(ratings.elo[i], elo[i], 0.01);
        assert_int_equal(ratings.anchors[i], i < 4 ? 1 : 4);
    }
    const double score = encounters[4].score;
    assert_near(ratings_error(&ratings, 5, 4), 400 / log(10) / sqrt(1e6 * score * (1 - score)),
                1e-4);
    ratings_free(&ratings);
}

static void a_player_who_wins_everything_has_a_finite_rating(void **unused) {
    Ratings ratings = ratings_fit(2, &(Encounter){1, 0, 1000, 1, 500}, 1, 0, false);
    assert_near(ratings.elo[1], 400 * log10(2001), 0.01);
    assert_true(ratings.elo[1] > Z_95 * ratings_error(&ratings, 1, 0));
    ratings_free(&ratings);
}

/* Any counts, from none to the most that a match can have, and any bounds that are allowed. */
static void a_normalized_ratio_favours_the_nearer_bound(void **unused) {
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 20000; trial++) {
        Sample sample = {.cells = 5};
        const double digits = 11 * rng_unit(&rng);
        for (size_t i = 0; i < sample.cells; i++)
            sample.counts[i] = rng_unit(&rng) < 0.4 ? 0 : floor(pow(10, digits * rng_unit(&rng)));
        const double elo0 = NORMALIZED_ELO_LIMIT * (1.9 * rng_unit(&rng) - 1);
        const double elo1 = fmin(elo0 + 1 + 300 * pow(rng_unit(&rng), 3), NORMALIZED_ELO_LIMIT);
        const double ratio = sprt_normalized_ratio(&sample, elo0, elo1);
        const Estimate elo = estimate_normalized_elo(&sample);
        if (!isfinite(ratio) || (elo.low > elo1 && ratio < 0) || (elo.high < elo0 && ratio > 0))
            fail_msg("%g for [%g, %g] on %g %g %g %g %g", ratio, elo0, elo1, sample.counts[0],
                     sample.counts[1], sample.counts[2], sample.counts[3], sample.counts[4]);
    }
}

static void ratings_hold_in_a_large_field_with_short_matches(void **unused) {
    enum { PLAYERS = 40, GAMES = 20, TRIALS = 50, ELO_STEP = 12 };
    Rng rng = rng_seeded(1);
    size_t held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Encounter encounters[PLAYERS * PLAYERS / 2];
        size_t count = 0;
        for (size_t a = 0; a < PLAYERS; a++)
            for (size_t b = 0; b < a; b++) {
                double wins = 0;
                for (int game = 0; game < GAMES; game++)
                    wins += rng_unit(&rng) < 1 / (1 + pow(10, (double)(a - b) * ELO_STEP / -400));
                encounters[count++] = (Encounter){a, b, GAMES, wins / GAMES, GAMES};
            }
        Ratings ratings = ratings_fit(PLAYERS, encounters, count, 0, false);
        for (size_t a = 1; a < PLAYERS; a++) {
            const Estimate elo = ratings_difference(&ratings, a, 0);
            held += elo.low <= (double)a * ELO_STEP && (double)a * ELO_STEP <= elo.high;
        }
        ratings_free(&ratings);
    }
    print_message("held %.1f%%\n", 100.0 * (double)held / TRIALS / (PLAYERS - 1));
    assert_true((double)held > 0.94 * TRIALS * (PLAYERS - 1));
}

static void a_tally_counts_a_short_game_after_a_long_one(void **unused) {
    Tally tally = {0};
    tally_add(&tally, &(GameResult){.moves = 9, .bad_pvs = {1, 2}, .forfeiter = ROLE_NONE}, 0);
    tally_add(&tally, &(GameResult){.moves = 4, .bad_pvs = {3, 5}, .forfeiter = ROLE_NONE}, 0);
    assert_int_equal(tally.longest, 9);
    assert_int_equal(tally.bad_pvs[ROLE_A], 4);
    assert_int_equal(tally.bad_pvs[ROLE_B], 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_narrow_the_interval),
        cmocka_unit_test(a_tally_counts_a_short_game_after_a_long_one),
        cmocka_unit_test(a_sweep_has_a_one_sided_bound),
        cmocka_unit_test(one_win_in_728_has_the_exact_lower_bound),
        cmocka_unit_test(split_pairs_do_not_give_certainty),
        cmocka_unit_test(swapping_the_players_mirrors_the_interval),
        cmocka_unit_test(split_pairs_pass_a_ten_elo_margin_after_102),
        cmocka_unit_test(extreme_bounds_give_a_finite_ratio),
        cmocka_unit_test(a_normalized_ratio_favours_the_nearer_bound),
        cmocka_unit_test(quantiles_are_exact_when_small_and_close_when_large),
        cmocka_unit_test(distinct_is_exact_and_then_close),
        cmocka_unit_test(ratings_recover_the_strengths_behind_the_scores),
        cmocka_unit_test(a_player_who_wins_everything_has_a_finite_rating),
        cmocka_unit_test(ratings_hold_in_a_large_field_with_short_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
