/* Every write is made as `transaction_begin(...) && transaction_end(store, the work, error)`.
 * Transactions nest, and the outermost commits or rolls back. */
#pragma once

#include "bench/store/sql.h"

/* The first also brings an older file up to date, so that happens only along with a write. */
bool transaction_begin(Store *store, Error *error);

/* Returns whether all is well, which takes `ok` and, in the outermost, the commit. */
bool transaction_end(Store *store, bool ok, Error *error);
