/* The last few exchanges with a program, as evidence for a forfeit. An exchange is all that arena
 * sent, and then all that came back. Every message passes through, so adding only copies bytes.
 * `Exchanges exchanges = {0}` is ready. */
#pragma once

#include <stddef.h>

enum { EXCHANGES_KEPT = 3, EXCERPT_END_SIZE = 150 };

/* The two ends of a text of any length. */
typedef struct {
    size_t length;
    char head[EXCERPT_END_SIZE], tail[EXCERPT_END_SIZE];
} Excerpt;

typedef struct {
    struct {
        Excerpt sent, heard;
    } ring[EXCHANGES_KEPT];
    size_t latest;
} Exchanges;

void exchanges_add_sent(Exchanges *exchanges, const char *bytes, size_t size);
void exchanges_add_heard(Exchanges *exchanges, const char *bytes, size_t size);

/* Lines that start with "> " if they were sent and "< " if heard; the latest, if not all fit. */
void exchanges_quote(const Exchanges *exchanges, char *buffer, size_t size);
