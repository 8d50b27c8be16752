#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *require(void *memory) {
    if (!memory) {
        fputs("arena: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *memory_new(size_t count, size_t size) {
    return require(count && size ? calloc(count, size) : calloc(1, 1));
}

void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity)
        return items;
    *capacity = count > 2 * *capacity + 8 ? count : 2 * *capacity + 8;
    return require(reallocarray(items, *capacity, size));
}

void *memory_copy(const void *bytes, size_t size) {
    void *copy = memory_new(size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *memory_new_aligned(size_t size) {
    enum { LINE = 64 };
    return memset(require(aligned_alloc(LINE, (size / LINE + 1) * LINE)), 0, size);
}
