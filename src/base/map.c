#include "base/map.h"

#include "base/json.h"
#include "base/str.h"

void *map_find(const Map *map, const char *key) {
    const json_t *place = json_object_get(map->places, key);
    return place ? map->items[json_integer_value(place)].value : NULL;
}

void *map_enter(Map *map, const char *key, size_t size) {
    void *value = map_find(map, key);
    if (value)
        return value;
    map->places = map->places ? map->places : json_object();
    json_object_set_new_nocheck(map->places, key, json_from_count(map->count));
    return vector_add(map, (MapEntry){str_copy(key), memory_new(1, size)})->value;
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
    json_decref(map->places);
    *map = (Map){0};
}

void map_put_string(Map *map, const char *key, const char *string) {
    if (!map_find(map, key))
        memcpy(map_enter(map, key, strlen(string) + 1), string, strlen(string) + 1);
}
