#include "base/memory.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { SPARE_SIZE = 16 << 20, EXIT_COULD_NOT_FINISH = 4 };

static void *_Atomic spare;
static atomic_bool ran_short;

void memory_keep_spare(void) {
    free(atomic_exchange(&spare, malloc(SPARE_SIZE)));
}

bool memory_ran_short(void) {
    return ran_short;
}

static void give_up_spare(void) {
    ran_short = true;
    free(atomic_exchange(&spare, NULL));
}

static void *require(void *memory) {
    if (!memory) {
        fputs("arena: out of memory\n", stderr);
        quick_exit(EXIT_COULD_NOT_FINISH);
    }
    return memory;
}

/* Tries `allocation` a second time if it must. */
#define INSIST(allocation) __extension__((allocation) ?: (give_up_spare(), require(allocation)))

void *memory_new(size_t count, size_t size) {
    return INSIST(count && size ? calloc(count, size) : calloc(1, 1));
}

void *memory_new_unset(size_t size) {
    return INSIST(malloc(size ? size : 1));
}

void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity)
        return items;
    *capacity = count > 2 * *capacity + 8 ? count : 2 * *capacity + 8;
    return INSIST(reallocarray(items, *capacity, size));
}

void *memory_copy(const void *bytes, size_t size) {
    void *copy = memory_new_unset(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *memory_new_aligned(size_t size) {
    enum { LINE = 64 };
    return memset(INSIST(aligned_alloc(LINE, (size / LINE + 1) * LINE)), 0, size);
}
