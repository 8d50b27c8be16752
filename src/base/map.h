/* A map from strings, which may hold any bytes, to values of one type. It keeps the order in which
 * the keys came. `Map map = {0}` is empty and ready. */
#pragma once

#include "base/vector.h"

typedef struct {
    char *key;
    void *value; /* which never moves */
} MapEntry;

/* It is also a vector of its entries, for vector_for. */
typedef struct {
    MapEntry *items;
    size_t count, capacity;
    struct json_t *places; /* of each key among the entries */
} Map;

/* The value of `key`, or NULL. */
void *map_find(const Map *map, const char *key);

/* The value of `key`, which is added, zeroed, if it is not there. */
#define map_at(map, key, Type) ((Type *)map_enter(map, key, sizeof(Type)))
NEVER_NULL void *map_enter(Map *map, const char *key, size_t size);

/* For a map whose values are strings: gives `key`, if it is new, a copy of `string`. */
void map_put_string(Map *map, const char *key, const char *string);

/* For a map that is only a set: adds `key`, and returns whether it is new. */
bool map_add(Map *map, const char *key);

/* Frees the keys and the values, but nothing that the values hold, and leaves it empty. */
void map_free(Map *map);
CLEANUP_VALUE(Map, map_free);
