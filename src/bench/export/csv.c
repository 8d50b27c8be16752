#include "bench/export/csv.h"

#include <string.h>

/* Always quoted, since a spreadsheet may split on ';' as well as on ','. Of the control characters
 * only the line break is kept. */
static void write_text(FILE *out, const char *text) {
    const char first = text[strspn(text, " \t\r\n")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", out);
    for (const char *at = text; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        if (byte == '"')
            fputs("\"\"", out);
        else if ((byte < ' ' && byte != '\n') || byte == 0x7F)
            fprintf(out, "\\x%02x", byte);
        else
            fputc(byte, out);
    }
    fputc('"', out);
}

void csv_write_heading(FILE *out, const char *const *columns) {
    for (const char *const *column = columns; *column; column++)
        fprintf(out, "%s%s", *column, column[1] ? "," : "\r\n");
}

void csv_write_row(FILE *out, const char *const *columns, const json_t *row) {
    for (const char *const *column = columns; *column; column++) {
        const json_t *value = json_object_get(row, *column);
        if (json_is_string(value))
            write_text(out, json_string_value(value));
        else if (json_is_integer(value))
            fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        else if (json_is_real(value))
            fprintf(out, "%.15g", json_real_value(value));
        else if (json_is_boolean(value))
            fputs(json_is_true(value) ? "true" : "false", out);
        fputs(column[1] ? "," : "\r\n", out);
    }
}
