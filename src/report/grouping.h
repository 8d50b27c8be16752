/* A survey's entries, gathered by what they have in common. */
#pragma once

#include "report/survey.h"

typedef uint64_t EntryKey(const Entry *entry);

typedef struct {
    uint64_t key;
    const Entry *entry;
} KeyedEntry;

/* The entries with equal keys together, and oldest first within each key; to be freed. */
NEVER_NULL KeyedEntry *grouping_sort(const Survey *survey, EntryKey *key_of);

/* How many from `start` on have its key. */
size_t grouping_size(const Survey *survey, const KeyedEntry *entries, size_t start);
