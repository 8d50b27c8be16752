/* Jansson, with the conversions that every user of it here needs. */
#pragma once

#include "base/memory.h"

#include <jansson.h>
#include <stdint.h>

/* A string even if `string` is not valid UTF-8; null for NULL. */
json_t *json_from_text(const char *string);

/* null for an infinity or NaN. */
json_t *json_from_real(double value);

/* 16 hex digits, because JSON numbers do not hold 64 bits. */
json_t *json_from_hash(uint64_t hash);

static inline json_t *json_from_count(uint64_t count) {
    return json_integer((json_int_t)count);
}

json_t *json_from_counts(const uint64_t *counts, size_t count);

/* Sets a member, taking over `value`. */
static inline void json_put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

/* Readers of values, and of an object's members. What is missing or mistyped reads as NULL, NAN,
 * 0 or "". */
double json_to_real(const json_t *value);
uint64_t json_to_hash(const json_t *value);
void json_to_counts(const json_t *array, uint64_t *counts, size_t count);
const char *json_text_at(const json_t *object, const char *key);
double json_real_at(const json_t *object, const char *key);
uint64_t json_count_at(const json_t *object, const char *key);
uint64_t json_hash_at(const json_t *object, const char *key);
bool json_flag_at(const json_t *object, const char *key); /* true, or SQLite's 1 */
void json_fit_at(const json_t *object, const char *key, char *buffer, size_t size);

/* The index of the member among `names`, where NULL stands for null. */
size_t json_choice_at(const json_t *object, const char *key, const char *const *names,
                      size_t count);

/* `value` on one line, to be freed. Takes over the reference. */
NEVER_NULL char *json_to_line(json_t *value);
