/* Where builds are kept, for any number of arenas at once. An entry is a folder:
 *
 *     CACHE/builds/KEY/lock        held while it is built; its time is that of the last use
 *                      tree/       the copy that was built, unless the build was in place
 *                      build.log
 *                      products    of a confined build in place: a manifest of what it made
 *                      ready       made last; it has a hash of the tree's names, sizes and times
 *
 * CACHE is $ARENA_CACHE, else arena in $XDG_CACHE_HOME or in ~/.cache. */
#pragma once

#include "base/error.h"
#include "base/map.h"

#include <stdint.h>

/* The entry's absolute path, to be freed; or NULL. */
char *build_cache_entry(uint64_t key, Error *error);

/* Whether it is built; and whether nothing has written to it since. Both count as a use. */
bool build_cache_exists(const char *entry);
bool build_cache_is_ready(const char *entry);
bool build_cache_mark_ready(const char *entry, Error *error);

/* Makes the entry if need be, and waits for it. Returns a descriptor to be closed, or -1. */
int build_cache_lock(const char *entry, Error *error);

/* Adds a folder's files to a manifest; if it is `built` in place, only those that no build made. */
void build_cache_list_sources(const char *folder, bool built, Map *files);

/* After such a build: notes that all but the `sources` from before it are its products. */
bool build_cache_note_products(const char *entry, const char *folder, const Map *sources,
                               Error *error);

/* Removes those of its neighbours that have not been used for two weeks, and note no products. */
void build_cache_prune(const char *entry);
