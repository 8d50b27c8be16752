#include "engine/players/exchanges.h"

#include "base/str.h"

#include <string.h>

#define WORD_ENDS " \n\","

static size_t at_most_an_end(size_t size) {
    return size < EXCERPT_END_SIZE ? size : EXCERPT_END_SIZE;
}

/* The tail ends at the end of its buffer. */
static void add(Excerpt *excerpt, const char *bytes, size_t size) {
    const size_t in_head = at_most_an_end(excerpt->length);
    memcpy(excerpt->head + in_head, bytes, at_most_an_end(in_head + size) - in_head);
    excerpt->length += size;
    if (excerpt->length <= EXCERPT_END_SIZE)
        return;
    const size_t fresh = at_most_an_end(size);
    memmove(excerpt->tail, excerpt->tail + fresh, EXCERPT_END_SIZE - fresh);
    memcpy(excerpt->tail + EXCERPT_END_SIZE - fresh, bytes + size - fresh, fresh);
}

void exchanges_add_sent(Exchanges *exchanges, const char *bytes, size_t size) {
    if (exchanges->ring[exchanges->latest].heard.length > 0) {
        const size_t next = exchanges->latest = (exchanges->latest + 1) % EXCHANGES_KEPT;
        exchanges->ring[next].sent.length = exchanges->ring[next].heard.length = 0;
    }
    add(&exchanges->ring[exchanges->latest].sent, bytes, size);
}

void exchanges_add_heard(Exchanges *exchanges, const char *bytes, size_t size) {
    add(&exchanges->ring[exchanges->latest].heard, bytes, size);
}

static void add_lines(Text *lines, char sign, const Excerpt *excerpt) {
    size_t in_head = at_most_an_end(excerpt->length);
    size_t in_tail = at_most_an_end(excerpt->length - in_head);
    if (in_head + in_tail < excerpt->length) { /* half of a secret would not be known for one */
        while (in_head > 1 && !strchr(WORD_ENDS, excerpt->head[in_head - 1]))
            in_head--;
        while (in_tail > 1 && !strchr(WORD_ENDS, excerpt->tail[EXCERPT_END_SIZE - in_tail]))
            in_tail--;
    }
    Text whole = {0};
    text_add_bytes(&whole, excerpt->head, in_head);
    if (in_head + in_tail < excerpt->length)
        text_format(&whole, " [%zu more bytes] ", excerpt->length - in_head - in_tail);
    text_add_bytes(&whole, excerpt->tail + EXCERPT_END_SIZE - in_tail, in_tail);
    str_blank_zeros(whole.bytes, whole.length);
    for (char *rest = whole.bytes; rest;) {
        const char *line = strsep(&rest, "\r\n");
        if (*line)
            text_format(lines, "%s%c %s", lines->length ? "\n" : "", sign, line);
    }
    text_free(&whole);
}

void exchanges_quote(const Exchanges *exchanges, char *buffer, size_t size) {
    Text lines = {0};
    for (size_t i = 1; i <= EXCHANGES_KEPT; i++) {
        add_lines(&lines, '>', &exchanges->ring[(exchanges->latest + i) % EXCHANGES_KEPT].sent);
        add_lines(&lines, '<', &exchanges->ring[(exchanges->latest + i) % EXCHANGES_KEPT].heard);
    }
    const char *kept = text_string(&lines);
    while (strlen(kept) >= size && strchr(kept, '\n'))
        kept = strchr(kept, '\n') + 1;
    str_fit(buffer, size, kept);
    text_free(&lines);
}
