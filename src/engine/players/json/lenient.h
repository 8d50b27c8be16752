/* Reads JSON as people's programs write it: in any letter case, and with 3.0 for 3. Each function
 * accepts NULL as a value that is missing. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* An object's member, in any letter case; or NULL. */
json_t *lenient_member(const json_t *object, const char *key);

/* Whether `value` is the string `word`, in any letter case and with any spaces around it. */
bool lenient_is_word(const json_t *value, const char *word);

/* Sets the error "expected WHAT, not VALUE", and returns false. */
bool lenient_expected(const char *what, const json_t *value, Error *error);

/* A whole number in low..high, which may be written as 3.0. */
bool lenient_is_integer(const json_t *value, int64_t low, int64_t high, int64_t *number);

/* A configuration's member in low..high, written as a number or in a string. */
bool lenient_read_setting(const json_t *config, const char *key, uint16_t low, uint16_t high,
                          uint16_t *setting, Error *error);
