#include "base/ini.h"

#include "base/file.h"
#include "base/secret.h"
#include "base/str.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Ini *ini;
    const char *rest; /* of the text */
    int line;
    char *value; /* of the latest line */
    size_t items;
    Error *error;
    bool failed;
} Reader;

bool ini_file_blame(const Ini *ini, int line, Error *error) {
    /* The first line to be blamed is the nearest to the fault. */
    if (!ini->path || (strncmp(error->message, ini->path, strlen(ini->path)) == 0 &&
                       error->message[strlen(ini->path)] == ':'))
        return false;
    return FAIL_WITHIN(error, "%s:%d: ", ini->path, line);
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

/* Cuts off a comment that is not within quotes, and then the quotes if they hold the whole. */
static char *bare_value(char *value) {
    for (char *at = value; *at; at++) {
        const bool starts_word = at == value || is_blank(at[-1]) || strchr(":,=", at[-1]);
        char *closing = starts_word && strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;
        if (closing) {
            at = closing;
        } else if (strchr(";#", *at) && (at == value || is_blank(at[-1]))) {
            *at = '\0';
            break;
        }
    }
    value = str_trim(value);
    char *closing = *value && strchr("\"'", *value) ? strchr(value + 1, *value) : NULL;
    if (!closing || closing[1])
        return value;
    *closing = '\0';
    return value + 1;
}

Section *ini_file_add_section(Ini *ini, const char *kind, const char *name, int line) {
    ini->sections = memory_reserve(ini->sections, &ini->capacity, ini->count + 1, sizeof(Section));
    Section *section = &ini->sections[ini->count++];
    *section = (Section){.kind = str_copy(kind), .name = str_copy(name), .line = line};
    return section;
}

IniEntry *section_add(Section *section, const char *key, const char *value, int line) {
    section->entries =
        memory_reserve(section->entries, &section->capacity, section->count + 1, sizeof(IniEntry));
    section->entries[section->count] = (IniEntry){str_copy(key), secret_hide(value), line, false};
    return &section->entries[section->count++];
}

/* inih tells of a section only through its entries, and cuts its name short. */
static bool read_heading(Reader *reader, const char *line) {
    AUTO_FREE char *copy = str_copy(line + 1);
    char *after = copy;
    char *kind = str_trim(strsep(&after, "]"));
    const bool closed = after && !*bare_value(after);
    if (closed) {
        static const char two_words[] = "round robin";
        const size_t skipped =
            strncasecmp(kind, two_words, strlen(two_words)) ? 0 : strlen(two_words);
        char *name = kind + skipped + strcspn(kind + skipped, " \t:");
        if (*name)
            *name++ = '\0';
        ini_file_add_section(reader->ini, kind, bare_value(str_trim(name)), reader->line);
    }
    return closed || FAIL_AT(reader->ini, reader->line, reader->error,
                             "a heading is [kind] or [kind name], alone on its line");
}

/* Gives inih a line without its indentation, which it would take for a continuation, and without
 * its value, which it would cut at a ';' within quotes, or at a length that varies by build. */
static char *next_line(char *buffer, int size, void *context) {
    Reader *reader = context;
    if (reader->failed || !*reader->rest)
        return NULL;
    const char *line = reader->rest + strspn(reader->rest, " \t");
    const size_t length = strcspn(line, "\n");
    reader->rest = line + length + (line[length] == '\n');
    reader->line++;
    const bool is_item = length > 0 && !strchr(";#", *line);
    const bool is_entry = is_item && *line != '[';
    const size_t key = strcspn(line, "=:\n");
    const size_t given = is_entry ? key + (key < length) : 0;
    reader->items += is_item;
    free(reader->value);
    reader->value = str_format("%.*s", (int)(length - given), line + given);
    bool ok = true;
    if (length > INI_FILE_LINE_MAX)
        ok = FAIL_AT(reader->ini, reader->line, reader->error,
                     "the line is longer than the limit of %d bytes", INI_FILE_LINE_MAX);
    else if (given + 3 > (size_t)size)
        ok = FAIL_AT(reader->ini, reader->line, reader->error,
                     "expected key = value, with a key of at most %d bytes", size - 4);
    else if (reader->items > INI_FILE_ITEMS_MAX)
        ok =
            FAIL_AT(reader->ini, reader->line, reader->error,
                    "the file has more than the limit of %d headings and keys", INI_FILE_ITEMS_MAX);
    if (ok) {
        memcpy(buffer, line, given);
        buffer[given] = '\0';
        ok = *line != '[' || read_heading(reader, reader->value);
    }
    reader->failed = !ok;
    return ok ? buffer : NULL;
}

static int take_entry(void *context, const char *heading, const char *key, const char *empty) {
    const Reader *reader = context;
    Ini *ini = reader->ini;
    Section *section = ini->count ? &ini->sections[ini->count - 1]
                                  : ini_file_add_section(ini, "defaults", "", reader->line);
    AUTO_FREE char *key_copy = str_copy(key);
    char *value = str_trim(reader->value);
    const bool quoted = *value == '"' || *value == '\'';
    section_add(section, bare_value(key_copy), bare_value(value), reader->line)->quoted = quoted;
    return 1;
}

bool ini_file_parse(const char *text, const char *path, Ini *ini, Error *error) {
    *ini = (Ini){.path = str_copy(path)};
    Reader reader = {.ini = ini, .rest = text, .error = error};
    const int bad_line = ini_parse_stream(next_line, &reader, take_entry, &reader);
    free(reader.value);
    if (bad_line != 0)
        return FAIL_AT(ini, bad_line, error,
                       "expected key = value, or a [heading]; a value cannot go on to a second "
                       "line, but the key of a list may be repeated");
    return !reader.failed;
}

bool ini_file_read(const char *path, Ini *ini, Error *error) {
    *ini = (Ini){0};
    AUTO_FREE char *text = file_read_text(path, INI_FILE_SIZE_MAX, error);
    return text && ini_file_parse(text, path, ini, error);
}

void ini_file_free(Ini *ini) {
    for (size_t i = 0; i < ini->count; i++) {
        Section *section = &ini->sections[i];
        for (size_t j = 0; j < section->count; j++) {
            free(section->entries[j].key);
            free(section->entries[j].value);
        }
        free(section->entries);
        free(section->kind);
        free(section->name);
    }
    free(ini->sections);
    free(ini->path);
    *ini = (Ini){0};
}

const IniEntry *section_find(const Section *section, const char *key) {
    for (size_t i = section->count; i-- > 0;)
        if (str_same_name(section->entries[i].key, key))
            return &section->entries[i];
    return NULL;
}
