/* Rows under a list of columns, to be written as text, Markdown, HTML, CSV or JSON. Each writer
 * escapes the cells, so they may hold users' text.
 *
 *     AUTO(Table) table = table_new("player|>games");
 *     table_cells(&table, name, number_count(games).text);
 *     table_print(&table, "  ");
 */
#pragma once

#include "base/json.h"
#include "base/str.h"
#include "base/vector.h"

#include <stdio.h>

typedef enum {
    TABLE_WORDS,
    TABLE_NUMBER,   /* its title begins with '>' */
    TABLE_ESTIMATE, /* with '~': a number, and perhaps its interval in brackets */
} TableKind;

typedef struct {
    char *title;
    TableKind kind;
} TableColumn;

typedef struct {
    char *text;        /* printable */
    char *markup;      /* or NULL: what Markdown or HTML shows in place of that */
    const char *style; /* or NULL: its class in HTML, in place of its column's */
    json_t *value;     /* for CSV and JSON */
} TableCell;

typedef struct {
    VECTOR(TableColumn) columns;
    VECTOR(TableCell) cells; /* row by row */
    bool has_begun;          /* as CSV */
} Table;

/* `titles` are separated by '|'. A table whose titles are all empty has no heading. */
Table table_new(const char *titles);
void table_add_columns(Table *table, const char *titles);
void table_add_column(Table *table, TableKind kind, const char *title);
void table_free(Table *table);
CLEANUP_VALUE(Table, table_free);

/* ---- For people ---- */

/* The cell's address lasts until the next is added. */
PRINTF_LIKE(2) TableCell *table_cell(Table *table, const char *format, ...);

/* Adds a cell for each of the strings. */
#define table_cells(table, ...) table_add_cells(table, (const char *const[]){__VA_ARGS__, NULL})
void table_add_cells(Table *table, const char *const *texts);

/* The cell in this column of the last row, which must be whole. */
TableCell *table_last_row(Table *table, size_t column);

/* Gives a cell its `style`, and its `markup`, which is taken over. */
void table_mark_up(TableCell *cell, const char *style, Text *markup);

/* Each writer takes the rows out, and leaves the columns. This one writes aligned text to stdout,
 * and nothing if there are no rows. */
void table_print(Table *table, const char *indent);
void table_write_markdown(Table *table, Text *markdown);
void table_write_html(Table *table, Text *html);

/* Adds an estimate as such a table shows it, with its interval in small print. */
void table_write_estimate(const char *estimate, Text *html);

/* ---- For programs ---- */

/* Adds a row of the object's members that the titles name. One that is missing is null. */
void table_add_object(Table *table, const json_t *object);

/* RFC 4180, with the heading before the first rows, so that a long table can go out in parts. Text
 * that a spreadsheet would run as a formula gets an apostrophe before it. */
void table_write_csv(Table *table, FILE *out);
void csv_add_text(const char *string, Text *csv); /* one such cell */

/* An array with an object for each row. */
json_t *table_to_json(Table *table);
