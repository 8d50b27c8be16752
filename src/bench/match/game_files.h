/* What tells one version of a user's own game from another. Nothing is run. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* A hash of the command, of the files that it names, and of their imports (bench/match/imports.h);
 * or of the library and what it mentions. It is the same for a copy in another folder, and with
 * another build of an interpreter. Fails if the program or the library is plainly missing. */
bool game_files_hash(const char *argument, bool is_command, const char *directory, uint32_t *files,
                     Error *error);
