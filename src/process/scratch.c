#include "process/scratch.h"

#include "base/str.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SOCKET_PARENT_MAX = 76 }; /* of the 108 bytes in an address */

char *scratch_make(const char *purpose, bool for_socket, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent ||
        (for_socket && (*parent != '/' || strlen(parent) > SOCKET_PARENT_MAX)))
        parent = "/tmp";
    char *folder = str_format("%s/arena-%s-XXXXXX", parent, purpose);
    if (mkdtemp(folder))
        return folder;
    error_set(error, ERROR_SYSTEM, "cannot make a scratch folder in %s: %s; set TMPDIR", parent,
              strerror(errno));
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

void scratch_remove(const char *folder) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
