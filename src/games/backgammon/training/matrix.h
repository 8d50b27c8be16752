/* The learner's arithmetic. The order of every sum is fixed, so the versions for all CPUs
 * give the same bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stored in panels, each a few columns of every row, so that one panel stays in the cache while
 * it is used. The width is a multiple of 8, and the numbers start on a vector. */
typedef struct {
    float *numbers;
    size_t rows, width;
} Matrix;

static inline size_t matrix_panel(const Matrix *matrix) {
    return matrix->width % 64 == 0 ? 64 : matrix->width % 32 == 0 ? 32 : 8;
}

static inline float *matrix_at(const Matrix *matrix, size_t row, size_t column) {
    const size_t panel = matrix_panel(matrix);
    const size_t within = column & (panel - 1);
    return matrix->numbers + (column - within) * matrix->rows + row * panel + within;
}

static inline size_t matrix_count(const Matrix *matrix) {
    return matrix->rows * matrix->width;
}

/* Zeroed. Its numbers are to be given to free. */
Matrix matrix_new(size_t rows, size_t width);

typedef struct {
    uint32_t column;
    float value;
} Term;

/* A matrix as lists of what is not zero. */
typedef struct {
    size_t rows, room; /* for the terms of one row */
    uint32_t *counts;
    Term *terms;
} Sparse;

/* Its terms are to be given to free. */
Sparse sparse_new(size_t rows, size_t room);

static inline Term *sparse_row(const Sparse *sparse, size_t row) {
    return sparse->terms + row * sparse->room;
}

/* `flipped` has a row for each column of `sparse`. */
void sparse_transpose(const Sparse *sparse, Sparse *flipped);

typedef struct {
    /* sums += left * right */
    void (*add_product)(const Sparse *left, const Matrix *right, Matrix *sums);

    /* For each term (i, j) of `wanted`, adds the dot product of row i of `left` and row j of
     * `right` to column i - 1 of row j of `sums`. Row 0 is passed over. */
    void (*add_dots)(const Sparse *wanted, const Matrix *left, const Matrix *right, Matrix *sums);

    /* Cholesky's method. `square` holds the upper triangle of a positive definite matrix, row by
     * row, and becomes its factor in the form that `solve` takes. */
    void (*factorise)(float *square, size_t size);

    /* Divides `matrix` from the left by the lower factor, or by its transpose. */
    void (*solve)(const float *factor, bool transposed, Matrix *matrix);
} Algebra;

const Algebra *algebra_best(void);
