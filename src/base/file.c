#include "base/file.h"

#include "base/database_files.h"
#include "base/decoder.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/number.h"
#include "base/str.h"
#include "base/utf8.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL_INPUT(error, "cannot read %s: %s", path, strerror(errno));
    char chunk[CHUNK];
    size_t total = 0;
    for (size_t got = 0; total <= limit && (got = fread(chunk, 1, CHUNK, file)); total += got)
        text_add_bytes(bytes, chunk, got);
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return FAIL_INPUT(error, "cannot read %s: %s", path, strerror(cause));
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
    Decoder decoder = {0};
    Text decoded = {0};
    char *text = NULL;
    decoder_feed(&decoder, bytes, size, true, &decoded);
    if (decoder.encoding == ENCODING_BROKEN || strlen(text_string(&decoded)) != decoded.length)
        error_set(error, ERROR_INPUT, "not a text file");
    else if (!utf8_is_valid(text_string(&decoded)))
        error_set(error, ERROR_INPUT, "the text is neither UTF-8 nor UTF-16; save it as UTF-8");
    else
        text = with_plain_lines(text_string(&decoded));
    decoder_free(&decoder);
    text_free(&decoded);
    return text;
}

char *file_read_text(const char *path, size_t limit, Error *error) {
    Text bytes = {0};
    char *text = NULL;
    if (file_read(path, limit, &bytes, error)) {
        text = file_decode_text(text_string(&bytes), bytes.length, error);
        if (!text)
            error_prefix(error, "%s: ", path);
    }
    text_free(&bytes);
    return text;
}

bool file_hash(const char *path, uint64_t *hash) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || database_files_include(path))
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char chunk[CHUNK];
    for (size_t got = 0; (got = fread(chunk, 1, CHUNK, file));)
        *hash = hash_bytes(*hash, chunk, got);
    const bool whole = !ferror(file);
    fclose(file);
    return whole;
}

bool file_make_parents(const char *path, Error *error) {
    char *folder = str_copy(path);
    bool made = true;
    for (char *slash = folder; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            made = FAIL_SYSTEM(error, "cannot make the folder %s: %s", folder, strerror(errno));
        *slash = '/';
    }
    free(folder);
    return made;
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
