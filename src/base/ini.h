/* An INI file as its sections and entries, each with its line. Indentation means nothing, a value
 * may be quoted, and ';' or '#' after a space starts a comment. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

enum { INI_FILE_SIZE_MAX = 1 << 20, INI_FILE_LINE_MAX = 32768, INI_FILE_ITEMS_MAX = 10000 };

typedef struct {
    char *key;
    char *value;
    int line;    /* 0 for a flag */
    bool quoted; /* the value began with a quote */
} IniEntry;

/* [kind name]. Entries before the first heading are in a section of the kind "defaults". */
typedef struct {
    char *kind;
    char *name; /* "" if it has none */
    int line;
    VECTOR(IniEntry) entries;
} Section;

void section_free(Section *section);

typedef struct {
    char *path; /* for errors; NULL if it was built, and not read */
    VECTOR(Section) sections;
} Ini;

/* Whether or not these succeed, `ini` is to be freed. */
bool ini_file_read(const char *path, Ini *ini, Error *error);
bool ini_file_parse(const char *text, const char *path, Ini *ini, Error *error);
void ini_file_free(Ini *ini);
CLEANUP_VALUE(Ini, ini_file_free);

/* For building one. Each result lasts until the next of its kind is added. */
Section *ini_file_add_section(Ini *ini, const char *kind, const char *name, int line);
IniEntry *section_add(Section *section, const char *key, const char *value, int line);

/* Puts "path:line: " before the message. Returns false. */
bool ini_file_blame(const Ini *ini, int line, Error *error);

#define FAIL_AT(ini, line, error, ...)                                                             \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), ini_file_blame(ini, line, error), false)

/* The last entry with this key, or NULL; and its value. */
const IniEntry *section_find(const Section *section, const char *key);
const char *section_value(const Section *section, const char *key);

/* Puts the entry's key before the message, as a flag if `ini` is NULL, and else with its line. */
bool ini_entry_blame(const Ini *ini, const IniEntry *entry, Error *error);
