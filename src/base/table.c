#include "base/table.h"

#include "base/utf8.h"

void table_add_column(Table *table, TableKind kind, const char *title) {
    Text printable = {0};
    utf8_add_printable(&printable, title);
    vector_add(&table->columns, (TableColumn){text_take(&printable), kind});
}

void table_add_columns(Table *table, const char *titles) {
    AUTO_FREE char *copy = str_copy(titles);
    for (char *rest = copy; rest;) {
        const char *title = strsep(&rest, "|");
        const TableKind kind = *title == '>'   ? TABLE_NUMBER
                               : *title == '~' ? TABLE_ESTIMATE
                                               : TABLE_WORDS;
        table_add_column(table, kind, title + (kind != TABLE_WORDS));
    }
}

Table table_new(const char *titles) {
    Table table = {0};
    table_add_columns(&table, titles);
    return table;
}

static void drop_rows(Table *table) {
    vector_for (cell, &table->cells) {
        free(cell->text);
        free(cell->markup);
        json_decref(cell->value);
    }
    table->cells.count = 0;
}

void table_free(Table *table) {
    drop_rows(table);
    vector_for (column, &table->columns)
        free(column->title);
    vector_free(&table->columns);
    vector_free(&table->cells);
}

TableCell *table_cell(Table *table, const char *format, ...) {
    AUTO(Text) raw = {0};
    PASS_FORMAT(format, text_format_list, &raw);
    Text printable = {0};
    utf8_add_printable(&printable, text_string(&raw));
    return vector_add(&table->cells, (TableCell){.text = text_take(&printable)});
}

void table_add_cells(Table *table, const char *const *texts) {
    for (; *texts; texts++)
        table_cell(table, "%s", *texts);
}

TableCell *table_last_row(Table *table, size_t column) {
    return &table->cells.items[table->cells.count - table->columns.count + column];
}

void table_mark_up(TableCell *cell, const char *style, Text *markup) {
    cell->style = style;
    cell->markup = text_take(markup);
}

static size_t column_of(const Table *table, const TableCell *cell) {
    const size_t columns = table->columns.count;
    return columns > 0 ? (size_t)(cell - table->cells.items) % columns : 0;
}

static bool ends_row(const Table *table, size_t column) {
    return column + 1 == table->columns.count;
}

static bool has_heading(const Table *table) {
    vector_for (column, &table->columns)
        if (*column->title)
            return true;
    return false;
}

/* ---- Text ---- */

void table_print(Table *table, const char *indent) {
    const size_t columns = table->columns.count;
    if (columns == 0 || table->cells.count == 0)
        return;
    AUTO_VECTOR VECTOR(const char *) texts = {0};
    for (size_t i = 0; i < columns && has_heading(table); i++)
        vector_add(&texts, table->columns.items[i].title);
    vector_for (cell, &table->cells)
        vector_add(&texts, cell->text);
    AUTO_FREE size_t *widths = memory_new(columns, sizeof *widths);
    for (size_t i = 0; i < texts.count; i++)
        if (utf8_width(texts.items[i]) > widths[i % columns])
            widths[i % columns] = utf8_width(texts.items[i]);
    AUTO(Text) line = {0};
    for (size_t i = 0; i < texts.count; i++) {
        const int padding = (int)(widths[i % columns] - utf8_width(texts.items[i]));
        const int before = table->columns.items[i % columns].kind == TABLE_NUMBER ? padding : 0;
        text_format(&line, "%s%*s%s%*s", i % columns ? "  " : indent, before, "", texts.items[i],
                    padding - before, "");
        if (!ends_row(table, i % columns))
            continue;
        while (line.length > 0 && line.bytes[line.length - 1] == ' ')
            text_truncate(&line, line.length - 1);
        puts(line.bytes);
        text_clear(&line);
    }
    drop_rows(table);
}

/* ---- Markdown and HTML ---- */

void table_write_markdown(Table *table, Text *markdown) {
    vector_for (column, &table->columns) {
        text_add(markdown, "| ");
        markdown_add_text(markdown, column->title);
        text_add_char(markdown, ' ');
    }
    text_add(markdown, "|\n");
    vector_for (column, &table->columns)
        text_add(markdown, column->kind == TABLE_NUMBER ? "|--:" : "|---");
    text_add(markdown, "|\n");
    vector_for (cell, &table->cells) {
        text_add(markdown, "| ");
        if (cell->markup)
            text_add(markdown, cell->markup);
        else
            markdown_add_text(markdown, cell->text);
        text_add(markdown, ends_row(table, column_of(table, cell)) ? " |\n" : " ");
    }
    drop_rows(table);
}

