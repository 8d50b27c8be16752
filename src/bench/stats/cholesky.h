/* Linear equations whose matrix is symmetric, positive definite and mostly zeros.
 *
 * The matrix is factored as L times its transpose. Rows with the fewest entries are eliminated
 * first, which keeps L sparse too: a thousand versions that each met three opponents cost about a
 * thousand times what one does. */
#pragma once

#include "base/memory.h"

typedef struct Cholesky Cholesky;

/* A matrix of `size` rows, of which only the diagonal may be other than 0. */
NEVER_NULL Cholesky *cholesky_new(size_t size);
void cholesky_free(Cholesky *matrix); /* accepts NULL */

/* Lets the entries (a, b) and (b, a) be so as well. After the last, call cholesky_plan once. */
void cholesky_allow(Cholesky *matrix, size_t a, size_t b);
void cholesky_plan(Cholesky *matrix);

/* Then, any number of times: clear, add to entries, factor, and solve. */
void cholesky_clear(Cholesky *matrix);
void cholesky_add(Cholesky *matrix, size_t a, size_t b, double value);
void cholesky_factor(Cholesky *matrix);

/* Multiplies `vector` by the inverse of the matrix. */
void cholesky_solve(const Cholesky *matrix, double *vector);
