#include "base/output.h"

#include "base/map.h"
#include "base/number.h"
#include "base/rng.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>

const FileKind output_own = {"arena's", "", .updated = true, .in_folder = true};

/* ---- What may be replaced ---- */

enum { START_SIZE = 1024 };

static Map claimed; /* by real path */

static bool is_standard_stream(const char *path) {
    return str_equal(path, "-") || strncmp(path, "/dev/std", strlen("/dev/std")) == 0;
}

static bool is_replaced_link(const char *path, const FileKind *kind) {
    struct stat status;
    return kind->in_folder && lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* Whether it can only be written to as it is. /dev/stdout may stand for a file that has output. */
static bool is_stream(const char *path, const FileKind *kind) {
    struct stat status;
    return is_standard_stream(path) ||
           (!is_replaced_link(path, kind) && stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

/* A file that is missing or blank is of every kind. */
static bool is_of_kind(const char *path, const FileKind *kind) {
    AUTO_CLOSE const int file = open(path, O_RDONLY | O_CLOEXEC);
    char start[START_SIZE] = "";
    const ssize_t got = file < 0 ? -1 : read(file, start, sizeof start - 1);
    if (got < 0)
        return errno == ENOENT || errno == ENOTDIR;
    str_blank_zeros(start, (size_t)got);
    const char *text = start + strspn(start, BYTE_ORDER_MARK " \t\r\n");
    AUTO_FREE char *pattern = str_format("%s*", kind->start);
    return (!*text && got + 1 < START_SIZE) ||
           fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool may_write(const char *path, const FileKind *kind, Error *error) {
    if (!*path)
        return FAIL_INPUT(error, "the name of the file to write is empty");
    if (is_stream(path, kind) || is_replaced_link(path, kind))
        return true;
    if (database_files_include(path))
        return FAIL_INPUT(error, "%s is an arena database, or a part of one; name another file",
                          path);
    if (!kind->updated && file_is_input(path))
        return FAIL_INPUT(error, "%s is a file that this command reads; name another to write",
                          path);
    return is_of_kind(path, kind) ||
           FAIL_INPUT(error, "%s exists and is not %s; name another file, or remove it first", path,
                      kind->name);
}

bool output_claim(const char *path, const FileKind *kind, Error *error) {
    if (!path || !may_write(path, kind, error))
        return !path;
    AUTO_FREE char *real = file_real_path(path);
    return is_stream(path, kind) || map_add(&claimed, real) ||
           FAIL_INPUT(error, "%s is named for two outputs; give each its own file", path);
}

/* ---- Drafts ---- */

/* The file that is being written beside the one that it will replace; or the last such. */
static char draft[2 * PATH_MAX];
static pthread_mutex_t draft_lock = PTHREAD_MUTEX_INITIALIZER;

static void end_without_draft(int number) {
    unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

/* Its stream; or NULL, with errno. A signal that ends the process removes it first. */
static FILE *draft_begin(const char *path) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    struct sigaction action;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            signal(signals[i], end_without_draft);
    /* Not the process id, which two containers or machines that share a folder may both have. */
    snprintf(draft, sizeof draft, "%s.%s.tmp", path, number_hex(rng_fresh_seed()).text);
    FILE *out = fopen(draft, "wbxe");
    struct stat old;
    if (out && lstat(path, &old) == 0 && S_ISREG(old.st_mode)) {
        const bool same_group = fchown(fileno(out), (uid_t)-1, old.st_gid) == 0;
        fchmod(fileno(out), old.st_mode & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
    }
    return out;
}

/* ---- Writing ---- */

static bool cannot_write(const char *path, Error *error) {
    return FAIL_SYSTEM(error, "cannot write %s: %s", path, strerror(errno));
}

static bool write_and_close(const char *path, FILE *out, FileWriter *write, void *context,
                            Error *error) {
    if (!out)
        return cannot_write(path, error);
    const bool written = write(context, out, error);
    const bool intact = !ferror(out);
    const bool closed = fclose(out) == 0;
    return written && ((intact && closed) || cannot_write(path, error));
}

bool output_write_with(const char *path, const FileKind *kind, FileWriter *write, void *context,
                       Error *error) {
    if (str_equal(path, "-"))
        return write(context, stdout, error);
    if (!may_write(path, kind, error) || !file_make_parents(path, error))
        return false;
    if (is_stream(path, kind))
        return write_and_close(path, fopen(path, "abe"), write, context, error);
    AUTO_FREE char *target = kind->in_folder ? str_copy(path) : file_real_path(path);
    pthread_mutex_lock(&draft_lock);
    const bool written = write_and_close(path, draft_begin(target), write, context, error) &&
                         (rename(draft, target) == 0 || cannot_write(path, error));
    unlink(draft); /* unless it has been renamed */
    pthread_mutex_unlock(&draft_lock);
    return written;
}

typedef struct {
    const void *bytes;
    size_t size;
} Contents;

static bool write_contents(void *context, FILE *out, Error *error) {
    const Contents *contents = context;
    if (contents->size > 0)
        fwrite(contents->bytes, 1, contents->size, out);
    return true;
}

bool output_write(const char *path, const FileKind *kind, const void *bytes, size_t size,
                  Error *error) {
    return output_write_with(path, kind, write_contents, &(Contents){bytes, size}, error);
}

int output_append(const char *path, const FileKind *kind, Error *error) {
    if (!output_claim(path, kind, error) || !file_make_parents(path, error))
        return -1;
    const int descriptor = str_equal(path, "-")
                               ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0)
        error_set(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
    return descriptor;
}
