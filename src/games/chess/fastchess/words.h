/* The grammar of a fastchess command line: each -flag is followed by values, or by KEY=VALUE. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *const *items;
    size_t count;
} Words;

/* Takes off `rest` the words before the next flag. */
Words words_take_values(Words *rest);

/* The last value of `key`, or else `fallback`. */
const char *words_value(Words words, const char *key, const char *fallback);

/* Refuses a word that is no KEY=VALUE with one of `keys`, which end with NULL. A key that ends with
 * a dot stands for all that start so. */
bool words_check_keys(Words words, const char *const *keys, Error *error);

/* Leaves `*value` alone if there is no such key. */
bool words_switch(Words words, const char *key, bool *value, Error *error);

/* Finds `word` among `choices`, which end with NULL. `index` may be NULL. */
bool words_choose(const char *word, const char *const *choices, size_t *index, Error *error);

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
