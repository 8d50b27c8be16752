/* Bringing what an older arena wrote up to this version. Both work within a transaction. */
#pragma once

#include "bench/store/sql.h"

/* Completes the schema, and mends the rows if the file's version is older. */
bool upgrade_database(Store *store, Error *error);

/* Mends the rows that came to `store` from `source`, if that is of an older version. */
bool upgrade_merged_rows(Store *store, Store *source, Error *error);
