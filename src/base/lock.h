/* `AUTO_LOCK(&mutex);` holds a mutex until the end of the block. */
#pragma once

#include <pthread.h>

static inline void cleanup_unlock(pthread_mutex_t **mutex) {
    pthread_mutex_unlock(*mutex);
}

// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration
#define AUTO_LOCK(mutex)                                                                           \
    __attribute__((cleanup(cleanup_unlock), unused)) pthread_mutex_t *held =                       \
        (pthread_mutex_lock(mutex), (mutex))
// NOLINTEND(bugprone-macro-parentheses)
