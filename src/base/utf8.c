#include "base/utf8.h"

#include "base/str.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

/* Returns the length of the character at `string`, or 0 if no valid one starts there. */
static size_t decode(const char *string, ucs4_t *code) {
    const int length = u8_strmbtouc(code, (const uint8_t *)string);
    return length > 0 ? (size_t)length : 0;
}

void utf8_add_valid(Text *text, const char *string) {
    for (ucs4_t code = 0; *string;) {
        const size_t length = decode(string, &code);
        if (length)
            text_add_bytes(text, string, length);
        else
            text_add(text, "\uFFFD");
        string += length ? length : 1;
    }
}

bool utf8_is_valid(const char *string) {
    return !u8_check((const uint8_t *)string, strlen(string));
}

static bool is_printable(ucs4_t code) {
    const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    const bool barred_from_xml = code == 0xFFFE || code == 0xFFFF;
    return !uc_is_cntrl(code) && !reorders && !barred_from_xml;
}

void utf8_add_printable(Text *text, const char *string) {
    for (ucs4_t code = 0; *string;) {
        const size_t length = decode(string, &code);
        if (length && is_printable(code))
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

void utf8_add_escaped(Text *text, const char *string, const char *special) {
    Text printable = {0};
    utf8_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++) {
        if (strchr(special, *at))
            text_add_char(text, '\\');
        text_add_char(text, *at);
    }
    text_free(&printable);
}

size_t utf8_width(const char *string) {
    return (size_t)u8_strwidth((const uint8_t *)string, "UTF-8");
}

void utf8_add_message(Text *text, const char *message, void (*add)(Text *, const char *),
                      const char *line_break) {
    for (const char *end = NULL; (end = strstr(message, ERROR_QUOTE));) {
        char *line = str_format("%.*s", (int)(end - message), message);
        add(text, line);
        text_add(text, line_break);
        free(line);
        message = end + strlen(ERROR_QUOTE);
    }
    add(text, message);
}
