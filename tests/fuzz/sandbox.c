#include "fuzz/sandbox.h"

#include "base/output.h"
#include "base/str.h"
#include "fuzz/fuzz.h"

#include <dlfcn.h>
#include <ftw.h>
#include <glob.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    return remove(path);
}

static void remove_folder(void) {
    nftw(sandbox_folder(), remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void furnish(void) {
    char *program = sandbox_write("bots/one/run", "", 0);
    REQUIRE(chmod(program, 0700) == 0);
    free(program);
    free(sandbox_write("bots/two/notes.txt", "", 0));
    free(sandbox_write("openings.txt", "4HPwATDgc/ABMA\n", 15));
}

const char *sandbox_folder(void) {
    static char folder[] = P_tmpdir "/arena-fuzz-XXXXXX";
    static bool made;
    if (!made) {
        made = true;
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
        furnish();
    }
    return folder;
}

char *sandbox_write(const char *name, const void *bytes, size_t size) {
    char *path = file_path_in(sandbox_folder(), name);
    REQUIRE(output_write(path, &output_own, bytes, size, &(Error){0}));
    return path;
}

/* `path`, or else one that names no file. */
static const char *confined(const char *path) {
    const size_t length = strlen(sandbox_folder());
    const bool inside = strncmp(path, sandbox_folder(), length) == 0 &&
                        (path[length] == '/' || !path[length]) && !strstr(path, "..");
    return inside ? path : "";
}

FILE *sandbox_fopen(const char *path, const char *mode) {
    return fopen(confined(path), mode);
}

int sandbox_stat(const char *path, struct stat *status) {
    return stat(confined(path), status);
}

int sandbox_access(const char *path, int mode) {
    return access(confined(path), mode);
}

/* A pattern that starts with a dot, quoted or not, can match "..". */
int sandbox_glob(const char *pattern, int flags, int (*on_error)(const char *, int),
                 glob_t *found) {
    const bool climbs = strstr(pattern, "/.") || strchr(pattern, '\\');
    return glob(climbs ? "" : confined(pattern), flags, on_error, found);
}

/* Fails, with a reason for dlerror: a folder is no library. */
void *sandbox_dlopen(const char *path, int flags) {
    return dlopen(sandbox_folder(), flags);
}

void sandbox_fork(void) {
    fuzz_fail("parsing starts no program", __FILE__, __LINE__);
}

/* Planning a suite tries whether bubblewrap works, and here `true` says that it does. */
int sandbox_posix_spawnp(pid_t *pid, const char *program, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const *words,
                         char *const *environment) {
    if (strcmp(program, "bwrap") != 0)
        sandbox_fork();
    return posix_spawnp(pid, "true", actions, attributes, words, environment);
}
