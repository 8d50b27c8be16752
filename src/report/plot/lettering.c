#include "report/plot/lettering.h"

#include "base/utf8.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ELLIPSIS "…"

static bool continues(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* In ems. A character's whole width goes to its first byte. */
static double advance(char byte) {
    const unsigned char code = (unsigned char)byte;
    if (code >= 0x80)
        return continues(byte) ? 0 : code >= 0xF0 ? 1.3 : code >= 0xE0 ? 1.05 : 0.72;
    if (strchr("fijlrtI !'(),-./:;[\\]`{|}", code))
        return 0.32;
    if (strchr("mMW@%", code))
        return 0.95;
    return (code >= 'A' && code <= 'Z') || strchr("w&", code) ? 0.74 : 0.57;
}

double lettering_width(const char *text, double size) {
    Text printable = {0};
    utf8_add_printable(&printable, text);
    double ems = 0;
    for (const char *at = text_string(&printable); *at; at++)
        ems += advance(*at);
    text_free(&printable);
    return ems * size;
}

/* How many bytes from the start of `text` fit in `ems`, and in `room` bytes. */
static size_t head_length(const char *text, double ems, size_t room) {
    size_t length = 0;
    while (text[length] && length < room && (ems -= advance(text[length])) >= 0)
        length++;
    while (length > 0 && continues(text[length]))
        length--;
    return length;
}

/* The longest end of `text` that fits likewise. */
static const char *tail_of(const char *text, double ems, size_t room) {
    const char *tail = text + strlen(text);
    while (tail > text && room-- > 0 && (ems -= advance(tail[-1])) >= 0)
        tail--;
    while (continues(*tail))
        tail++;
    return tail;
}

/* Shortens a full line so that it ends between words, if that leaves most of it. */
static size_t break_length(const char *text, size_t length) {
    for (size_t at = length; text[length] && at > length / 2; at--)
        if (strchr(" ,:/-_", text[at - 1]))
            return at;
    return length;
}

Lettering lettering_fit(const char *text, double size, double width, size_t lines) {
    enum { ROOM = LETTERING_LINE_SIZE / 2 - sizeof ELLIPSIS };
    const double ems = width / size;
    Text printable = {0};
    utf8_add_printable(&printable, text);
    Lettering result = {0};
    for (const char *rest = text_string(&printable); *rest && result.count < lines;) {
        char *line = result.lines[result.count++];
        size_t length = head_length(rest, ems, ROOM);
        if (rest[length] && result.count == lines) {
            const double head = lines == 1 ? ems / 2 : 0;
            snprintf(line, LETTERING_LINE_SIZE, "%.*s" ELLIPSIS "%s",
                     (int)head_length(rest, head, ROOM), rest, tail_of(rest, ems - head - 1, ROOM));
        } else {
            length = break_length(rest, length);
            memcpy(line, rest, length);
        }
        rest += length;
        result.width = fmax(result.width, lettering_width(line, size));
    }
    text_free(&printable);
    return result;
}
