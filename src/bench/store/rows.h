/* A column is declared once, in a ColumnTable. That gives its part of the CREATE, and with that its
 * migration (schema.h); how it is written and read; its JSON key; and its CSV heading. A new one
 * goes at the end of its table, allows NULL, and takes the next place. In a file that lacks it, it
 * reads as NULL. */
#pragma once

#include "base/json.h"
#include "bench/run/run.h"
#include "bench/store/store.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

enum { COLUMNS_MAX = 96, UNEXPORTED = 0, JSON_ONLY = -1 };

/* What a column's member is, and what NULL reads as. */
typedef enum {
    MEMBER_NONE,    /* the value comes from `get`, or from whoever makes the row */
    MEMBER_INTEGER, /* of any width; 0 */
    MEMBER_CHOICE,  /* an index into `names`; that of NULL there, or else 0 */
    MEMBER_HASH,    /* a uint64_t; 0 */
    MEMBER_REAL,    /* a double or a float; NAN */
    MEMBER_STRING,  /* a char * that its struct owns; NULL */
    MEMBER_BUFFER,  /* an array of char; "" */
    MEMBER_BLOB,    /* an integer: how many bytes the game has in its block for this column; 0 */
} MemberKind;

typedef struct {
    const char *name;
    const char *type; /* in SQL; NULL for what is exported but not stored */
    int place;        /* in CSV, from 1; or UNEXPORTED or JSON_ONLY */
    MemberKind kind;
    size_t offset, size;
    const char *const *names;
    size_t name_count;
    size_t text; /* of a blob: the offset of the Text in a StoredGame that it is read into */
    /* In the place of the member. They are given the whole struct. */
    json_t *(*get)(const void *from);
    void (*set)(void *to, const json_t *value);
    bool optional; /* NULL where the member is as NULL would read */
    bool blank;    /* but exported as "" */
    bool document; /* stored as JSON text */
    bool planned;  /* never changes once it is stored */
    bool copy;     /* of what another column holds, and so not read back */
} Column;

#define COLUMN_MEMBER(Struct, how, member)                                                         \
    .kind = MEMBER_##how, .offset = offsetof(Struct, member), .size = sizeof(((Struct *)0)->member)
#define COLUMN_NAMES(array) .names = (array), .name_count = COUNT_OF(array)

typedef struct {
    const char *start, *end; /* of its CREATE, around the columns */
    const Column *columns;
    size_t count;
} ColumnTable;

/* The member of any kind that is an integer. Inline, as are the next, for the rows of `games`. */
static inline int64_t column_integer(const Column *column, const void *from) {
    const char *member = (const char *)from + column->offset;
    union {
        int8_t byte;
        int16_t half;
        int32_t word;
        int64_t whole;
    } as = {0};
    const size_t size = column->size;
    memcpy(&as, member, size < sizeof as ? size : sizeof as);
    return size == 1 ? as.byte : size == 2 ? as.half : size == 4 ? as.word : as.whole;
}

static inline double column_real(const Column *column, const void *from) {
    const void *member = (const char *)from + column->offset;
    return column->size == sizeof(float) ? *(const float *)member : *(const double *)member;
}

/* Whether it is optional, and `from` has nothing for it. */
static inline bool column_is_empty(const Column *column, const void *from) {
    const void *member = (const char *)from + column->offset;
    return column->optional &&
           (column->kind == MEMBER_REAL     ? isnan(column_real(column, from))
            : column->kind == MEMBER_BUFFER ? !*(const char *)member
            : column->kind == MEMBER_CHOICE ? !column->names[column_integer(column, from)]
                                            : !column_integer(column, from));
}

void column_set(const Column *column, void *to, const json_t *value);

/* Adds the stored columns to `row`, and returns it. Those that column_get does not know are copied
 * from `known`. */
json_t *columns_write(const ColumnTable *table, const void *from, const json_t *known, json_t *row);

/* Returns false if a document is not JSON. */
bool columns_read(const ColumnTable *table, const json_t *row, void *to);

/* Adds the exported columns that column_get knows. All are null if `from` is NULL. */
void columns_export(const ColumnTable *table, const void *from, json_t *json);

/* Puts each name that has a place into that place. */
void columns_head(const ColumnTable *table, const char *headings[COLUMNS_MAX]);

/* ---- Runs ----
 * A Run as a row of the `runs` table, and back. */

extern const ColumnTable runs_table;

json_t *run_row_whole(const Run *run);

/* Only the columns that change as it is played. */
json_t *run_row_progress(const Run *run);

/* NULL if the row makes no sense. The book that its column `book` names is left to the caller. */
Run *run_row_read(const json_t *row);

/* run_summary_json, with the exported columns, the origin and the command that repeats the run. */
json_t *run_row_export(const Run *run);

/* ---- Games ----
 * The rows of a run's games and forfeits. */

/* The members are a block's game's, and a Violation's. The two share their places in CSV. */
extern const ColumnTable games_table, forfeits_table;

/* Within the caller's transaction. */
bool games_insert(Store *store, const Run *run, const Batch *batch, Error *error);
