#include "base/field.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an integer's low bytes come first");

bool field_is_zero(const Field *field, const void *owner) {
    const char *member = (const char *)owner + field->offset;
    const size_t size = field->size * (field->count ? field->count : 1);
    return str_count(member, size, '\0') == size;
}

static Field item_of(const Field *field, size_t index) {
    Field item = *field;
    item.offset += index * field->size;
    item.count = 0;
    return item;
}

json_t *field_get(const Field *field, const void *owner) {
    const void *member = (const char *)owner + field->offset;
    if (field->get)
        return field->get(member);
    if (field->count > 0) {
        json_t *array = json_array();
        for (size_t i = 0; i < field->count; i++) {
            const Field item = item_of(field, i);
            json_array_append_new(array, field_get(&item, owner));
        }
        return array;
    }
    const CountRange *range = member;
    switch (field->type) {
    case FIELD_STRING:
        return json_from_text(*(char *const *)member);
    case FIELD_BUFFER:
        return json_from_text(member);
    case FIELD_INTEGER:
    case FIELD_SIZE:
        return json_integer(field_integer(field, owner));
    case FIELD_RANGE:
        return range->least < range->most ? json_string(number_range(*range).text)
                                          : json_integer(range->most);
    case FIELD_HASH:
        return json_from_hash(*(const uint64_t *)member);
    case FIELD_SWITCH:
        return json_boolean(*(const bool *)member);
    case FIELD_CHOICE:
        return json_from_text(field->choices[field_integer(field, owner)]);
    case FIELD_REAL:
    case FIELD_SECONDS:
        return json_from_real(field_real(field, owner));
    default:
        return NULL;
    }
}

static int64_t integer_of(const Field *field, const json_t *value) {
    const char *text = json_string_value(value);
    if (field->type == FIELD_SWITCH) /* SQLite has no true */
        return json_is_true(value) || json_integer_value(value) == 1;
    if (field->type != FIELD_CHOICE)
        return text ? (int64_t)json_to_hash(value) : json_integer_value(value);
    int64_t choice = (int64_t)field->choice_count - 1;
    while (choice > 0 && !str_equal(text, field->choices[choice]))
        choice--;
    return choice;
}

void field_set(const Field *field, void *owner, const json_t *value) {
    void *member = (char *)owner + field->offset;
    const char *text = json_string_value(value);
    const bool is_real = field->type == FIELD_REAL || field->type == FIELD_SECONDS;
    const int64_t integer = integer_of(field, value);
    if (field->set) {
        field->set(member, value);
    } else if (field->count > 0) {
        for (size_t i = 0; i < field->count; i++) {
            const Field item = item_of(field, i);
            field_set(&item, owner, json_array_get(value, i));
        }
    } else if (is_real && field->size == sizeof(float)) {
        *(float *)member = (float)json_to_real(value);
    } else if (is_real) {
        *(double *)member = json_to_real(value);
    } else if (field->type == FIELD_STRING) {
        str_replace(member, text);
    } else if (field->type == FIELD_BUFFER) {
        str_fit(member, field->size, text ? text : "");
    } else if (field->type == FIELD_RANGE) {
        field_parse(field, owner, text ? text : number_exact((double)integer).text, &(Error){0});
    } else if (field->type != FIELD_OTHER) {
        memcpy(member, &integer, field->size);
    }
}

static bool parse_choice(const Field *field, const char *text, int64_t *choice, Error *error) {
    AUTO(Text) names = {0};
    for (*choice = 0; *choice < (int64_t)field->choice_count; ++*choice) {
        const char *name = field->choices[*choice];
        if (name && str_same_name(text, name))
            return true;
        if (name)
            text_format(&names, " %s %s", names.length ? "nor" : "neither", name);
    }
    return FAIL_INPUT(error, "\"%.60s\" is%s", text, text_string(&names));
}

bool field_parse(const Field *field, void *owner, const char *text, Error *error) {
    void *member = (char *)owner + field->offset;
    const double low = field->low;
    const double high = field->high;
    int64_t integer = 0;
    bool parsed = false;
    switch (field->type) {
    case FIELD_STRING:
        if (high > 0 && (double)strlen(text) > high)
            return FAIL_INPUT(error, "it is over %.0f bytes", high);
        str_replace(member, text);
        return true;
    case FIELD_RANGE:
        return number_parse_range(text, (int)high, member, error);
    case FIELD_SWITCH:
        return number_parse_switch(*text ? text : "on", member, error);
    case FIELD_REAL:
        return number_parse_real(text, low, high, member, error);
    case FIELD_SECONDS:
        return number_parse_seconds(text, low, high, member, error);
    case FIELD_HASH:
        integer = (int64_t)strtoull(text, NULL, 16);
        parsed = str_same_name(text, number_hex((uint64_t)integer).text) ||
                 FAIL_INPUT(error, "it must be 16 hex digits");
        break;
    case FIELD_CHOICE:
        parsed = parse_choice(field, text, &integer, error);
        break;
    case FIELD_SIZE:
        parsed = number_parse_size(text, (uint64_t)low, (uint64_t)high, &integer, error);
        break;
    default:
        parsed = number_parse_integer(text, (int64_t)low, (int64_t)high, &integer, error);
    }
    if (parsed)
        memcpy(member, &integer, field->size);
    return parsed;
}

json_t *fields_write(const JsonField *fields, const void *owner, json_t *object) {
    for (const JsonField *each = fields; each->key; each++)
        if (!each->field.optional || !field_is_zero(&each->field, owner))
            json_put(object, each->key, field_get(&each->field, owner));
    return object;
}

void fields_read(const JsonField *fields, void *owner, const json_t *object) {
    for (const JsonField *each = fields; each->key; each++)
        if (json_object_get(object, each->key))
            field_set(&each->field, owner, json_object_get(object, each->key));
}
