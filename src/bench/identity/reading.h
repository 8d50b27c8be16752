/* What a program has read: the manifest (bench/run/manifest.h) that is made of its trail, and how
 * that compares with the disk. Paths in the program's project are taken from its folder, so that a
 * copy elsewhere is the same. The project is its git checkout, or else the folder above. */
#pragma once

#include "bench/run/manifest.h"
#include "process/watcher.h"

typedef struct {
    char *folder, *project; /* without links */
    Trail trail;
    Map files; /* a manifest, but with those that are `ignored` */
    Map ignored, written, writable, listed, searched; /* sets */
    size_t in_commit; /* how many of `files` are known not to be a working tree's */
} Reading;

Reading reading_new(const char *folder);
void reading_free(Reading *reading);
CLEANUP_VALUE(Reading, reading_free);

/* Takes in what is new in the trail, and closes it. */
void reading_close_trail(Reading *reading);

/* Adds to the set `paths` those that are no longer as they were read. */
void reading_find_changes(Reading *reading, Map *paths);

NEVER_NULL char *reading_manifest(const Reading *reading); /* to be freed */

/* manifest_read, for just the project's own files, which are the same on any machine. */
void manifest_read_own(const char *text, Map *files);

/* Adds to the set `paths` those of `manifest` that are otherwise on the disk. Phrases are passed
 * over. Any thread may call it. */
void manifest_find_changes(const Map *manifest, const char *folder, Map *paths);

/* Adds the files and links under `folder` to the manifest `files`, but for git's own. */
void manifest_add_folder(Map *files, const char *folder);
