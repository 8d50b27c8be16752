/* The tables and views, and the marks that make a file an arena database. */
#pragma once

#include "bench/store/sql.h"

enum { SCHEMA_VERSION = 3 };

/* Within a transaction, gives the database every table, column, index, view and trigger that it
 * lacks, and the marks. Nothing is taken away. So a new column needs only its declaration, which
 * must allow NULL or give a default. */
bool schema_complete(Store *store, Error *error);

/* These two also work within a transaction. The first completes the schema, and mends the rows if
 * the file's version is older. */
bool schema_upgrade(Store *store, Error *error);

/* Mends the rows that came to `store` from `source`, if that is of an older version. */
bool schema_mend_merged(Store *store, Store *source, Error *error);
