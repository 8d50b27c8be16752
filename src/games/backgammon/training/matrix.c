#include "games/backgammon/training/matrix.h"

#include "base/cpu.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { LANES = 8, VECTORS_MAX = 8 };

typedef float Vector __attribute__((vector_size(LANES * sizeof(float))));
typedef float WideVector __attribute__((vector_size(2 * sizeof(Vector)), aligned(32), may_alias));

#ifdef __clang__
#define SHUFFLED(vector, ...) __builtin_shufflevector(vector, vector, __VA_ARGS__)
#else
typedef int32_t Lanes __attribute__((vector_size(sizeof(Vector))));
#define SHUFFLED(vector, ...) __builtin_shuffle(vector, (Lanes){__VA_ARGS__})
#endif

Matrix matrix_new(size_t rows, size_t width) {
    return (Matrix){memory_new_aligned(rows * width * sizeof(float)), rows, width};
}

Sparse sparse_new(size_t rows, size_t room) {
    room = (room + 7) / 8 * 8 | 8; /* an odd number of cache lines spreads rows over the cache */
    Term *terms = memory_new(rows * room + rows, sizeof(Term));
    return (Sparse){rows, room, (uint32_t *)(terms + rows * room), terms};
}

void sparse_transpose(const Sparse *sparse, Sparse *flipped) {
    const Sparse to = *flipped;
    memset(to.counts, 0, to.rows * sizeof *to.counts);
    for (uint32_t row = 0; row < sparse->rows; row++) {
        const Term *term = sparse_row(sparse, row);
        for (const Term *end = term + sparse->counts[row]; term < end; term++) {
            const Term was = *term;
            sparse_row(&to, was.column)[to.counts[was.column]++] = (Term){row, was.value};
        }
    }
}

/* Calls `work` for each panel of `matrix`, with the panel's first column and, as a constant, its
 * width in vectors. */
#define FOR_PANELS(matrix, work, ...)                                                              \
    for (size_t at = 0, panel = matrix_panel(matrix); at < (matrix)->width; at += panel)           \
    (panel == 64   ? work(at, 8, __VA_ARGS__)                                                      \
     : panel == 32 ? work(at, 4, __VA_ARGS__)                                                      \
                   : work(at, 1, __VA_ARGS__))

static ALWAYS_INLINE Vector *panel_at(const Matrix *matrix, size_t at) {
    return (Vector *)(matrix->numbers + at * matrix->rows);
}

/* A row of a panel, held in registers: whole Vectors, or with `wide` twice as long ones. */
typedef struct {
    Vector narrow[VECTORS_MAX];
    WideVector wide[VECTORS_MAX / 2];
} Tile;

/* Applies `statement` to each vector of `tile` and the same one of `row`. */
#define FOR_TILE(statement)                                                                        \
    if (wide && vectors > 1) {                                                                     \
        UNROLLED (size_t v = 0; v < vectors / 2; v++)                                              \
            statement(tile->wide[v], ((WideVector *)row)[v]);                                      \
    } else                                                                                         \
        UNROLLED (size_t v = 0; v < vectors; v++)                                                  \
        statement(tile->narrow[v], ((Vector *)row)[v])

#define LOAD(held, stored) ((held) = (stored))
#define ADD_SCALED(held, stored) ((held) += (stored)*factor)
#define STORE_SCALED(held, stored) ((stored) = (held)*factor)

static ALWAYS_INLINE void tile_load(Tile *tile, Vector *row, size_t vectors, bool wide) {
    FOR_TILE(LOAD);
}

static ALWAYS_INLINE void tile_add(Tile *tile, Vector *row, float factor, size_t vectors,
                                   bool wide) {
    FOR_TILE(ADD_SCALED);
}

static ALWAYS_INLINE void tile_store(Tile *tile, Vector *row, float factor, size_t vectors,
                                     bool wide) {
    FOR_TILE(STORE_SCALED);
}

