#include "base/map.h"

#include "base/hash.h"
#include "base/str.h"

/* The slot that has `key`, or else the free one where it belongs. */
static size_t *slot_of(const Map *map, const char *key) {
    size_t at = hash_string(0, key) % map->slot_count;
    while (map->slots[at] && !str_equal(map->items[map->slots[at] - 1].key, key))
        at = (at + 1) % map->slot_count;
    return &map->slots[at];
}

void *map_find(const Map *map, const char *key) {
    const size_t slot = map->count ? *slot_of(map, key) : 0;
    return slot ? map->items[slot - 1].value : NULL;
}

static void grow(Map *map) {
    free(map->slots);
    map->slot_count = 4 * map->count + 8;
    map->slots = memory_new(map->slot_count, sizeof *map->slots);
    for (size_t i = 0; i < map->count; i++)
        *slot_of(map, map->items[i].key) = i + 1;
}

void *map_enter(Map *map, const char *key, size_t size) {
    if (2 * map->count >= map->slot_count)
        grow(map);
    size_t *slot = slot_of(map, key);
    if (!*slot) {
        vector_add(map, (MapEntry){str_copy(key), memory_new(1, size)});
        *slot = map->count;
    }
    return map->items[*slot - 1].value;
}

bool map_add(Map *map, const char *key) {
    const size_t before = map->count;
    map_enter(map, key, 0);
    return map->count > before;
}

void map_free(Map *map) {
    vector_for (entry, map) {
        free(entry->key);
        free(entry->value);
    }
    free(map->items);
    free(map->slots);
    *map = (Map){0};
}

void map_put_string(Map *map, const char *key, const char *string) {
    if (!map_find(map, key))
        memcpy(map_enter(map, key, strlen(string) + 1), string, strlen(string) + 1);
}
