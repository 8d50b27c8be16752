/* Private folders under $TMPDIR, for what is thrown away afterwards. */
#pragma once

#include "base/error.h"

/* Makes one with `purpose` in its name, and returns its path, to be freed; NULL on failure. One
 * `for_socket` goes in /tmp unless $TMPDIR is absolute, and short enough for a socket's address. */
char *scratch_make(const char *purpose, bool for_socket, Error *error);

/* Removes the folder with all that is in it. */
void scratch_remove(const char *folder);
