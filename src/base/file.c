#include "base/file.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/number.h"
#include "base/utf8.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>

enum { CHUNK = 16384, LINKS_MAX = 40 };

CLEANUP_POINTER(DIR, closedir);

/* What any thread has learnt of a file under `key`, or 0. */
static _Atomic uint64_t *memo(const char *key) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Map memos;
    pthread_mutex_lock(&lock);
    _Atomic uint64_t *found = map_enter(&memos, key, sizeof *found);
    pthread_mutex_unlock(&lock);
    return found;
}

static char *real_path_within(const char *path, int links) {
    char *real = realpath(path, NULL);
    if (real)
        return real;
    AUTO_FREE char *copy = str_copy(path);
    const char *parent = dirname(copy);
    if (str_equal(parent, path))
        return str_copy(path);
    AUTO_FREE char *folder = real_path_within(parent, links);
    char target[PATH_MAX] = "";
    if (links == 0 || readlink(path, target, sizeof target - 1) < 0)
        return file_path_in(folder, strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
    AUTO_FREE char *linked = file_path_in(folder, target);
    return real_path_within(linked, links - 1);
}

char *file_real_path(const char *path) {
    return real_path_within(path, LINKS_MAX);
}

void file_note_input(const char *path) {
    AUTO_FREE char *real = file_real_path(path);
    *memo(real) = true;
}

bool file_is_input(const char *path) {
    AUTO_FREE char *real = file_real_path(path);
    return *memo(real);
}

bool file_read(const char *path, size_t limit, Text *bytes, Error *error) {
    if (database_files_include(path))
        return FAIL_INPUT(error, "%s is an arena database, or a part of one; name another file",
                          path);
    file_note_input(path);
    AUTO(FILE) *file = fopen(path, "rbe");
    char chunk[CHUNK];
    size_t total = 0;
    for (size_t got = 0; file && total <= limit && (got = fread(chunk, 1, CHUNK, file));
         total += got)
        text_add_bytes(bytes, chunk, got);
    if (!file || ferror(file))
        return FAIL_INPUT(error, "cannot read %s: %s", path, strerror(errno));
    return total <= limit || FAIL_INPUT(error, "%s is larger than the limit of %s bytes", path,
                                        number_count(limit).text);
}

static char *with_plain_lines(const char *at) {
    static const char no_break_space[] = "\xC2\xA0";
    Text lines = {0};
    if (strncmp(at, BYTE_ORDER_MARK, 3) == 0)
        at += 3;
    for (; *at; at++) {
        if (strncmp(at, no_break_space, 2) == 0) { /* as text pasted from a web page has */
            text_add_char(&lines, ' ');
            at++;
        } else if (*at != '\r') {
            text_add_char(&lines, *at);
        } else if (at[1] != '\n') {
            text_add_char(&lines, '\n');
        }
    }
    if (lines.length && lines.bytes[lines.length - 1] != '\n')
        text_add_char(&lines, '\n');
    return text_take(&lines);
}

char *file_decode_text(const char *bytes, size_t size, Error *error) {
    AUTO(Decoder) decoder = {0};
    AUTO(Text) decoded = {0};
    decoder_feed(&decoder, bytes, size, true, &decoded);
    if (decoder.encoding == ENCODING_BROKEN || strlen(text_string(&decoded)) != decoded.length)
        error_set(error, ERROR_INPUT, "not a text file");
    else if (!utf8_is_valid(text_string(&decoded)))
        error_set(error, ERROR_INPUT, "the text is neither UTF-8 nor UTF-16; save it as UTF-8");
    else
        return with_plain_lines(text_string(&decoded));
    return NULL;
}

char *file_read_text(const char *path, size_t limit, Error *error) {
    AUTO(Text) bytes = {0};
    if (!file_read(path, limit, &bytes, error))
        return NULL;
    char *text = file_decode_text(text_string(&bytes), bytes.length, error);
    if (!text)
        error_prefix(error, "%s: ", path);
    return text;
}

char *proc_read(const char *path_format, ...) {
    char buffer[PATH_MAX];
    PASS_FORMAT(path_format, vsnprintf, buffer, sizeof buffer);
    AUTO_CLOSE const int file = open(buffer, O_RDONLY | O_CLOEXEC);
    Text text = {0};
    for (ssize_t got = 0; file >= 0 && (got = read(file, buffer, sizeof buffer)) > 0;)
        text_add_bytes(&text, buffer, (size_t)got);
    return text_take(&text);
}

Ids proc_list(const char *path_format, ...) {
    char path[PATH_MAX];
    PASS_FORMAT(path_format, vsnprintf, path, sizeof path);
    Ids ids = {0};
    AUTO(DIR) *folder = opendir(path);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
        if (isdigit((unsigned char)*entry->d_name))
            vector_add(&ids, (int)strtol(entry->d_name, NULL, 10));
    return ids;
}

static uint64_t stamp_of(const struct stat *status) {
    const struct timespec times[] = {status->st_mtim, status->st_ctim};
    return hash_bytes(hash_add(hash_add(status->st_dev, status->st_ino), (uint64_t)status->st_size),
                      times, sizeof times);
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : 0;
}

bool file_hash(const char *path, uint64_t *hash) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    _Atomic uint64_t *known = memo(number_hex(hash_add(stamp_of(&status), *hash)).text);
    if (*known) {
        *hash = *known;
        return true;
    }
    AUTO(FILE) *file = database_files_include(path) ? NULL : fopen(path, "rbe");
    if (!file)
        return false;
    /* A small file that has only just changed may change again within one tick of its clock. */
    const bool is_settled = status.st_size > 16 * CHUNK || time(NULL) > status.st_ctime + 1;
    char chunk[CHUNK];
    for (size_t got = 0; (got = fread(chunk, 1, CHUNK, file));)
        *hash = hash_bytes(*hash, chunk, got);
    if (is_settled && !ferror(file))
        *known = *hash;
    return !ferror(file);
}

