/* Growing arrays. `VECTOR(Item) items = {0}` is empty and ready. The macros take the address of
 * any struct with these three members, which they name more than once. */
#pragma once

#include "base/memory.h"

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): types, and pointers as items
#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all. */
#define vector_reserve(vector, wanted)                                                             \
    ((vector)->items =                                                                             \
         memory_reserve((vector)->items, &(vector)->capacity, wanted, sizeof *(vector)->items))

/* Adds an item, which must not be read from the vector, and gives its address. That lasts until
 * the next is added. */
#define vector_add(vector, ...)                                                                    \
    __extension__({                                                                                \
        if ((vector)->count == (vector)->capacity)                                                 \
            vector_reserve(vector, (vector)->count + 1);                                           \
        (vector)->items[(vector)->count] = __VA_ARGS__;                                            \
        &(vector)->items[(vector)->count++];                                                       \
    })

#define vector_last(vector) (&(vector)->items[(vector)->count - 1])

/* A loop in which `item` points to each in turn. */
#define vector_for(item, vector)                                                                   \
    for (__typeof__(*(vector)->items) *item = (vector)->items;                                     \
         item && item < (vector)->items + (vector)->count; item++)

/* Frees the array, but nothing that its items hold, and leaves it empty. */
#define vector_free(vector) (free(TAKE((vector)->items)), (vector)->count = (vector)->capacity = 0)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

/* For a local of a VECTOR type. */
#define AUTO_VECTOR AUTO_FREE

/* A vector that owns its strings. */
typedef VECTOR(char *) Strings;

static inline void strings_free(Strings *strings) {
    vector_for (string, strings)
        free(*string);
    vector_free(strings);
}
CLEANUP_VALUE(Strings, strings_free);
