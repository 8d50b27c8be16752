#include "engine/players/json/lenient.h"

#include "base/number.h"
#include "base/str.h"

#include <string.h>

json_t *lenient_member(const json_t *object, const char *key) {
    json_t *exact = json_object_get(object, key);
    if (exact || !json_is_object(object))
        return exact;
    json_t *members = NULL; /* Jansson's iterators want a mutable object, and change nothing */
    memcpy(&members, &object, sizeof(json_t *));
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at))
        if (str_same_name(json_object_iter_key(at), key))
            return json_object_iter_value(at);
    return NULL;
}

bool lenient_is_word(const json_t *value, const char *word) {
    const char *text = json_string_value(value);
    char copy[32];
    if (!text || strlen(text) >= sizeof copy)
        return false;
    str_fit(copy, sizeof copy, text);
    return str_same_name(str_trim(copy), word);
}

bool lenient_expected(const char *what, const json_t *value, Error *error) {
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    char shown[64];
    str_fit(shown, sizeof shown, text ? text : "");
    if (text)
        error_set(error, ERROR_INPUT, "expected %s, not %s%s", what, shown,
                  strlen(text) > strlen(shown) ? "..." : "");
    else
        error_set(error, ERROR_INPUT, "expected %s, but it is missing", what);
    free(text);
    return false;
}

bool lenient_is_integer(const json_t *value, int64_t low, int64_t high, int64_t *number) {
    const double real = json_number_value(value);
    if (!json_is_number(value) || real < (double)low || real > (double)high)
        return false;
    *number = (int64_t)real;
    return (double)*number == real;
}

bool lenient_read_setting(const json_t *config, const char *key, uint16_t low, uint16_t high,
                          uint16_t *setting, Error *error) {
    const json_t *value = lenient_member(config, key);
    const char *text = json_string_value(value);
    int64_t number = 0;
    const bool ok = text ? number_parse_integer(text, low, high, &number, error)
                         : lenient_is_integer(value, low, high, &number);
    *setting = (uint16_t)number;
    char what[80];
    snprintf(what, sizeof what, "\"%s\" to be from %u to %u", key, low, high);
    return ok || lenient_expected(what, value, error);
}
