/* The match statistics against the values that fishtest computes, in SHARED/stats/vectors.json. */
#include "base/file.h"
#include "base/json.h"
#include "bench/stats/sequential_test.h"
#include "support/support.h"

#include <math.h>

static void assert_close(double value, double expected) {
    if (!isnan(value) || !isnan(expected)) /* both are undefined for an empty sample */
        assert_near(value, expected, 1e-6 * fmax(1, fabs(expected)));
}

static Sample sample_of(const json_t *vector) {
    const json_t *counts = json_object_get(vector, "counts");
    Sample sample = {.cells = json_array_size(counts)};
    for (size_t i = 0; i < sample.cells; i++)
        sample.counts[i] = json_to_real(json_array_get(counts, i));
    return sample;
}

static void bounds_agree(void **file) {
    const json_t *cases = json_object_get(*file, "bounds");
    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *expected = json_array_get(cases, i);
        const SprtBounds bounds =
            sprt_bounds(json_real_at(expected, "alpha"), json_real_at(expected, "beta"));
        assert_close(bounds.lower, json_real_at(expected, "lower"));
        assert_close(bounds.upper, json_real_at(expected, "upper"));
    }
}

static void moments_and_logistic_ratios_agree(void **file) {
    const json_t *vectors = json_object_get(*file, "vectors");
    size_t ratios = 0;
    for (size_t i = 0; i < json_array_size(vectors); i++) {
        const json_t *vector = json_array_get(vectors, i);
        const Sample sample = sample_of(vector);
        const Moments moments = sample_moments(&sample);
        const json_t *plain = json_object_get(vector, "unregularized");
        assert_close(moments.mean, json_real_at(plain, "score"));
        assert_close(moments.variance, json_real_at(plain, "variance"));
        if (!isnan(json_real_at(plain, "elo")))
            assert_close(elo_from_score(moments.mean), json_real_at(plain, "elo"));
        const json_t *sprt = json_object_get(vector, "sprt");
        if (!sprt || strcmp(json_text_at(sprt, "model"), "logistic") != 0)
            continue;
        assert_close(sprt_ratio(&sample, score_from_elo(json_real_at(sprt, "elo0")),
                                score_from_elo(json_real_at(sprt, "elo1"))),
                     json_real_at(sprt, "llr"));
        ratios++;
    }
    assert_true(ratios >= 10);
}

/* Where fishtest fails, arena must refuse the bounds. */
static void normalized_ratios_agree(void **file) {
    const json_t *vectors = json_object_get(*file, "vectors");
    size_t ratios = 0;
    for (size_t i = 0; i < json_array_size(vectors); i++) {
        const json_t *sprt = json_object_get(json_array_get(vectors, i), "sprt");
        if (!sprt || strcmp(json_text_at(sprt, "model"), "normalized") != 0)
            continue;
        const Sample sample = sample_of(json_array_get(vectors, i));
        const double elo0 = json_real_at(sprt, "elo0");
        const double elo1 = json_real_at(sprt, "elo1");
        const SequentialTest test = {
            true,        METRIC_SCORE, score_from_elo(elo0),    score_from_elo(elo1),
            0.05,        0.05,         .model = ELO_NORMALIZED, .elo0 = elo0,
            .elo1 = elo1};
        const bool possible = !json_object_get(sprt, "fishtest_raises");
        assert_int_equal(test_validate(&test, 1, &(Error){0}), possible);
        if (possible)
            assert_close(sprt_normalized_ratio(&sample, elo0, elo1), json_real_at(sprt, "llr"));
        ratios += possible;
    }
    assert_true(ratios >= 20);
}

/* Only in a lopsided match may arena's interval be the wider. */
static void normalized_elos_agree(void **file) {
    const json_t *vectors = json_object_get(*file, "vectors");
    assert_true(json_array_size(vectors) > 0);
    for (size_t i = 0; i < json_array_size(vectors); i++) {
        const Sample sample = sample_of(json_array_get(vectors, i));
        const json_t *plain = json_object_get(json_array_get(vectors, i), "unregularized");
        const Estimate elo = estimate_normalized_elo(&sample);
        assert_close(elo.value, json_real_at(plain, "nelo"));
        if (fabs(elo.value) < 100)
            assert_close(elo.high - elo.value, json_real_at(plain, "nelo95"));
        else if (!isnan(elo.value))
            assert_true(elo.high - elo.value > json_real_at(plain, "nelo95") - 1e-6);
    }
}

static void ratios_on_points_agree(void **file) {
    const json_t *vectors = json_object_get(*file, "points_vectors");
    assert_true(json_array_size(vectors) > 0);
    for (size_t i = 0; i < json_array_size(vectors); i++) {
        const json_t *vector = json_array_get(vectors, i);
        const Sample sample = sample_of(vector);
        assert_close(sprt_ratio(&sample, (json_real_at(vector, "ppg0") + 3) / 6,
                                (json_real_at(vector, "ppg1") + 3) / 6),
                     json_real_at(vector, "llr"));
    }
}

int main(int argc, char **argv) {
    char *path = file_path_in(argc > 1 ? argv[1] : NULL, "stats/vectors.json");
    json_t *file = json_load_file(path, 0, NULL);
    free(path);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(bounds_agree, file),
        cmocka_unit_test_prestate(moments_and_logistic_ratios_agree, file),
        cmocka_unit_test_prestate(normalized_ratios_agree, file),
        cmocka_unit_test_prestate(normalized_elos_agree, file),
        cmocka_unit_test_prestate(ratios_on_points_agree, file),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(file);
    return failures;
}
