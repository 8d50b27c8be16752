#include "process/sandbox.h"

#include "base/file.h"
#include "base/str.h"
#include "process/capture.h"
#include "process/environment.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define DISK_DEFAULT (UINT64_C(256) << 20)
#define BUILD_MEMORY_LEAST (UINT64_C(4) << 30)
#define ORIGINAL "/.original" /* where a player's real folder is, read-only */

enum { TASKS_MAX = 512 }; /* Java starts two threads for each core */

static const char *const system_folders[] = {
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/sys/devices/system/cpu"};

static const char *const passed_variables[] = {
    "PATH=*",
    "LANG=*",
    "LC_*",
    "TZ=*",
    "ARENA_GAME*",
    "PYTHONPATH=*",
    "JAVA_HOME=*",
    "JAVA_TOOL_OPTIONS=*",
    "CC=*",
    "CXX=*",
    "CFLAGS=*",
    "CXXFLAGS=*",
    "CPPFLAGS=*",
    "LDFLAGS=*",
    "GOMEMLIMIT=*",
    "NODE_OPTIONS=*",
    "OMP_NUM_THREADS=*",
    NULL,
};

/* Borrows its words, and always ends with NULL. */
typedef struct {
    const char **items;
    size_t count, capacity;
} Words;

static void add_words(Words *words, const char *const *more) {
    for (; *more; more++) {
        words->items =
            memory_reserve(words->items, &words->capacity, words->count + 2, sizeof *words->items);
        words->items[words->count++] = *more;
        words->items[words->count] = NULL;
    }
}

#define ADD(words, ...) add_words(words, (const char *const[]){__VA_ARGS__, NULL})

/* `size` is that of each place that can be written. */
static Words begin_command(const char *size) {
    Words words = {0};
    ADD(&words, "bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL",
        "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--size", size, "--tmpfs",
        "/dev/shm", "--size", size, "--tmpfs", "/tmp");
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        ADD(&words, "--ro-bind-try", system_folders[i], system_folders[i]);
    return words;
}

static void end_command(Words *words, const char *script) {
    ADD(words, "--remount-ro", "/dev", "--remount-ro", "/", "/bin/sh", "-c", script);
}

bool sandbox_check(Error *error) {
    static atomic_bool works; /* a fact about the machine, which every match would ask again */
    if (works)
        return true;
    Words words = begin_command("4096");
    end_command(&words, "");
    Text output = {0};
    const int status =
        capture_run(&(Invocation){.arguments = words.items, .with_stderr = true}, &output);
    const char *cause = status < 0 ? strerror(errno) : text_string(&output);
    if (status != 0)
        error_set(error, ERROR_SYSTEM,
                  "the sandbox needs bubblewrap 0.8 or later, and the right to make user "
                  "namespaces, but bwrap does not run here: %.*s",
                  (int)strcspn(cause, "\n"), cause);
    text_free(&output);
    free(words.items);
    works = status == 0;
    return status == 0;
}

/* The real path of `path`, or of the nearest folder above it that exists. To be freed. */
static char *resolve(const char *path) {
    char *rest = file_path_in(".", path);
    char *real = NULL;
    for (char *slash = NULL; !(real = realpath(rest, NULL)) && (slash = strrchr(rest, '/'));)
        *slash = '\0';
    free(rest);
    return real;
}

static bool holds(const char *folder, const char *real_path) {
    char *real = folder ? realpath(folder, NULL) : NULL;
    const bool within = file_is_within(real_path, real);
    free(real);
    return within;
}

bool sandbox_reveals(const Confinement *confinement, const char *folder, const char *path) {
    char *real = resolve(path);
    bool revealed = holds(folder, real);
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        revealed |= holds(system_folders[i], real);
    char *shown = str_copy(confinement->shown);
    for (char *rest = shown; rest;)
        revealed |= holds(strsep(&rest, "\n"), real);
    free(shown);
    free(real);
    return revealed;
}

static uint64_t disk_of(const Confinement *confinement) {
    return confinement->disk ? confinement->disk : DISK_DEFAULT;
}

/* A compiler may need more than its program does, but must not take all that the machine has. */
Limits sandbox_limits(const Confinement *confinement) {
    Limits limits = {.memory = confinement->memory, .tasks = confinement->sandbox ? TASKS_MAX : 0};
    if (!confinement->builds)
        return limits;
    if (!confinement->sandbox)
        return (Limits){0};
    limits.memory = limits.memory > BUILD_MEMORY_LEAST ? limits.memory : BUILD_MEMORY_LEAST;
    limits.folder = disk_of(confinement);
    return limits;
}

/* Before Linux 5.14 the limit on processes counted all of the user's, in any namespace. */
static bool counts_by_namespace(void) {
    struct utsname system;
    return uname(&system) == 0 && strverscmp(system.release, "5.14") >= 0;
}

/* The kernel's limits hold between the supervisor's looks. They are higher than its own, so that it
 * is the supervisor that ends the program, and can say why. dash calls `ulimit -u` -p. */
static char *inner_script(const Confinement *confinement) {
    Text script = {0};
    text_add(&script, "ulimit -c 0; ");
    if (counts_by_namespace())
        text_format(&script, "{ ulimit -u %d || ulimit -p %d; } 2>/dev/null; ", 2 * TASKS_MAX,
                    2 * TASKS_MAX);
    if (confinement->builds)
        text_format(&script, "ulimit -f %" PRIu64 "; ", 2 * disk_of(confinement) / 512);
    else
        text_add(&script,
                 "cp -RP --preserve=mode,timestamps " ORIGINAL "/. . || { echo 'its "
                 "folder could not be copied into the sandbox (see disk)' >&2; exit 1; }; ");
    text_add(&script, "exec /bin/sh -c \"$0\"");
    return text_take(&script);
}

void sandbox_exec(const Confinement *confinement, const char *command) {
    char *folder = getcwd(NULL, 0);
    if (!folder)
        return;
    char *size = str_format("%" PRIu64, disk_of(confinement));
    char *module = environment_python_folder();
    char *shown = str_copy(confinement->shown);
    char *script = inner_script(confinement);
    Words words = begin_command(size);
    if (module)
        ADD(&words, "--ro-bind", module, module);
    for (char *rest = shown; rest && *rest;) {
        const char *path = strsep(&rest, "\n");
        ADD(&words, "--ro-bind", path, path);
    }
    if (confinement->builds)
        ADD(&words, "--bind", folder, folder);
    else
        ADD(&words, "--ro-bind", folder, ORIGINAL, "--size", size, "--tmpfs", folder);
    ADD(&words, "--chdir", folder);
    end_command(&words, script);
    ADD(&words, command);
    /* Before the exec, since the program can read bubblewrap's own environment. */
    environment_filter(passed_variables, true);
    setenv("HOME", "/tmp", 1);
    execvp(words.items[0], (char *const *)(void *)words.items);
    free(words.items);
    free(script);
    free(shown);
    free(module);
    free(size);
    free(folder);
}
