#include "report/grouping.h"

static int by_key_then_age(const void *left, const void *right) {
    const KeyedEntry *a = left;
    const KeyedEntry *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    const int order = strcmp(a->entry->origin.started_at, b->entry->origin.started_at);
    return order ? order : (a->entry->id > b->entry->id) - (a->entry->id < b->entry->id);
}

KeyedEntry *grouping_sort(const Survey *survey, EntryKey *key_of) {
    KeyedEntry *keyed = memory_new(survey->entry_count + 1, sizeof *keyed);
    for (size_t i = 0; i < survey->entry_count; i++)
        keyed[i] = (KeyedEntry){key_of(&survey->entries[i]), &survey->entries[i]};
    qsort(keyed, survey->entry_count, sizeof *keyed, by_key_then_age);
    return keyed;
}

size_t grouping_size(const Survey *survey, const KeyedEntry *entries, size_t start) {
    size_t end = start;
    while (end < survey->entry_count && entries[end].key == entries[start].key)
        end++;
    return end - start;
}
