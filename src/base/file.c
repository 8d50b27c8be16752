#include "base/file.h"

#include "base/database_files.h"
#include "base/decoder.h"
#include "base/draft.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/str.h"
#include "base/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 16384 };

static bool refuse_database(const char *path, Error *error) {
    return FAIL_INPUT(error, "%s is an arena database, or a part of one; name another file", path);
}

bool file_read(const char *path, size_t limit, Text *bytes, Error *error) {
    if (database_files_include(path))
        return refuse_database(path, error);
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

bool file_write_with(const char *path, FileWriter *write, void *context, Error *error) {
    if (database_files_include(path))
        return refuse_database(path, error);
    if (!file_make_parents(path, error))
        return false;
    /* A rename would replace a link or a device instead of writing to it; and /dev/stdout may stand
     * for a file that already holds output. */
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        const bool appends = strncmp(path, "/dev/std", strlen("/dev/std")) == 0;
        return write_and_close(path, fopen(path, appends ? "abe" : "wbe"), write, context, error);
    }
    Draft draft;
    const bool ok = write_and_close(path, draft_begin(&draft, path), write, context, error) &&
                    (rename(draft.path, path) == 0 || cannot_write(path, error));
    draft_end(&draft);
    return ok;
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

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
    return file_write_with(path, write_contents, &(Contents){bytes, size}, error);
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
