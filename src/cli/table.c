#include "cli/table.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void table_cell(Table *table, const char *format, ...) {
    char *raw = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&raw, format, arguments);
    va_end(arguments);
    Text cell = {0};
    if (length >= 0) {
        utf8_add_printable(&cell, raw);
        free(raw);
    }
    table->cells = memory_reserve(table->cells, &table->capacity, table->count + 1, sizeof(char *));
    table->cells[table->count++] = text_take(&cell);
}

void table_heading(Table *table, const char *titles) {
    for (size_t length = 0;; titles += length + 1) {
        length = strcspn(titles, "|");
        table_cell(table, "%.*s", (int)length, titles);
        if (!titles[length])
            return;
    }
}

static void print_row(const Table *table, size_t first, const size_t *widths) {
    Text line = {0};
    text_add(&line, table->indent);
    for (size_t column = 0; table->alignment[column] && first + column < table->count; column++) {
        const char *cell = table->cells[first + column];
        const size_t padding = widths[column] - utf8_width(cell);
        const bool right = table->alignment[column] == 'r';
        text_repeat(&line, " ", right ? padding : 0);
        text_add(&line, cell);
        text_repeat(&line, " ", (right ? 0 : padding) + 2);
    }
    while (line.length > 0 && line.bytes[line.length - 1] == ' ')
        line.bytes[--line.length] = '\0';
    puts(text_string(&line));
    text_free(&line);
}

void table_print(Table *table) {
    const size_t columns = strlen(table->alignment);
    size_t *widths = memory_new(columns, sizeof *widths);
    for (size_t i = 0; i < table->count; i++)
        if (utf8_width(table->cells[i]) > widths[i % columns])
            widths[i % columns] = utf8_width(table->cells[i]);
    for (size_t first = 0; first < table->count; first += columns)
        print_row(table, first, widths);
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
    free(widths);
    *table = table_new(table->alignment, table->indent);
}
