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

static uint64_t seeded_games(const Entry *entry) {
    uint64_t versions = 0;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        versions += hash_string(entry->players[role].fingerprint, entry->players[role].name);
    return hash_add(hash_add(entry->conditions, versions), entry->seed);
}

void grouping_mark_repeats(Survey *survey) {
    KeyedEntry *keyed = grouping_sort(survey, seeded_games);
    for (size_t start = 0, size = 0; start < survey->entry_count; start += size) {
        size = grouping_size(survey, keyed, start);
        const Entry *longest = keyed[start].entry;
        for (size_t i = start; i < start + size; i++)
            longest = keyed[i].entry->games >= longest->games ? keyed[i].entry : longest;
        for (size_t i = start; i < start + size; i++)
            survey->entries[keyed[i].entry - survey->entries].repeat = keyed[i].entry != longest;
    }
    free(keyed);
}
