/* Turns bytes into UTF-8 as they arrive. They may be UTF-8, which is passed on unchecked, or UTF-16
 * in either byte order. A BOM is passed on too. `Decoder decoder = {0}` is ready. */
#pragma once

#include "base/text.h"

#include <iconv.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF" /* in UTF-8 */

typedef struct {
    Text raw; /* bytes that are not yet decoded */
    enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_WIDE, ENCODING_BROKEN } encoding;
    iconv_t converter;
} Decoder;

/* Adds to `text` all that can be decoded so far. `last` marks the end of the input. */
void decoder_feed(Decoder *decoder, const void *bytes, size_t size, bool last, Text *text);
void decoder_free(Decoder *decoder);
