#include "backgammon/td/checked_file.h"

#include "base/file.h"
#include "base/hash.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are images of memory");

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t size;
    uint64_t checksum;
} Header;

static bool check(const SealedFormat *format, const char *bytes, size_t size, Error *error) {
    Header header;
    if (size < sizeof header || memcmp(bytes, format->magic, sizeof header.magic) != 0)
        return FAIL_INPUT(error, "not a %s; arena train makes them", format->name);
    memcpy(&header, bytes, sizeof header);
    size -= sizeof header;
    if (header.version != format->version)
        return FAIL_INPUT(error, "a %s of version %u, but this arena reads version %u",
                          format->name, header.version, format->version);
    if (size != header.size || size < format->least_size || size > format->most_size)
        return FAIL_INPUT(error, "the %s is damaged: it is too %s", format->name,
                          size < header.size || size < format->least_size ? "short" : "long");
    if (hash_bytes(0, bytes + sizeof header, size) != header.checksum)
        return FAIL_INPUT(error, "the %s is damaged: its checksum is wrong", format->name);
    return true;
}

size_t checked_file_open(const SealedFormat *format, const void *bytes, size_t size, void *contents,
                         Error *error) {
    if (!check(format, bytes, size, error))
        return 0;
    memcpy(contents, (const char *)bytes + sizeof(Header), size - sizeof(Header));
    return size - sizeof(Header);
}

size_t checked_file_read(const SealedFormat *format, const char *path, void *contents,
                         Error *error) {
    Text bytes = {0};
    size_t size = 0;
    /* The slack lets a file of another version be named as such. */
    if (file_read(path, 4 * format->most_size, &bytes, error)) {
        size = checked_file_open(format, text_string(&bytes), bytes.length, contents, error);
        if (size == 0)
            error_prefix(error, "%s: ", path);
    }
    text_free(&bytes);
    return size;
}

bool checked_file_write(const SealedFormat *format, const char *path, const void *contents,
                        size_t size, Error *error) {
    Header header = {.version = format->version,
                     .size = (uint32_t)size,
                     .checksum = hash_bytes(0, contents, size)};
    memcpy(header.magic, format->magic, sizeof header.magic);
    Text bytes = {0};
    text_add_bytes(&bytes, &header, sizeof header);
    text_add_bytes(&bytes, contents, size);
    const bool written = file_write(path, bytes.bytes, bytes.length, error);
    text_free(&bytes);
    return written;
}
