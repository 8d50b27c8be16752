#include "base/decoder.h"

#include <errno.h>
#include <stdint.h>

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
