/* Allocation of ordinary, bounded sizes. These abort when memory is exhausted and never return
 * NULL. A size that the user chooses, such as a search table's, goes to calloc and gets an Error.
 */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define NEVER_NULL __attribute__((returns_nonnull))

/* `count` zeroed items, to be given to free. */
NEVER_NULL void *memory_new(size_t count, size_t size);

/* Returns `items`, moved if need be, with room for `count` items, and updates `capacity`. */
NEVER_NULL void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size);

NEVER_NULL void *memory_copy(const void *bytes, size_t size);

/* One zeroed item that starts on a cache line, to be given to free. */
NEVER_NULL void *memory_new_aligned(size_t size);
