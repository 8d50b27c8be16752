#include "support/scratch.h"

#include "base/file.h"
#include "support/support.h"

#include <ftw.h>

static char *root;
static Strings paths;

int scratch_setup(void **unused) {
    char pattern[] = "/tmp/arena-test-XXXXXX";
    root = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    return !root || setenv("XDG_STATE_HOME", scratch_path("state"), 1) ||
           setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

int scratch_teardown(void **unused) {
    AUTO_FREE char *folder = TAKE(root);
    strings_free(&paths);
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    return *vector_add(&paths, file_path_in(root, name));
}

const char *scratch_write(const char *name, const char *text) {
    const char *path = scratch_path(name);
    assert_true(file_make_parents(path, &(Error){0}));
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}
