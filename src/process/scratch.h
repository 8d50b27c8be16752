/* Folders that are thrown away afterwards, and copying between one of those and a lasting one. */
#pragma once

#include "base/error.h"
#include "base/map.h"

#include <fts.h>
#include <stdint.h>

/* Makes a private one under $TMPDIR, with `purpose` in its name, and returns its path, to be freed;
 * NULL on failure. */
char *scratch_make(const char *purpose, Error *error);

/* Removes the folder with all that is in it. */
void scratch_remove(const char *folder);

/* For fts_read, which then follows no link below `folder`. NULL on failure. */
FTS *scratch_walk(const char *folder);
CLEANUP_POINTER(FTS, fts_close);

/* Copies the files, links and folders under `from` into `to`, and notes them in `copied`, but for
 * those that it has as they are. No link is followed, and a file is replaced only by a whole one.
 * On failure errno has the cause, and `error` names the file from `from` on. */
bool scratch_copy(const char *from, const char *to, Map *copied, Error *error);

/* Removes from `original` what was `copied` from there and has since gone from `copy`. */
void scratch_repeat_removals(const char *copy, const char *original, const Map *copied);

/* Makes all of it readable, and returns the bytes that a copy would take on a disk. */
uint64_t scratch_measure(const char *folder);