void table_write_estimate(const char *estimate, Text *html) {
    const char *interval = strstr(estimate, " (");
    AUTO_FREE char *value =
        str_format("%.*s", interval ? (int)(interval - estimate) : -1, estimate);
    xml_add_text(html, value);
    if (!interval)
        return;
    text_add(html, " <small>");
    xml_add_text(html, interval + 1);
    text_add(html, "</small>");
}

void table_write_html(Table *table, Text *html) {
    text_add(html, "<div class=scroll><table>");
    if (has_heading(table)) {
        text_add(html, "<thead><tr>");
        vector_for (column, &table->columns) {
            text_add(html, column->kind == TABLE_WORDS ? "<th>" : "<th class=n>");
            xml_add_text(html, column->title);
        }
    }
    text_add(html, "<tbody>");
    vector_for (cell, &table->cells) {
        const TableKind kind = table->columns.items[column_of(table, cell)].kind;
        const char *style = cell->style ? cell->style : kind == TABLE_WORDS ? "name" : "n";
        text_add(html, column_of(table, cell) == 0 ? "\n<tr>" : "");
        text_format(html, strchr(style, ' ') ? "<td class='%s'>" : "<td class=%s>", style);
        if (cell->markup)
            text_add(html, cell->markup);
        else if (kind == TABLE_ESTIMATE)
            table_write_estimate(cell->text, html);
        else
            xml_add_text(html, cell->text);
    }
    text_add(html, "\n</table></div>\n");
    drop_rows(table);
}

/* ---- CSV and JSON ---- */

void table_add_object(Table *table, const json_t *object) {
    vector_for (column, &table->columns)
        vector_add(&table->cells,
                   (TableCell){.value = json_incref(json_object_get(object, column->title))});
}

/* Always quoted, since a spreadsheet may split on ';' as well as on ','. Of the control characters
 * only the line break is kept. */
void csv_add_text(const char *string, Text *csv) {
    const char first = string[*string > ' ' ? 0 : strspn(string, " \t\r\n")];
    text_add(csv, first && strchr("=+-@", first) ? "\"'" : "\"");
    for (const char *at = string; *at; at++) {
        const size_t plain = str_plain_length(at);
        text_add_bytes(csv, at, plain);
        const unsigned char byte = (unsigned char)*(at += plain);
        if (byte == '\0')
            break;
        if ((byte < ' ' && byte != '\n') || byte == 0x7F)
            text_format(csv, "\\x%02x", byte);
        else
            text_add_bytes(csv, byte == '"' ? "\"\"" : at, 1 + (byte == '"'));
    }
    text_add_char(csv, '"');
}

void table_write_csv(Table *table, FILE *out) {
    for (size_t i = 0; !table->has_begun && i < table->columns.count; i++)
        fprintf(out, "%s%s", table->columns.items[i].title, ends_row(table, i) ? "\r\n" : ",");
    table->has_begun = true;
    vector_for (cell, &table->cells) {
        const json_t *value = cell->value;
        AUTO(Text) quoted = {0};
        if (json_is_string(value))
            csv_add_text(json_string_value(value), &quoted);
        if (quoted.bytes)
            fputs(quoted.bytes, out);
        else if (json_is_integer(value))
            fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        else if (json_is_real(value))
            fprintf(out, "%.15g", json_real_value(value));
        else if (json_is_boolean(value))
            fputs(json_is_true(value) ? "true" : "false", out);
        fputs(ends_row(table, column_of(table, cell)) ? "\r\n" : ",", out);
    }
    drop_rows(table);
}

json_t *table_to_json(Table *table) {
    json_t *rows = json_array();
    json_t *row = NULL;
    vector_for (cell, &table->cells) {
        const size_t column = column_of(table, cell);
        if (column == 0)
            json_array_append_new(rows, row = json_object());
        json_object_set(row, table->columns.items[column].title,
                        cell->value ? cell->value : json_null());
    }
    drop_rows(table);
    return rows;
}
