#include "base/json.h"

#include "base/number.h"
#include "base/utf8.h"

#include <math.h>

json_t *json_from_text(const char *string) {
    AUTO_FREE char *valid = string ? utf8_mend(string) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *json_from_real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_from_hash(uint64_t hash) {
    return json_string(number_hex(hash).text);
}

json_t *json_from_counts(const uint64_t *counts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_from_count(counts[i]));
    return array;
}

double json_to_real(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

uint64_t json_to_hash(const json_t *value) {
    return json_is_string(value) ? strtoull(json_string_value(value), NULL, 16) : 0;
}

void json_to_counts(const json_t *array, uint64_t *counts, size_t count) {
    for (size_t i = 0; i < count; i++)
        counts[i] = (uint64_t)json_integer_value(json_array_get(array, i));
}

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double json_real_at(const json_t *object, const char *key) {
    return json_to_real(json_object_get(object, key));
}

uint64_t json_count_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

uint64_t json_hash_at(const json_t *object, const char *key) {
    return json_to_hash(json_object_get(object, key));
}

bool json_flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key)) || json_count_at(object, key) == 1;
}

void json_fit_at(const json_t *object, const char *key, char *buffer, size_t size) {
    const char *text = json_text_at(object, key);
    str_fit(buffer, size, text ? text : "");
}

size_t json_choice_at(const json_t *object, const char *key, const char *const *names,
                      size_t count) {
    for (size_t i = 0; i < count; i++)
        if (str_equal(json_text_at(object, key), names[i]))
            return i;
    return 0;
}

char *json_to_line(json_t *value) {
    char *line = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    return line ? line : str_format("null");
}
