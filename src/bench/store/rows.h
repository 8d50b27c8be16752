/* A column is declared once, in a ColumnTable. That gives its part of the CREATE, and with that its
 * migration (schema.h); how it is written and read; its JSON key; and its CSV heading. A new one
 * goes at the end of its table, allows NULL, and takes the next place. */
#pragma once

#include "bench/run/run.h"
#include "bench/store/store.h"

enum { COLUMNS_MAX = 96, UNEXPORTED = 0, JSON_ONLY = -1 };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables give the first four in order
typedef struct {
    const char *name;
    const char *type; /* in SQL; NULL for what is exported but not stored */
    int place;        /* in CSV, from 1; or UNEXPORTED or JSON_ONLY */
    Field field; /* if it is FIELD_OTHER with no `get`, whoever makes the row gives the value */
    size_t blob; /* if it is one: the offset of its Text in a StoredGame. The member is its size */
    bool blank;  /* an optional one is exported as "" */
    bool document; /* stored as JSON text */
    bool copy;     /* of what another column holds, and so not read back */
} Column;

typedef struct {
    const char *start, *end; /* of its CREATE, around the columns */
    const Column *columns;
    size_t count;
} ColumnTable;

/* Adds the stored columns to `row`, and returns it. Those that are no Field are copied
 * from `known`. */
json_t *columns_write(const ColumnTable *table, const void *from, const json_t *known, json_t *row);

/* Returns false if a document is not JSON. */
bool columns_read(const ColumnTable *table, const json_t *row, void *to);

/* Adds the exported columns that are Fields.  */
void columns_export(const ColumnTable *table, const void *from, json_t *json);

/* Puts each name that has a place into that place. */
void columns_head(const ColumnTable *table, const char *headings[COLUMNS_MAX]);

/* ---- Runs ----
 * A Run as a row of the `runs` table, and back. */

extern const ColumnTable runs_table;

json_t *run_row_write(const Run *run);

/* NULL if the row makes no sense. The book that its column `book` names is left to the caller. */
Run *run_row_read(const json_t *row);

/* ---- Games ----
 * The rows of a run's games and forfeits. */

/* The members are a block's game's, and a Violation's. The two share their places in CSV. */
extern const ColumnTable games_table, forfeits_table;

/* Within the caller's transaction. */
bool games_insert(Store *store, const Run *run, const Batch *batch, Error *error);
