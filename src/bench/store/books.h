/* Opening books. Each is stored once, by its hash, for as long as any run has it. Of one that
 * is left in its file, only the path and the number of lines are. */
#pragma once

#include "bench/store/sql.h"

/* Within a transaction. */
bool books_save(Store *store, const Book *book, Error *error);

/* `*book` is a share to be released, or NULL if the book is missing or has been altered. Runs that
 * are loaded one after another share one copy. */
bool books_load(Store *store, uint64_t hash, Book **book, Error *error);
void books_forget(Store *store);

/* Within a transaction. If the run has its book's text in its spec, as in version 1, moves it. */
bool books_take_from_spec(Store *store, int64_t run, Error *error);
