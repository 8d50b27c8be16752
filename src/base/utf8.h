/* Users' text, made safe to store and to show. */
#pragma once

#include "base/str.h"

#include <iconv.h>

bool utf8_is_valid(const char *string);

/* Copies, to be freed. The first has U+FFFD for each byte that is not UTF-8. The second has a
 * character for private use, which the third turns back. */
NEVER_NULL char *utf8_mend(const char *string);
NEVER_NULL char *utf8_keep_bytes(const char *string);
NEVER_NULL char *utf8_restore_bytes(const char *string);

/* Adds `string` with control characters and stray bytes spelled out (\n, \x1b), so that it
 * stays on one line, cannot steer a terminal, and holds only characters that XML allows. */
void utf8_add_printable(Text *text, const char *string);

/* The same, with a backslash before each of the `special` characters. */
void utf8_add_escaped(Text *text, const char *string, const char *special);

/* Adds a message through `add`, which is utf8_add_printable or its like, with `line_break` in place
 * of each ERROR_QUOTE. */
void utf8_add_message(Text *text, const char *message, void (*add)(Text *, const char *),
                      const char *line_break);

/* The columns that printable text takes on a terminal. */
size_t utf8_width(const char *string);

/* Adds `string`, which may hold any bytes, so that it is well-formed XML or HTML both between tags
 * and in a quoted attribute. What cannot be printed is spelled out, as by utf8_add_printable. */
void xml_add_text(Text *xml, const char *string);

/* The same for Markdown. */
void markdown_add_text(Text *markdown, const char *string);

/* ---- Decoding ---- */

/* Turns bytes into UTF-8 as they arrive. They may be UTF-8, which is passed on unchecked, or UTF-16
 * in either byte order. A BOM is passed on too. `Decoder decoder = {0}` is ready. */

#define BYTE_ORDER_MARK "\xEF\xBB\xBF" /* in UTF-8 */

typedef struct {
    Text raw; /* bytes that are not yet decoded */
    enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_WIDE, ENCODING_BROKEN } encoding;
    iconv_t converter;
} Decoder;

/* Adds to `text` all that can be decoded so far. `last` marks the end of the input. */
void decoder_feed(Decoder *decoder, const void *bytes, size_t size, bool last, Text *text);
void decoder_free(Decoder *decoder);
CLEANUP_VALUE(Decoder, decoder_free);
