/* A piece of a larger text, such as a mapped book, which has no NUL after it. */
#pragma once

#include "base/utf8.h"

#include <strings.h>

typedef struct {
    const char *at, *end;
} Span;

static inline size_t span_length(Span span) {
    return (size_t)(span.end - span.at);
}

/* The arguments for "%.*s", cut to a length that suits a message. */
#define SPAN_SHOWN(span) (int)(span_length(span) < 40 ? span_length(span) : 40), (span).at

/* Letter case is ignored. */
static inline bool span_is(Span span, const char *word) {
    return span_length(span) == strlen(word) && strncasecmp(span.at, word, strlen(word)) == 0;
}

/* Steps over `prefix` if it is there. */
static inline bool span_skip(Span *span, const char *prefix) {
    const size_t length = strlen(prefix);
    if (span_length(*span) < length || memcmp(span->at, prefix, length) != 0)
        return false;
    span->at += length;
    return true;
}

/* Steps over white space, byte order marks (files get joined), and the end mark of DOS. */
static inline void span_skip_blanks(Span *span) {
    while (span->at < span->end) {
        const char next = *span->at;
        if (next == ' ' || (next >= '\t' && next <= '\r') || next == '\x1A')
            span->at++;
        else if (next != '\xEF' || !span_skip(span, BYTE_ORDER_MARK))
            return;
    }
}
