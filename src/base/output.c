#include "base/output.h"

#include "base/map.h"
#include "base/number.h"
#include "base/rng.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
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

/* A file that is written beside the one that it will replace, and is never left lying there. While
 * it exists, a signal that would end the process is held back and makes writes to it fail. */
typedef struct {
    char *path;
    int descriptor;
    sigset_t held;
} Draft;

/* A signal that is caught, ignored or blocked is no danger, and must not spoil the file. */
static void hold_signals(sigset_t *held) {
    static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(held);
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++) {
        struct sigaction action;
        sigaction(stopping_signals[i], NULL, &action);
        if (action.sa_handler == SIG_DFL && !sigismember(&blocked, stopping_signals[i]))
            sigaddset(held, stopping_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, held, NULL);
}

static ssize_t write_draft(void *context, const char *bytes, size_t size) {
    const Draft *draft = context;
    sigset_t waiting = {0};
    sigpending(&waiting);
    sigandset(&waiting, &waiting, &draft->held);
    if (!sigisemptyset(&waiting)) {
        errno = EINTR;
        return 0;
    }
    size_t done = 0;
    for (ssize_t put = 0; done < size; done += (size_t)put)
        if ((put = write(draft->descriptor, bytes + done, size - done)) <= 0)
            break;
    return (ssize_t)done;
}

static int close_draft(void *context) {
    return close(((const Draft *)context)->descriptor);
}

/* Its stream; or NULL, with errno. */
static FILE *draft_begin(Draft *draft, const char *path) {
    hold_signals(&draft->held);
    /* Not the process id, which two containers or machines that share a folder may both have. */
    draft->path = str_format("%s.%s.tmp", path, number_hex(rng_fresh_seed()).text);
    draft->descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->descriptor < 0)
        return NULL;
    struct stat old;
    if (lstat(path, &old) == 0 && S_ISREG(old.st_mode)) {
        const bool same_group = fchown(draft->descriptor, (uid_t)-1, old.st_gid) == 0;
        fchmod(draft->descriptor, old.st_mode & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
    }
    FILE *out = fopencookie(draft, "w",
                            (cookie_io_functions_t){.write = write_draft, .close = close_draft});
    if (!out)
        close(draft->descriptor);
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
    Draft draft = {0};
    const bool written =
        write_and_close(path, draft_begin(&draft, target), write, context, error) &&
        (rename(draft.path, target) == 0 || cannot_write(path, error));
    unlink(draft.path); /* unless it has been renamed */
    free(draft.path);
    pthread_sigmask(SIG_UNBLOCK, &draft.held, NULL);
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
