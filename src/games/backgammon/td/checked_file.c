#include "games/backgammon/td/checked_file.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/output.h"
#include "base/str.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are images of memory");

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t size;
    uint64_t checksum;
} Header;

static bool check(const SealedFormat *format, const char *bytes, size_t size, Contents *contents,
                  Error *error) {
    Header header;
    if (size < sizeof header || memcmp(bytes, format->magic, sizeof header.magic) != 0)
        return FAIL_INPUT(error, "not a %s; arena train makes them", format->name);
    memcpy(&header, bytes, sizeof header);
    size -= sizeof header;
    if (header.version < 1 || header.version > format->version)
        return FAIL_INPUT(error, "a %s of version %u, but this arena reads versions 1 to %u",
                          format->name, header.version, format->version);
    if (size != header.size)
        return FAIL_INPUT(error, "the %s is damaged: it is too %s", format->name,
                          size < header.size ? "short" : "long");
    if (hash_bytes(0, bytes + sizeof header, size) != header.checksum)
        return FAIL_INPUT(error, "the %s is damaged: its checksum is wrong", format->name);
    *contents = (Contents){header.version, bytes + sizeof header, size};
    return true;
}

bool contents_take(Contents *contents, void *into, size_t size) {
    if (size > contents->size)
        return false;
    if (into)
        memcpy(into, contents->bytes, size);
    contents->bytes += size;
    contents->size -= size;
    return true;
}

void *checked_file_open(const SealedFormat *format, const void *bytes, size_t size, Error *error) {
    Contents contents;
    if (!check(format, bytes, size, &contents, error))
        return NULL;
    void *parsed = format->parse(&contents);
    if (!parsed)
        error_set(error, ERROR_INPUT, "the %s is damaged: its contents do not fit together",
                  format->name);
    return parsed;
}

void *checked_file_read(const SealedFormat *format, const char *path, Error *error) {
    Text bytes = {0};
    void *parsed = NULL;
    if (file_read(path, format->most_size, &bytes, error)) {
        parsed = checked_file_open(format, text_string(&bytes), bytes.length, error);
        if (!parsed)
            error_prefix(error, "%s: ", path);
    }
    text_free(&bytes);
    return parsed;
}

bool checked_file_write(const SealedFormat *format, const char *path, const Piece *pieces,
                        size_t count, Error *error) {
    Header header = {.version = format->version};
    Text bytes = {0};
    text_add_bytes(&bytes, &header, sizeof header);
    for (size_t i = 0; i < count; i++)
        text_add_bytes(&bytes, pieces[i].bytes, pieces[i].size);
    memcpy(header.magic, format->magic, sizeof header.magic);
    header.size = (uint32_t)(bytes.length - sizeof header);
    header.checksum = hash_bytes(0, bytes.bytes + sizeof header, header.size);
    memcpy(bytes.bytes, &header, sizeof header);
    AUTO_FREE char *name = str_format("a %s", format->name);
    const FileKind kind = {name, format->magic, .updated = true};
    const bool written = output_write(path, &kind, bytes.bytes, bytes.length, error);
    text_free(&bytes);
    return written;
}
