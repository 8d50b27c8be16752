/* Aligned columns on stdout. Cells are added row by row; a heading is just the first row. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *alignment; /* 'l' or 'r' for each column */
    const char *indent;
    char **cells;
    size_t count, capacity;
} Table;

static inline Table table_new(const char *alignment, const char *indent) {
    return (Table){.alignment = alignment, .indent = indent};
}

PRINTF_LIKE(2) void table_cell(Table *table, const char *format, ...);

/* Adds a cell for each part of "run|game|score". */
void table_heading(Table *table, const char *titles);

/* Prints the table and frees it. */
void table_print(Table *table);
