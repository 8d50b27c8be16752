#include "bench/store/column.h"

#include "base/str.h"

/* NULL for a column that has neither a member nor `get`. */
static json_t *column_get(const Column *column, const void *from) {
    const void *member = (const char *)from + column->offset;
    switch (column->get ? MEMBER_NONE : column->kind) {
    case MEMBER_INTEGER:
        return json_integer(column_integer(column, from));
    case MEMBER_CHOICE:
        return json_from_text(column->names[column_integer(column, from)]);
    case MEMBER_HASH:
        return json_from_hash(*(const uint64_t *)member);
    case MEMBER_REAL:
        return json_from_real(column_real(column, from));
    case MEMBER_STRING:
        return json_from_text(*(char *const *)member);
    case MEMBER_BUFFER:
        return json_from_text(member);
    default:
        return column->get ? column->get(from) : NULL;
    }
}

void column_set(const Column *column, void *to, const json_t *value) {
    void *member = (char *)to + column->offset;
    const char *text = json_string_value(value);
    int64_t integer = text ? (int64_t)json_to_hash(value) : json_integer_value(value);
    if (column->kind == MEMBER_CHOICE) {
        integer = (int64_t)column->name_count - 1;
        while (integer > 0 && !str_equal(text, column->names[integer]))
            integer--;
    }
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an integer's low bytes come first");
    if (column->set)
        column->set(to, value);
    else if (column->kind == MEMBER_REAL && column->size == sizeof(float))
        *(float *)member = (float)json_to_real(value);
    else if (column->kind == MEMBER_REAL)
        *(double *)member = json_to_real(value);
    else if (column->kind == MEMBER_STRING)
        str_replace(member, text);
    else if (column->kind == MEMBER_BUFFER)
        str_fit(member, column->size, text ? text : "");
    else
        memcpy(member, &integer, column->size);
}

json_t *columns_write(const ColumnTable *table, const void *from, const json_t *known,
                      json_t *row) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        if (!column->type)
            continue;
        json_t *value = column_is_empty(column, from) ? json_null() : column_get(column, from);
        value = value ? value : json_incref(json_object_get(known, column->name));
        json_put(row, column->name, value ? value : json_null());
    }
    return row;
}

bool columns_read(const ColumnTable *table, const json_t *row, void *to) {
    bool ok = true;
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        const json_t *value = json_object_get(row, column->name);
        json_t *document = column->document ? json_loads(json_string_value(value), 0, NULL) : NULL;
        ok = ok && (document || !column->document || !strstr(column->type, "NOT NULL"));
        if (!column->copy)
            column_set(column, to, column->document ? document : value);
        json_decref(document);
    }
    return ok;
}

void columns_export(const ColumnTable *table, const void *from, json_t *json) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        if (column->place == UNEXPORTED || (column->kind == MEMBER_NONE && !column->get))
            continue;
        const bool has_value = from && (column->blank || !column_is_empty(column, from));
        json_put(json, column->name, has_value ? column_get(column, from) : json_null());
    }
}

void columns_head(const ColumnTable *table, const char *headings[COLUMNS_MAX]) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++)
        if (column->place > 0)
            headings[column->place - 1] = column->name;
}
