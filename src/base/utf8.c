#include "base/utf8.h"

#include <stdint.h>

/* Returns the length of the character at `string`, or 0 if no valid one starts there. */
static size_t decode(const char *string, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xC2 || *code > 0xF4)
        return 0;
    const size_t length = 2U + (*code >= 0xE0) + (*code >= 0xF0);
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

void utf8_add_valid(Text *text, const char *string) {
    for (uint32_t code = 0; *string;) {
        const size_t length = decode(string, &code);
        if (length)
            text_add_bytes(text, string, length);
        else
            text_add(text, "\xEF\xBF\xBD");
        string += length ? length : 1;
    }
}

bool utf8_is_valid(const char *string) {
    for (uint32_t code = 0; *string;) {
        const size_t length = decode(string, &code);
        if (!length)
            return false;
        string += length;
    }
    return true;
}

static bool is_control(uint32_t code) {
    const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders;
}

void utf8_add_printable(Text *text, const char *string) {
    for (uint32_t code = 0; *string;) {
        const size_t length = decode(string, &code);
        if (length && !is_control(code))
            text_add_bytes(text, string, length);
        else if (*string == '\n' || *string == '\t')
            text_add(text, *string == '\n' ? "\\n" : "\\t");
        else if (length > 1)
            text_format(text, "\\u%04x", (unsigned)code);
        else
            text_format(text, "\\x%02x", (unsigned char)*string);
        string += length ? length : 1;
    }
}

/* wcwidth needs a locale, and arena keeps the C locale so that numbers read the same everywhere. */
static size_t width_of(uint32_t code) {
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {
        {0x0300, 0x036F, 0}, {0x200B, 0x200F, 0},   {0xFE00, 0xFE0F, 0},   {0x1100, 0x115F, 2},
        {0x2E80, 0xA4CF, 2}, {0xAC00, 0xD7A3, 2},   {0xF900, 0xFAFF, 2},   {0xFF00, 0xFF60, 2},
        {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

size_t utf8_width(const char *string) {
    size_t width = 0;
    for (uint32_t code = 0; *string;) {
        const size_t length = decode(string, &code);
        width += length ? width_of(code) : 1;
        string += length ? length : 1;
    }
    return width;
}
