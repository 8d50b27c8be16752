/* The syntax of SGF, apart from its meaning: a game as a stream of nodes and values. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Reads the main line: at each fork, the first variation. */
typedef struct {
    const char *at, *end;
    const char *token; /* where the last thing read, or the fault, begins */
    char property[8];  /* the name that the last value came under, in capitals */
    char value[16];    /* in small letters, without blanks; a longer one is cut short */
} SgfScanner;

typedef enum { SGF_NODE, SGF_VALUE, SGF_END, SGF_BROKEN } SgfToken;

/* Starts within the root node. It fails unless `text` is one game with every bracket closed. */
bool sgf_scan_start(SgfScanner *scanner, const char *text, size_t length, Error *error);

/* Fills `error` for SGF_BROKEN. */
SgfToken sgf_scan(SgfScanner *scanner, Error *error);
