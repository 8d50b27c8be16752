#include "base/utf8.h"

#include <errno.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

enum { KEPT_BYTES = 0x10FE00 };

typedef enum { MEND, KEEP, RESTORE } Recoding;

static char *recode(const char *string, Recoding how) {
    Text text = {0};
    for (const uint8_t *at = (const uint8_t *)string; *at;) {
        ucs4_t code = 0;
        const int size = u8_strmbtouc(&code, at);
        uint8_t stand_in[4];
        if (size < 0)
            text_add_bytes(&text, stand_in,
                           (size_t)u8_uctomb(stand_in, how == MEND ? 0xFFFD : KEPT_BYTES + *at, 4));
        else if (how == RESTORE && (code & ~0x7FU) == KEPT_BYTES + 0x80)
            text_add_char(&text, (char)code);
        else
            text_add_bytes(&text, at, (size_t)size);
        at += size < 0 ? 1 : size;
    }
    return text_take(&text);
}

char *utf8_mend(const char *string) {
    return recode(string, MEND);
}

char *utf8_keep_bytes(const char *string) {
    return recode(string, KEEP);
}

char *utf8_restore_bytes(const char *string) {
    return recode(string, RESTORE);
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
        const int length = u8_strmbtouc(&code, (const uint8_t *)string);
        if (length > 0 && is_printable(code))
            text_add_bytes(text, string, (size_t)length);
        else if (*string == '\n' || *string == '\t')
            text_add(text, *string == '\n' ? "\\n" : "\\t");
        else if (length > 1)
            text_format(text, "\\u%04x", (unsigned)code);
        else
            text_format(text, "\\x%02x", (unsigned char)*string);
        string += length > 0 ? length : 1;
    }
}

void utf8_add_escaped(Text *text, const char *string, const char *special) {
    AUTO(Text) printable = {0};
    utf8_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++)
        text_format(text, strchr(special, *at) ? "\\%c" : "%c", *at);
}

size_t utf8_width(const char *string) {
    return (size_t)u8_strwidth((const uint8_t *)string, "UTF-8");
}

void utf8_add_message(Text *text, const char *message, void (*add)(Text *, const char *),
                      const char *line_break) {
    for (const char *end = NULL; (end = strstr(message, ERROR_QUOTE));) {
        AUTO_FREE char *line = str_format("%.*s", (int)(end - message), message);
        add(text, line);
        text_add(text, line_break);
        message = end + strlen(ERROR_QUOTE);
    }
    add(text, message);
}

void xml_add_text(Text *xml, const char *string) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    AUTO(Text) printable = {0};
    utf8_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            text_add(xml, entities[found - special]);
        else
            text_add_char(xml, *at);
    }
}

/* Markdown shows a character reference as its character, and never takes it for markup. */
void markdown_add_text(Text *markdown, const char *string) {
    AUTO(Text) printable = {0};
    utf8_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++)
        text_format(markdown, strchr("<>&|\\`*_[]~$@#!", *at) ? "&#%d;" : "%c", *at);
}

/* ---- Decoding ---- */

/* Without a BOM, UTF-16 shows in the zero byte of its first character. */
static void choose_encoding(Decoder *decoder) {
    const unsigned char *start = (const unsigned char *)decoder->raw.bytes;
    decoder->encoding = ENCODING_UTF8;
    if (decoder->raw.length < 2)
        return;
    const bool little = (start[0] == 0xFF && start[1] == 0xFE) || (start[0] && !start[1]);
    const bool big = (start[0] == 0xFE && start[1] == 0xFF) || (!start[0] && start[1]);
    if (little || big) {
        decoder->converter = iconv_open("UTF-8", little ? "UTF-16LE" : "UTF-16BE");
        decoder->encoding = (intptr_t)decoder->converter == -1 ? ENCODING_BROKEN : ENCODING_WIDE;
    }
}

/* Half a character stays in `raw` for the next time. */
static void convert(Decoder *decoder, bool last, Text *text) {
    char *from = decoder->raw.bytes;
    size_t left = decoder->raw.length;
    size_t room = 2 * left;
    char *to = text_extend(text, room);
    const int cause = iconv(decoder->converter, &from, &left, &to, &room) == (size_t)-1 ? errno : 0;
    text_truncate(text, text->length - room);
    text_drop_front(&decoder->raw, decoder->raw.length - left);
    if (cause == EILSEQ || (last && left > 0)) {
        iconv_close(decoder->converter);
        decoder->encoding = ENCODING_BROKEN;
    }
}

void decoder_feed(Decoder *decoder, const void *bytes, size_t size, bool last, Text *text) {
    Text *raw = &decoder->raw;
    text_add_bytes(raw, bytes, size);
    if (decoder->encoding == ENCODING_UNKNOWN &&
        (raw->length >= 2 || last || *text_string(raw) == '\n'))
        choose_encoding(decoder);
    if (decoder->encoding == ENCODING_WIDE) {
        convert(decoder, last, text);
    } else if (decoder->encoding == ENCODING_UTF8) {
        text_add_bytes(text, raw->bytes, raw->length);
        text_clear(raw);
    }
}

void decoder_free(Decoder *decoder) {
    if (decoder->encoding == ENCODING_WIDE)
        iconv_close(decoder->converter);
    text_free(&decoder->raw);
}
