/* The tables and views, and the marks that make a file an arena database. */
#pragma once

#include "bench/store/sql.h"

enum {
    SCHEMA_APPLICATION_ID = 0x41524E41, /* "ARNA" */
    SCHEMA_VERSION = 1,
};

/* Fills an empty database, within a transaction. */
bool schema_create(Store *store, Error *error);