static ALWAYS_INLINE void add_product(size_t at, size_t vectors, bool wide, const Sparse *left,
                                      const Matrix *right, Matrix *sums) {
    Vector *table = panel_at(right, at);
    Vector *out = panel_at(sums, at);
    for (size_t row = 0; row < left->rows; row++, out += vectors) {
        Tile tile;
        tile_load(&tile, out, vectors, wide);
        const Term *term = sparse_row(left, row);
        for (const Term *end = term + left->counts[row]; term < end; term++)
            tile_add(&tile, table + term->column * vectors, term->value, vectors, wide);
        tile_store(&tile, out, 1, vectors, wide);
    }
}

static ALWAYS_INLINE void add_dots(size_t at, size_t vectors, const Sparse *wanted,
                                   const Matrix *left, const Matrix *right, Matrix *sums) {
    const Vector *table = panel_at(right, at);
    const size_t stride = matrix_panel(sums);
    for (size_t row = 1; row < wanted->rows; row++) {
        Tile tile;
        tile_load(&tile, panel_at(left, at) + row * vectors, vectors, false);
        float *out = matrix_at(sums, 0, row - 1);
        const Term *term = sparse_row(wanted, row);
        for (const Term *end = term + wanted->counts[row]; term < end; term++) {
            const Vector *other = table + term->column * vectors;
            Vector sum = tile.narrow[0] * other[0];
            UNROLLED (size_t v = 1; v < vectors; v++)
                sum += tile.narrow[v] * other[v];
            sum += SHUFFLED(sum, 4, 5, 6, 7, 0, 1, 2, 3);
            sum += SHUFFLED(sum, 2, 3, 0, 1, 6, 7, 4, 5);
            out[term->column * stride] += sum[0] + sum[1];
        }
    }
}

/* The factor is left on both sides of the diagonal, negated, and the diagonal is inverted. */
static ALWAYS_INLINE void factorise(float *square, size_t size) {
    for (size_t i = 0; i < size; i++) {
        float *row = square + i * size;
        for (size_t k = 0; k < i; k++) {
            const float *above = square + k * size;
            const float factor = row[k] = above[i];
#pragma omp simd
            for (size_t j = i; j < size; j++)
                row[j] -= factor * above[j];
        }
        const float inverse = row[i] = 1 / sqrtf(row[i]);
        for (size_t j = i + 1; j < size; j++)
            row[j] *= -inverse;
    }
}

static ALWAYS_INLINE void solve(size_t at, size_t vectors, bool wide, const float *factor,
                                bool transposed, Matrix *matrix) {
    Vector *table = panel_at(matrix, at);
    const size_t size = matrix->rows;
    for (size_t done = 0; done < size; done++) {
        const size_t i = transposed ? size - 1 - done : done;
        const size_t first = transposed ? i + 1 : 0;
        const float *row = factor + i * size;
        Tile tile;
        tile_load(&tile, table + i * vectors, vectors, wide);
        for (size_t j = first; j < first + done; j++)
            tile_add(&tile, table + j * vectors, row[j], vectors, wide);
        tile_store(&tile, table + i * vectors, row[i], vectors, wide);
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute
#define ALGEBRA(name, target, wide)                                                                \
    target static void name##_product(const Sparse *left, const Matrix *right, Matrix *sums) {     \
        FOR_PANELS(right, add_product, wide, left, right, sums);                                   \
    }                                                                                              \
    target static void name##_dots(const Sparse *wanted, const Matrix *left, const Matrix *right,  \
                                   Matrix *sums) {                                                 \
        FOR_PANELS(left, add_dots, wanted, left, right, sums);                                     \
    }                                                                                              \
    target static void name##_factorise(float *square, size_t size) {                              \
        factorise(square, size);                                                                   \
    }                                                                                              \
    target static void name##_solve(const float *factor, bool transposed, Matrix *matrix) {        \
        FOR_PANELS(matrix, solve, wide, factor, transposed, matrix);                               \
    }                                                                                              \
    static const Algebra name = {name##_product, name##_dots, name##_factorise, name##_solve}
// NOLINTEND(bugprone-macro-parentheses)

ALGEBRA(plain, , false);
ALGEBRA(modern, CPU_MODERN, false);
ALGEBRA(wide, CPU_WIDE, true);

const Algebra *algebra_best(void) {
    return cpu_is_wide() ? &wide : cpu_is_modern() ? &modern : &plain;
}
