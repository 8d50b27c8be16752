#include "base/rng.h"
#include "bench/stats/cholesky.h"
#include "support/support.h"

typedef struct {
    size_t a, b;
    double value;
} Link;

/* Each link adds as much to the diagonal as it takes off it, so the matrix is positive definite.
 * The test multiplies a known vector by it, and must get that back. */
static void check_random_matrix(Rng *rng, uint32_t size, size_t count) {
    Cholesky *matrix = cholesky_new(size);
    Link *links = memory_new(count + 1, sizeof *links);
    double *vector = memory_new(size, sizeof *vector);
    for (Link *link = links; link < links + count; link++) {
        link->a = rng_below(rng, size);
        link->b = (link->a + 1 + rng_below(rng, size - 1)) % size;
        cholesky_allow(matrix, link->a, link->b);
    }
    cholesky_plan(matrix);
    for (int round = 0; round < 2; round++) {
        cholesky_clear(matrix);
        for (size_t row = 0; row < size; row++) {
            cholesky_add(matrix, row, row, 1);
            vector[row] = (double)row;
        }
        for (Link *link = links; link < links + count; link++) {
            link->value = 1 + rng_below(rng, 100);
            cholesky_add(matrix, link->a, link->a, link->value);
            cholesky_add(matrix, link->b, link->b, link->value);
            cholesky_add(matrix, link->a, link->b, -link->value);
            vector[link->a] += link->value * ((double)link->a - (double)link->b);
            vector[link->b] += link->value * ((double)link->b - (double)link->a);
        }
        cholesky_factor(matrix);
        cholesky_solve(matrix, vector);
        for (size_t row = 0; row < size; row++)
            assert_near(vector[row], (double)row, 1e-7);
    }
    free(vector);
    free(links);
    cholesky_free(matrix);
}

static void solving_undoes_multiplying_however_sparse(void **unused) {
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 200; i++) {
        const uint32_t size = 2 + rng_below(&rng, 140);
        check_random_matrix(&rng, size, rng_below(&rng, size * (i % 4 ? 3 : 30)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solving_undoes_multiplying_however_sparse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
