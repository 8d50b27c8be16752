/* The files that an outside player or game uses beyond those in its spec, found without running it.
 *
 * In any language a program mentions what it loads: a module by its bare name, data by its whole
 * name, and the folders on the way to either. So a file counts if the command or a file that counts
 * mentions it, and it lies beside that file, in the player's directory, elsewhere up to the top of
 * its git checkout, or in a mentioned folder within those. The nearest of one name is taken.
 * Installed packages, and names that are put together at run time, are beyond this. */
#pragma once

#include "base/json.h"

/* An object with the hash of each file, under its path from `directory`. `argument` is the rest of
 * the spec: a command, or else a file. */
json_t *imports_find(const char *argument, bool is_command, const char *directory);

/* Whether it is named like a program or a module, which no player writes as it plays. */
bool imports_is_code(const char *path);
