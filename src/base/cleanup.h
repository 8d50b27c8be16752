/* Locals that free themselves, so that a function can return early:
 *
 *     AUTO_FREE char *path = file_path_in(folder, name);
 *     AUTO(Text) text = {0};
 *     AUTO(Run) *run = store_load_run(store, id, error);
 *     if (!run)
 *         return NULL;
 *     return TAKE(run);
 *
 * Each must be given a value where it is declared. Jansson's own is json_auto_t. */
#pragma once

#include <stdlib.h>
#include <unistd.h>

static inline void cleanup_free(void *variable) {
    free(*(void **)variable);
}

static inline void cleanup_close(const int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
}

/* For a pointer that is to be freed, and for a descriptor or -1. */
#define AUTO_FREE __attribute__((cleanup(cleanup_free)))
#define AUTO_CLOSE __attribute__((cleanup(cleanup_close)))

/* For a type whose header has one of the next two lines: it is held by value, or by a pointer that
 * may be NULL. */
#define AUTO(Type) __attribute__((cleanup(Type##_cleanup))) Type

// NOLINTBEGIN(bugprone-macro-parentheses): they are types
#define CLEANUP_VALUE(Type, release)                                                               \
    static inline void Type##_cleanup(Type *value) {                                               \
        release(value);                                                                            \
    }                                                                                              \
    _Static_assert(1, "it takes a semicolon")

#define CLEANUP_POINTER(Type, release)                                                             \
    static inline void Type##_cleanup(Type **pointer) {                                            \
        if (*pointer)                                                                              \
            release(*pointer);                                                                     \
    }                                                                                              \
    _Static_assert(1, "it takes a semicolon")
// NOLINTEND(bugprone-macro-parentheses)

static inline void *cleanup_take(void *variable) {
    void *pointer = *(void **)variable;
    *(void **)variable = NULL;
    return pointer;
}

/* Hands a pointer over, and leaves NULL. */
#define TAKE(pointer) ((__typeof__(pointer))cleanup_take(&(pointer)))
