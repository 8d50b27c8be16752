/* A temporary folder, which is all of the file system that arena sees from a fuzz target. Targets
 * are linked with a copy of the library in which each call that takes a path, loads a library or
 * starts a program leads to sandbox.c instead (see mk/fuzz.mk). */
#pragma once

#include <stddef.h>

/* Made on first use and removed at exit. It holds bots/one/run, bots/two/ and openings.txt. */
const char *sandbox_folder(void);

/* Writes a file in the folder. Returns its path, to be freed. */
char *sandbox_write(const char *name, const void *bytes, size_t size);
