#include "base/file.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/number.h"
#include "base/utf8.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>

enum { CHUNK = 16384, LINKS_MAX = 40 };

static Map inputs; /* by real path */
static pthread_mutex_t inputs_lock = PTHREAD_MUTEX_INITIALIZER;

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
    pthread_mutex_lock(&inputs_lock);
    map_add(&inputs, real);
    pthread_mutex_unlock(&inputs_lock);
}

bool file_is_input(const char *path) {
    AUTO_FREE char *real = file_real_path(path);
    pthread_mutex_lock(&inputs_lock);
    const bool found = map_find(&inputs, real) != NULL;
    pthread_mutex_unlock(&inputs_lock);
    return found;
}

bool file_read(const char *path, size_t limit, Text *bytes, Error *error) {
    if (database_files_include(path))
        return FAIL_INPUT(error, "%s is an arena database, or a part of one; name another file",
                          path);
    file_note_input(path);
    AUTO(FILE) *file = fopen(path, "rbe");
    if (!file)
        return FAIL_INPUT(error, "cannot read %s: %s", path, strerror(errno));
    char chunk[CHUNK];
    size_t total = 0;
    for (size_t got = 0; total <= limit && (got = fread(chunk, 1, CHUNK, file)); total += got)
        text_add_bytes(bytes, chunk, got);
    if (ferror(file))
        return FAIL_INPUT(error, "cannot read %s: %s", path, strerror(errno));
    if (total > limit)
        return FAIL_INPUT(error, "%s is larger than the limit of %s bytes", path,
                          number_count(limit).text);
    return true;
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

static uint64_t stamp_of(const struct stat *status) {
    const struct timespec times[] = {status->st_mtim, status->st_ctim};
    return hash_bytes(hash_add(hash_add(status->st_dev, status->st_ino), (uint64_t)status->st_size),
                      times, sizeof times);
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : 0;
}

/* Gives the hash that is known under `key`, or with `learns` notes it. */
static bool remember(uint64_t key, uint64_t *hash, bool learns) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Map hashes;
    pthread_mutex_lock(&lock);
    if (learns)
        *map_at(&hashes, number_hex(key).text, uint64_t) = *hash;
    const uint64_t *known = map_find(&hashes, number_hex(key).text);
    *hash = known ? *known : *hash;
    pthread_mutex_unlock(&lock);
    return known != NULL;
}

bool file_hash(const char *path, uint64_t *hash) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const uint64_t key = hash_add(stamp_of(&status), *hash);
    if (remember(key, hash, false))
        return true;
    AUTO(FILE) *file = database_files_include(path) ? NULL : fopen(path, "rbe");
    if (!file)
        return false;
    /* A small file that has only just changed may change again within one tick of its clock. */
    const bool is_settled = status.st_size > 16 * CHUNK || time(NULL) > status.st_ctime + 1;
    char chunk[CHUNK];
    for (size_t got = 0; (got = fread(chunk, 1, CHUNK, file));)
        *hash = hash_bytes(*hash, chunk, got);
    return !ferror(file) && (!is_settled || remember(key, hash, true));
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

static const char sqlite_magic[16] = "SQLite format 3";

/* A descriptor that this process already has for the file, or -1. */
static int find_descriptor(const struct stat *file) {
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return -1;
    int found = -1;
    for (const struct dirent *entry = NULL; found < 0 && (entry = readdir(descriptors));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        struct stat status;
        if (fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            found = descriptor;
    }
    closedir(descriptors);
    return found;
}

static DatabaseHeader read_header(int descriptor) {
    char header[APPLICATION_ID_AT + sizeof(uint32_t)] = "";
    const ssize_t got = pread(descriptor, header, sizeof header, 0);
    if (got <= 0)
        return got == 0 ? HEADER_EMPTY : HEADER_UNREADABLE;
    if (memcmp(header, sqlite_magic, sizeof sqlite_magic) != 0)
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
    int held = -1;
    return peek(path, &held);
}

/* The mark of a database that we have open may so far be only in its log. */
static bool is_database(const char *path, int *held) {
    const DatabaseHeader header = peek(path, held);
    return header == HEADER_ARENA || (header == HEADER_SQLITE && *held >= 0);
}

static bool is_side_file(const char *path) {
    static const char *const endings[] = {"-wal", "-shm", "-journal", "-lock"};
    char *real = realpath(path, NULL);
    AUTO_FREE char *name = real ? real : str_copy(path); /* it may be about to be made */
    char *ending = strrchr(name, '-');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        if (str_equal(ending, endings[i])) {
            *ending = '\0';
            return is_database(name, &(int){-1});
        }
    }
    return false;
}

bool database_files_include(const char *path) {
    int held = -1;
    if (is_database(path, &held))
        return true;
    /* The name by which it was opened gives away a hard link. */
    AUTO_FREE char *name = held >= 0 ? str_format("/proc/self/fd/%d", held) : str_copy(path);
    return is_side_file(name);
}
