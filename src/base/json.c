#include "base/json.h"

#include "base/number.h"
#include "base/str.h"
#include "base/utf8.h"

#include <math.h>

json_t *json_from_text(const char *string) {
    if (!string)
        return json_null();
    Text valid = {0};
    utf8_add_valid(&valid, string);
    json_t *value = json_string(text_string(&valid));
    text_free(&valid);
    return value;
}

json_t *json_from_real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_from_hash(uint64_t hash) {
    return json_string(number_hex(hash).text);
}

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double json_real_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

uint64_t json_count_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

uint64_t json_hash_at(const json_t *object, const char *key) {
    const char *digits = json_text_at(object, key);
    return digits ? strtoull(digits, NULL, 16) : 0;
}

char *json_to_line(json_t *value) {
    char *line = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    return line ? line : str_format("null");
}
