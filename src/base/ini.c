#include "base/ini.h"

#include "base/file.h"
#include "base/secret.h"

#include <ctype.h>

bool ini_file_blame(const Ini *ini, int line, Error *error) {
    /* The first line to be blamed is the nearest to the fault. */
    if (!ini->path || (strncmp(error->message, ini->path, strlen(ini->path)) == 0 &&
                       error->message[strlen(ini->path)] == ':'))
        return false;
    return FAIL_WITHIN(error, "%s:%d: ", ini->path, line);
}

/* Cuts off a comment that is not within quotes, and then the quotes if they hold the whole. */
static char *bare_value(char *value) {
    for (char *at = value; *at; at++) {
        const bool starts_word =
            at == value || isblank((unsigned char)at[-1]) || strchr(":,=", at[-1]);
        char *closing = starts_word && strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;
        if (closing) {
            at = closing;
        } else if (strchr(";#", *at) && (at == value || isblank((unsigned char)at[-1]))) {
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
    return vector_add(&ini->sections, (Section){str_copy(kind), str_copy(name), .line = line});
}

IniEntry *section_add(Section *section, const char *key, const char *value, int line) {
    return vector_add(&section->entries,
                      (IniEntry){str_copy(key), secret_hide(value), line, false});
}

/* `text` follows the bracket. */
static bool read_heading(Ini *ini, char *text, int line, Error *error) {
    static const char two_words[] = "round robin";
    char *kind = str_trim(strsep(&text, "]"));
    if (!text || *bare_value(text))
        return FAIL_AT(ini, line, error, "a heading is [kind] or [kind name], alone on its line");
    const size_t skipped = strncasecmp(kind, two_words, strlen(two_words)) ? 0 : strlen(two_words);
    char *name = kind + skipped + strcspn(kind + skipped, " \t:");
    if (*name)
        *name++ = '\0';
    ini_file_add_section(ini, kind, bare_value(str_trim(name)), line);
    return true;
}

static bool read_entry(Ini *ini, char *text, int line, Error *error) {
    char *key = strsep(&text, "=:");
    if (!text || strstr(key, " ;"))
        return FAIL_AT(ini, line, error,
                       "expected key = value, or a [heading]; a value cannot go on to a second "
                       "line, but the key of a list may be repeated");
    if (ini->sections.count == 0)
        ini_file_add_section(ini, "defaults", "", line);
    char *value = str_trim(text);
    const bool quoted = *value == '"' || *value == '\'';
    section_add(vector_last(&ini->sections), bare_value(key), bare_value(value), line)->quoted =
        quoted;
    return true;
}

bool ini_file_parse(const char *text, const char *path, Ini *ini, Error *error) {
    *ini = (Ini){.path = str_copy(path)};
    AUTO_FREE char *copy = str_copy(text);
    char *rest = copy;
    for (int line = 1, items = 0; rest; line++) {
        char *item = str_trim(strsep(&rest, "\n"));
        if (strlen(item) > INI_FILE_LINE_MAX)
            return FAIL_AT(ini, line, error, "the line is longer than the limit of %d bytes",
                           INI_FILE_LINE_MAX);
        if (strchr(";#", *item))
            continue;
        if (++items > INI_FILE_ITEMS_MAX)
            return FAIL_AT(ini, line, error,
                           "the file has more than the limit of %d headings and keys",
                           INI_FILE_ITEMS_MAX);
        if (!(*item == '[' ? read_heading(ini, item + 1, line, error)
                           : read_entry(ini, item, line, error)))
            return false;
    }
    return true;
}

bool ini_file_read(const char *path, Ini *ini, Error *error) {
    *ini = (Ini){0};
    AUTO_FREE char *text = file_read_text(path, INI_FILE_SIZE_MAX, error);
    return text && ini_file_parse(text, path, ini, error);
}

void section_free(Section *section) {
    vector_for (entry, &section->entries) {
        free(entry->key);
        free(entry->value);
    }
    vector_free(&section->entries);
    free(section->kind);
    free(section->name);
}

void ini_file_free(Ini *ini) {
    vector_for (section, &ini->sections)
        section_free(section);
    vector_free(&ini->sections);
    free(TAKE(ini->path));
}

const IniEntry *section_find(const Section *section, const char *key) {
    for (size_t i = section->entries.count; i-- > 0;)
        if (str_same_name(section->entries.items[i].key, key))
            return &section->entries.items[i];
    return NULL;
}

const char *section_value(const Section *section, const char *key) {
    const IniEntry *entry = section_find(section, key);
    return entry ? entry->value : NULL;
}

bool ini_entry_blame(const Ini *ini, const IniEntry *entry, Error *error) {
    error_prefix(error, "%s%s: ", ini ? "" : "--", entry->key);
    return ini && ini_file_blame(ini, entry->line, error);
}
