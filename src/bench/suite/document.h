/* An INI file as its sections and entries, each with its line. Indentation means nothing, a value
 * may be quoted, and ';' or '#' after a space starts a comment. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { DOCUMENT_SIZE_MAX = 1 << 20, DOCUMENT_LINE_MAX = 32768, DOCUMENT_ITEMS_MAX = 10000 };

typedef struct {
    char *key;
    char *value;
    int line;
    bool quoted; /* the value began with a quote */
} Entry;

/* [kind name]. Entries before the first heading are in a section of the kind "defaults". */
typedef struct {
    char *kind;
    char *name; /* "" if it has none */
    int line;
    Entry *entries;
    size_t count, capacity;
} Section;

typedef struct {
    char *path; /* for errors */
    Section *sections;
    size_t count, capacity;
} Document;

/* Whether or not these succeed, `document` is to be freed. */
bool document_read(const char *path, Document *document, Error *error);
bool document_parse(const char *text, const char *path, Document *document, Error *error);
void document_free(Document *document);

/* Puts "path:line: " before the message. Returns false. */
bool document_blame(const Document *document, int line, Error *error);

#define FAIL_AT(document, line, error, ...)                                                        \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), document_blame(document, line, error), false)

/* The last entry with this key, or NULL. */
const Entry *section_find(const Section *section, const char *key);