bool file_make_parents(const char *path, Error *error) {
    AUTO_FREE char *folder = str_copy(path);
    for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return FAIL_SYSTEM(error, "cannot make the folder %s: %s", folder, strerror(errno));
        *slash = '/';
    }
    return true;
}

bool file_is_same(const char *a, const char *b) {
    struct stat one;
    struct stat other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool file_is_within(const char *path, const char *folder) {
    if (!path || !folder)
        return false;
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || strchr("/", path[length]));
}

char *file_path_in(const char *directory, const char *path) {
    if (!directory || path[0] == '/')
        return str_copy(path);
    const char *slash = strrchr(directory, '/');
    return str_format("%s%s%s", directory, slash && !slash[1] ? "" : "/", path);
}

/* ---- Databases ---- */

enum { APPLICATION_ID_AT = 68 };

/* A descriptor that this process already has for the file, or -1. */
static int find_descriptor(const struct stat *file) {
    AUTO_VECTOR Ids descriptors = proc_list("/proc/self/fd");
    struct stat status;
    vector_for (descriptor, &descriptors)
        if (fstat(*descriptor, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            return *descriptor;
    return -1;
}

static DatabaseHeader read_header(int descriptor) {
    char header[APPLICATION_ID_AT + sizeof(uint32_t) + 1] = "";
    const ssize_t got = pread(descriptor, header, sizeof header - 1, 0);
    if (got <= 0)
        return got == 0 ? HEADER_EMPTY : HEADER_UNREADABLE;
    if (!str_equal(header, "SQLite format 3"))
        return HEADER_OTHER;
    uint32_t application = 0;
    memcpy(&application, header + APPLICATION_ID_AT, sizeof application);
    return ntohl(application) == DATABASE_APPLICATION_ID ? HEADER_ARENA : HEADER_SQLITE;
}

/* A file that is open is read through the descriptor that it has; any other has no lock to lose. */
static DatabaseHeader peek(const char *path, int *held) {
    struct stat status;
    *held = -1;
    if (stat(path, &status) != 0)
        return HEADER_UNREADABLE;
    if (!S_ISREG(status.st_mode))
        return HEADER_OTHER;
    *held = find_descriptor(&status);
    if (*held >= 0)
        return read_header(*held);
    AUTO_CLOSE const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? HEADER_UNREADABLE : read_header(descriptor);
}

DatabaseHeader database_files_header(const char *path) {
    return peek(path, &(int){-1});
}

/* The mark of a database that we have open may so far be only in its log. */
static bool is_database(const char *path, int *held) {
    const DatabaseHeader header = peek(path, held);
    return header == HEADER_ARENA || (header == HEADER_SQLITE && *held >= 0);
}

bool database_files_include(const char *path) {
    int held = -1;
    if (is_database(path, &held))
        return true;
    /* The name by which it was opened gives away a hard link. */
    AUTO_FREE char *name =
        file_real_path(held >= 0 ? phrase_format("/proc/self/fd/%d", held).text : path);
    if (fnmatch("*-@(wal|shm|journal|lock)", name, FNM_EXTMATCH) != 0)
        return false;
    *strrchr(name, '-') = '\0';
    return is_database(name, &held);
}
