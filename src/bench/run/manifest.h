/* A manifest is what a player read and did not write: a hash for each path. It is stored as text,
 * with the hash, a space and the path on each line. A path that ends in a pattern, as in "ckpt/"
 * and a star, stands for the names that match; one that starts with "//" is a mere phrase. */
#pragma once

#include "base/map.h"
#include "base/str.h"

/* The hashes of what is no file. */
enum { MANIFEST_MISSING, MANIFEST_FOLDER };

/* Begins the phrase that says why the player could not be watched. */
#define MANIFEST_UNSEEN "//?"

/* Adds to `files`, a map of uint64_t, the paths that it lacks. `text` may be NULL. */
void manifest_read(const char *text, Map *files);
void manifest_add_line(Text *text, const char *path, uint64_t hash);

/* That phrase, or NULL. */
const char *manifest_unseen(const Map *files);

/* Adds to the set `paths` those that both name, with different hashes. */
void manifest_compare(const Map *a, const Map *b, Map *paths);

/* Such a set as "eval.py, book.txt and 3 more", to be freed; NULL if it is empty. */
char *manifest_name_paths(const Map *paths);
