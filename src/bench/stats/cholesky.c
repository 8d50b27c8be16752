#include "bench/stats/cholesky.h"

#include "base/bits.h"

#include <math.h>
#include <string.h>

/* A column of L. */
typedef struct {
    size_t row; /* the one that it eliminates */
    double diagonal;
    size_t count; /* of the entries below that */
    size_t *rows; /* in the order of elimination */
    double *values;
} Column;

struct Cholesky {
    size_t size;
    Column *columns; /* in the order of elimination */
    size_t *places;  /* each row's, in that order */
    uint64_t *links; /* until planned: for each row, the set of those it shares an entry with */
    size_t words;    /* in such a set */
};

Cholesky *cholesky_new(size_t size) {
    const size_t words = size / 64 + 1;
    Cholesky *matrix = memory_new(1, sizeof *matrix);
    *matrix = (Cholesky){size, memory_new(size, sizeof(Column)), memory_new(size, sizeof(size_t)),
                         memory_new(size * words, sizeof(uint64_t)), words};
    return matrix;
}

void cholesky_free(Cholesky *matrix) {
    if (!matrix)
        return;
    for (size_t i = 0; i < matrix->size; i++) {
        free(matrix->columns[i].rows);
        free(matrix->columns[i].values);
    }
    free(matrix->columns);
    free(matrix->places);
    free(matrix->links);
    free(matrix);
}

/* ---- Where the entries are ---- */

static uint64_t *links_of(const Cholesky *matrix, size_t row) {
    return matrix->links + row * matrix->words;
}

static uint64_t bit_of(size_t row) {
    return UINT64_C(1) << row % 64;
}

static size_t count_links(const Cholesky *matrix, size_t row) {
    size_t count = 0;
    for (size_t word = 0; word < matrix->words; word++)
        count += bits_count(links_of(matrix, row)[word]);
    return count;
}

void cholesky_allow(Cholesky *matrix, size_t a, size_t b) {
    links_of(matrix, a)[b / 64] |= bit_of(b);
    links_of(matrix, b)[a / 64] |= bit_of(a);
}

/* To eliminate a row is to link all of its neighbours with one another. */
static Column eliminate(const Cholesky *matrix, size_t row, size_t *counts) {
    const uint64_t *links = links_of(matrix, row);
    Column column = {.row = row,
                     .rows = memory_new(counts[row] + 1, sizeof(size_t)),
                     .values = memory_new(counts[row] + 1, sizeof(double))};
    for (size_t word = 0; word < matrix->words; word++)
        for (uint64_t rest = links[word]; rest; rest &= rest - 1)
            column.rows[column.count++] = 64 * word + bits_lowest(rest);
    for (size_t i = 0; i < column.count; i++) {
        const size_t neighbour = column.rows[i];
        uint64_t *theirs = links_of(matrix, neighbour);
        for (size_t word = 0; word < matrix->words; word++)
            theirs[word] |= links[word];
        theirs[row / 64] &= ~bit_of(row);
        theirs[neighbour / 64] &= ~bit_of(neighbour);
        counts[neighbour] = count_links(matrix, neighbour);
    }
    return column;
}

static int earliest_first(const void *left, const void *right, void *context) {
    const size_t *places = context;
    const size_t a = places[*(const size_t *)left];
    const size_t b = places[*(const size_t *)right];
    return (a > b) - (a < b);
}

void cholesky_plan(Cholesky *matrix) {
    AUTO_FREE size_t *counts = memory_new(matrix->size, sizeof *counts);
    for (size_t row = 0; row < matrix->size; row++)
        counts[row] = count_links(matrix, row);
    for (size_t place = 0; place < matrix->size; place++) {
        size_t fewest = 0;
        for (size_t row = 1; row < matrix->size; row++)
            fewest = counts[row] < counts[fewest] ? row : fewest;
        matrix->columns[place] = eliminate(matrix, fewest, counts);
        matrix->places[fewest] = place;
        counts[fewest] = SIZE_MAX;
    }
    for (Column *column = matrix->columns; column < matrix->columns + matrix->size; column++)
        qsort_r(column->rows, column->count, sizeof(size_t), earliest_first, matrix->places);
    free(matrix->links);
    matrix->links = NULL;
}

/* ---- Their values ---- */

void cholesky_clear(Cholesky *matrix) {
    for (Column *column = matrix->columns; column < matrix->columns + matrix->size; column++) {
        column->diagonal = 0;
        memset(column->values, 0, column->count * sizeof(double));
    }
}

static Column *column_of(const Cholesky *matrix, size_t row) {
    return &matrix->columns[matrix->places[row]];
}

void cholesky_add(Cholesky *matrix, size_t a, size_t b, double value) {
    const size_t first = matrix->places[a] < matrix->places[b] ? a : b;
    const size_t other = first == a ? b : a;
    Column *column = column_of(matrix, first);
    if (a == b)
        column->diagonal += value;
    for (size_t i = 0; a != b && i < column->count; i++)
        if (column->rows[i] == other)
            column->values[i] += value;
}

/* Takes `column` out of the later one that its entry `index` is in the row of. That has all the
 * rows of the entries below, in the same order. */
static void subtract_column(const Cholesky *matrix, const Column *column, size_t index) {
    Column *later = column_of(matrix, column->rows[index]);
    const double factor = column->values[index];
    later->diagonal -= factor * factor;
    for (size_t from = index + 1, to = 0; from < column->count; to++)
        if (later->rows[to] == column->rows[from])
            later->values[to] -= factor * column->values[from++];
}

void cholesky_factor(Cholesky *matrix) {
    for (Column *column = matrix->columns; column < matrix->columns + matrix->size; column++) {
        column->diagonal = sqrt(fmax(column->diagonal, 1e-12)); /* rounding may leave it below 0 */
        for (size_t i = 0; i < column->count; i++)
            column->values[i] /= column->diagonal;
        for (size_t i = 0; i < column->count; i++)
            subtract_column(matrix, column, i);
    }
}

void cholesky_solve(const Cholesky *matrix, double *vector) {
    for (const Column *column = matrix->columns; column < matrix->columns + matrix->size;
         column++) {
        if (vector[column->row] == 0)
            continue;
        const double value = vector[column->row] /= column->diagonal;
        for (size_t i = 0; i < column->count; i++)
            vector[column->rows[i]] -= column->values[i] * value;
    }
    for (size_t place = matrix->size; place-- > 0;) {
        const Column *column = &matrix->columns[place];
        double rest = vector[column->row];
        for (size_t i = 0; i < column->count; i++)
            rest -= column->values[i] * vector[column->rows[i]];
        vector[column->row] = rest / column->diagonal;
    }
}
