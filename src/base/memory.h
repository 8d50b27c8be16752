/* Allocation of ordinary, bounded sizes. These never return NULL: when memory is exhausted they end
 * the process with the status 4. A size that the user chooses, such as a search table's, goes to
 * calloc and gets an Error. */
#pragma once

#include "base/cleanup.h"

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array)) // NOLINT(bugprone-sizeof-expression)
#define NEVER_NULL __attribute__((returns_nonnull))

/* Sets some memory aside, to be let go when an allocation fails. Long work that asks
 * memory_ran_short now and then can use it to stop in good order. */
void memory_keep_spare(void);
bool memory_ran_short(void);

/* `count` zeroed items, to be given to free. */
NEVER_NULL void *memory_new(size_t count, size_t size);

/* The same without the zeros, and much quicker for small sizes, which calloc does not cache. */
NEVER_NULL void *memory_new_unset(size_t size);

/* Returns `items`, moved if need be, with room for `count` items, and updates `capacity`. */
NEVER_NULL void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size);

NEVER_NULL void *memory_copy(const void *bytes, size_t size);

/* One zeroed item that starts on a cache line, to be given to free. */
NEVER_NULL void *memory_new_aligned(size_t size);
