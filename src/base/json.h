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

/* Readers of an object's members. A missing or mistyped one reads as NULL, NAN or 0. */
const char *json_text_at(const json_t *object, const char *key);
double json_real_at(const json_t *object, const char *key);
uint64_t json_count_at(const json_t *object, const char *key);
uint64_t json_hash_at(const json_t *object, const char *key);

/* `value` on one line, to be freed. Takes over the reference. */
NEVER_NULL char *json_to_line(json_t *value);
