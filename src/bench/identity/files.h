/* The files that an outside player or game uses beyond those in its spec, found without running it.
 *
 * In any language a program mentions what it loads: a module by its bare name, data by its whole
 * name, and the folders on the way to either. So a file counts if the command or a file that counts
 * mentions it, and it lies beside that file, in the player's directory, elsewhere up to the top of
 * its git checkout, or in a mentioned folder within those. The nearest of one name is taken.
 * Installed packages, and names that are put together at run time, are beyond this. */
#pragma once

#include "base/json.h"

#include <dirent.h>

/* An object with the hash of each file, under its path from `directory`. `argument` is the rest of
 * the spec: a command, or else a file. */
json_t *imports_find(const char *argument, bool is_command, const char *directory);

/* Whether it is named like a program or a module, which no player writes as it plays. */
bool imports_is_code(const char *path);

/* ---- Whole folders ----
 * A version for a player that is a whole folder, such as a student's submission. */

/* A filter for scandir, which passes over what running a program leaves behind: hidden files,
 * __pycache__, *.log, *.tmp, *.pyc and *.out. */
int folder_matters(const struct dirent *entry);

/* A hash of the files within that matter. It judges one of more than 1 MB by its size and time. */
uint64_t folder_hash(const char *folder);

/* "folder:" and such a hash, to be freed. */
char *folder_version(uint64_t hash);

/* Whether `version`, which may be NULL, came from folder_version. */
bool folder_is_version(const char *version);
