/* Every write is made as `transaction_begin(...) && transaction_end(store, the work, error)`.
 * Transactions nest, and the outermost commits or rolls back. */
#pragma once

#include "bench/store/sql.h"

/* The first also brings an older file up to date, so that happens only along with a write. */
bool transaction_begin(Store *store, Error *error);

/* Returns whether all is well, which takes `ok` and, in the outermost, the commit. */
bool transaction_end(Store *store, bool ok, Error *error);

/* A new id for a run, a suite or their like. None is given twice, even after a DELETE, so a number
 * in an old log or in another table never comes to mean something else. Within a transaction. */
bool transaction_take_id(Store *store, const char *table, int64_t *id, Error *error);

/* Each is a whole transaction, and takes over `row`. It gets a new id unless `id` is NULL. */
bool transaction_insert(Store *store, const char *table, json_t *row, int64_t *id, Error *error);
bool transaction_update(Store *store, const char *table, int64_t id, json_t *row, Error *error);
