#include "report/grouping.h"

static int by_key_then_age(const void *left, const void *right) {
    const KeyedRun *a = left;
    const KeyedRun *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    const int order = strcmp(a->entry->origin.started_at, b->entry->origin.started_at);
    return order ? order : (a->entry->id > b->entry->id) - (a->entry->id < b->entry->id);
}

KeyedRun *grouping_sort(const ReportData *data, RunKey *key_of) {
    KeyedRun *keyed = memory_new(data->entry_count + 1, sizeof *keyed);
    for (size_t i = 0; i < data->entry_count; i++)
        keyed[i] = (KeyedRun){key_of(&data->entries[i]), &data->entries[i]};
    qsort(keyed, data->entry_count, sizeof *keyed, by_key_then_age);
    return keyed;
}

size_t grouping_size(const ReportData *data, const KeyedRun *entries, size_t start) {
    size_t end = start;
    while (end < data->entry_count && entries[end].key == entries[start].key)
        end++;
    return end - start;
}
