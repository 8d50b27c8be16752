#include "bench/suite/suite_file.h"

#include "bench/runner/game_loader.h"
#include "engine/game/registry.h"

#include <ctype.h>
#include <libgen.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CHECK_KEYS "game", "a", "b", "metric", "margin"

static const struct {
    const char *name;
    const char *const *keys; /* NULL if its keys are the user's own names */
    SettingPlace place;      /* for the settings that it takes as well */
} kinds[] = {
    [SECTION_DEFAULTS] = {"defaults",
                          KEYS(CHECK_KEYS, "threshold", "players", "opponents", "same-openings",
                               "rounds", "baseline", "baseline-games", "speed-margin", "better"),
                          IN_SUITE},
    [SECTION_PLAYERS] = {"players", NULL, IN_PLAYER},
    [SECTION_PLAYER] = {"player", KEYS("spec"), IN_PLAYER},
    [SECTION_MATCH] = {"match", KEYS("game", "a", "b", "same-openings"), IN_MATCH},
    [SECTION_ROUND_ROBIN] = {"round-robin", KEYS("game", "players", "same-openings"), IN_SUITE},
    [SECTION_SWISS] = {"swiss", KEYS("game", "players", "rounds"), IN_SUITE},
    [SECTION_GAUNTLET] = {"gauntlet", KEYS("game", "players", "opponents", "same-openings"),
                          IN_SUITE},
    [SECTION_AT_LEAST] = {"at-least", KEYS(CHECK_KEYS, "threshold"), IN_MATCH},
    [SECTION_NOT_WEAKER] = {"not-weaker", KEYS(CHECK_KEYS, "speed-margin", "better"), IN_MATCH},
    [SECTION_BASELINE] = {"baseline", KEYS(CHECK_KEYS, "baseline-games"), IN_MATCH},
};

SectionKind suite_file_kind(const Section *section) {
    SectionKind kind = SECTION_DEFAULTS;
    while (kind < SECTION_UNKNOWN && !str_same_name(section->kind, kinds[kind].name))
        kind++;
    return kind;
}

static bool can_repeat(const SettingForms *forms, const char *key) {
    const SettingForm *form = setting_find(forms, key);
    return (form && form->setting->repeats) || str_same_name(key, "game") ||
           str_same_name(key, "players") || str_same_name(key, "opponents");
}

static bool check_key(SectionKind kind, const SettingForms *forms, const char *key, Error *error) {
    if (!kinds[kind].keys || setting_find(forms, key))
        return true;
    Suggestion suggestion = {.typed = key};
    for (const char *const *known = kinds[kind].keys; *known; known++)
        if (suggest_offer(&suggestion, *known))
            return true;
    for (size_t i = 0; i < forms->count; i++)
        suggest_offer(&suggestion, forms->items[i].name);
    error_set(error, ERROR_INPUT, "unknown key \"%.60s\" in [%s]", key, kinds[kind].name);
    if (str_same_name(key, "games"))
        error_append(error, "; \"game\" lists the games, and \"n\" is how many to play");
    else
        suggest_hint(&suggestion, error);
    return false;
}

static bool check_entries(const Ini *ini, const Section *section, Error *error) {
    SettingForms forms;
    setting_forms(kinds[suite_file_kind(section)].place, &forms);
    vector_for (entry, &section->entries) {
        if (!check_key(suite_file_kind(section), &forms, entry->key, error))
            return ini_file_blame(ini, entry->line, error);
        if (!*entry->value)
            return FAIL_AT(ini, entry->line, error, "\"%.60s\" has no value", entry->key);
        const IniEntry *last = section_find(section, entry->key);
        if (last != entry && !can_repeat(&forms, entry->key))
            return FAIL_AT(ini, last->line, error, "\"%.60s\" was already set on line %d",
                           entry->key, entry->line);
    }
    return true;
}

const Definition *suite_file_definition(const SuiteFile *file, const char *name) {
    vector_for (definition, &file->definitions)
        if (str_same_name(definition->name, name))
            return definition;
    return NULL;
}

static bool define(SuiteFile *file, Definition player, Error *error) {
    const Definition *first = suite_file_definition(file, player.name);
    if (first)
        return FAIL_AT(&file->ini, player.spec->line, error,
                       "the player \"%.60s\" was already defined on line %d", player.name,
                       first->spec->line);
    return vector_add(&file->definitions, player);
}

static bool check_section(SuiteFile *file, const Section *section, Error *error) {
    const Ini *ini = &file->ini;
    const SectionKind kind = suite_file_kind(section);
    if (kind == SECTION_UNKNOWN) {
        Suggestion suggestion = {.typed = section->kind};
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            suggest_offer(&suggestion, kinds[i].name);
        error_set(error, ERROR_INPUT, "unknown kind of section \"%.60s\"", section->kind);
        suggest_hint(&suggestion, error);
        return ini_file_blame(ini, section->line, error);
    }
    if (kind == SECTION_DEFAULTS && file->defaults)
        return FAIL_AT(ini, section->line, error, "the defaults already began on line %d",
                       file->defaults->line);
    if (kind == SECTION_DEFAULTS)
        file->defaults = section;
    if (kind == SECTION_PLAYER && (!*section->name || !section_find(section, "spec")))
        return FAIL_AT(ini, section->line, error, "write [player NAME], then spec = PLAYER");
    if (kind == SECTION_PLAYER &&
        !define(file, (Definition){section->name, section_find(section, "spec"), section}, error))
        return false;
    vector_for (entry, &section->entries)
        if (kind == SECTION_PLAYERS && !define(file, (Definition){entry->key, entry, NULL}, error))
            return false;
    return check_entries(ini, section, error);
}

bool suite_file_check(SuiteFile *file, Error *error) {
    file->books = memory_new(1, sizeof(Map));
    vector_for (section, &file->ini.sections)
        if (!check_section(file, section, error))
            return false;
    return true;
}

bool suite_file_read(const char *path, SuiteFile *file, Error *error) {
    *file = (SuiteFile){0};
    AUTO_FREE char *copy = str_copy(path);
    file->folder = realpath(dirname(copy), NULL);
    return ini_file_read(str_equal(path, "-") ? "/dev/stdin" : path, &file->ini, error) &&
           suite_file_check(file, error);
}

SuiteFile suite_file_of_flags(SectionKind kind, const char *name, const Flags *flags) {
    SuiteFile file = {.books = memory_new(1, sizeof(Map)), .of_flags = true};
    Section *section = ini_file_add_section(&file.ini, kinds[kind].name, name, 0);
    for (const char *const *key = kinds[kind].keys; *key; key++) {
        const bool is_side = flags->place == IN_GATE && strlen(*key) == 1;
        const char *value = section_value(&flags->given, !is_side       ? *key
                                                         : **key == 'a' ? "new"
                                                                        : "old");
        if (value)
            section_add(section, *key, value, 0);
    }
    return file;
}

bool suite_file_lists_games(const char *text) {
    return str_same_name(text, "all") || (strpbrk(text, ", ") && !game_loader_is_source(text) &&
                                          !rules_parse(text, &(Rules){0}, &(Error){0}));
}

void suite_file_free(SuiteFile *file) {
    if (file->books) {
        vector_for (book, file->books)
            book_release(*(Book **)book->value);
        map_free(file->books);
    }
    free(file->books);
    vector_free(&file->definitions);
    ini_file_free(&file->ini);
    free(file->folder);
    *file = (SuiteFile){0};
}

const IniEntry *suite_file_find(const SuiteFile *file, const Section *section, const char *key) {
    const IniEntry *entry = section_find(section, key);
    return entry || !file->defaults ? entry : section_find(file->defaults, key);
}

bool suite_file_switch(const SuiteFile *file, const Section *section, const char *key, bool *value,
                       Error *error) {
    const IniEntry *entry = suite_file_find(file, section, key);
    return !entry || number_parse_switch(*entry->value ? entry->value : "on", value, error) ||
           ini_entry_blame(&file->ini, entry, error);
}

static bool apply_settings(const SuiteFile *file, const Section *section, Plan *plan,
                           Error *error) {
    return plan_apply(plan, kinds[suite_file_kind(section)].place, section, &file->ini, file->books,
                      error);
}

bool suite_file_settings(const SuiteFile *file, const Section *section, const Flags *flags,
                         Plan *plan, Error *error) {
    str_replace(&plan->directory, file->folder);
    const bool inherits = file->defaults && suite_file_kind(section) != SECTION_PLAYER;
    return (!inherits || apply_settings(file, file->defaults, plan, error)) &&
           apply_settings(file, section, plan, error) &&
           plan_apply_flags(plan, flags, file->books, error);
}

static void add_item(List *list, const char *text, size_t length, int line, bool open_ended) {
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    vector_add(list, (Item){str_format("%.*s", (int)length, text), line, open_ended});
}

/* Whether the word after a comma is more of the item's options: `,noise=0.1`, the `,000` of a
 * number, or a bare switch of its game, as in `GAME:heaps=1-2,misere`. */
static bool continues_options(const char *item, const char *comma) {
    const char *word = comma + 1 + strspn(comma + 1, " \t");
    const size_t length = strcspn(word, ":=, \t");
    if (word[length] == '=' || (word == comma + 1 && isdigit((unsigned char)*word)))
        return true;
    const Game *game = game_of_spec(item);
    for (const Option *option = game ? game->options : NULL; option && option->key; option++)
        if (strlen(option->key) == length && strncasecmp(word, option->key, length) == 0)
            return true;
    return false;
}

/* The length of the pattern that `text` begins with, spaces and all, if it finds any files. */
static size_t pattern_length(const SuiteFile *file, const char *text) {
    AUTO_FREE char *item = str_format("%.*s", (int)strcspn(text, ","), text);
    if (!strchr(item, '*') || file->of_flags)
        return 0;
    AUTO(Pattern) pattern = pattern_find(file->folder, item);
    return pattern.is_bare && pattern.found.gl_pathc ? (size_t)(pattern.tail - item) : 0;
}

/* Up to a comma, unless that is among the options of a user's own game. */
static size_t command_length(const char *text) {
    size_t length = strcspn(text, ",");
    AUTO_FREE char *command = str_format("%.*s", (int)length, text);
    const bool has_options = game_loader_find_options(command) != NULL;
    while (has_options && text[length] == ',' && !isspace((unsigned char)text[length + 1]) &&
           continues_options(text, text + length))
        length += 1 + strcspn(text + length + 1, ",");
    return length;
}

static size_t item_length(const char *text) {
    const Strategy *strategy = strategy_of_spec(text);
    if (strategy && strategy->argument)
        return command_length(text);
    size_t length = strcspn(text, ", \t");
    while (memchr(text, ':', length) && text[length] == ',' &&
           continues_options(text, text + length)) {
        length += 1 + strspn(text + length + 1, " \t");
        length += strcspn(text + length, ", \t");
    }
    return length;
}

static void split_entry(const SuiteFile *file, const IniEntry *entry, List *list) {
    size_t length = 0;
    for (const char *at = entry->value; *(at += strspn(at, ", \t")); at += length) {
        const char *closing = strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;
        const size_t pattern = closing && strchr(", \t", closing[1]) ? 0 : pattern_length(file, at);
        const bool in_quotes = entry->quoted && at == entry->value;
        length = pattern ? pattern : closing ? (size_t)(closing - at) + 1 : item_length(at);
        if (closing && !pattern) {
            add_item(list, at + 1, length - 2, entry->line, false);
        } else if (str_same_name(entry->key, "game") && length == 3 && !strncasecmp(at, "all", 3)) {
            for (const Game *const *game = game_registry; *game; game++)
                if (!(*game)->large)
                    add_item(list, (*game)->name, strlen((*game)->name), entry->line, false);
        } else {
            add_item(list, at, length, entry->line,
                     !pattern && !in_quotes && !strchr(entry->value, ','));
        }
    }
}

bool suite_file_list(const SuiteFile *file, const Section *section, const char *key, List *list,
                     Error *error) {
    const Section *holder =
        file->defaults && !section_find(section, key) ? file->defaults : section;
    vector_for (entry, &holder->entries) {
        if (!str_same_name(entry->key, key))
            continue;
        if (file->of_flags && !suite_file_lists_games(entry->value))
            vector_add(list, (Item){.text = str_copy(entry->value)});
        else
            split_entry(file, entry, list);
    }
    return list->count > 0 || FAIL_AT(&file->ini, section->line, error, "[%s] needs the key \"%s\"",
                                      section->kind, key);
}

void list_free(List *list) {
    vector_for (item, list)
        free(item->text);
    vector_free(list);
}

/* ---- Patterns ---- */

/* Reads to the first bare space after `star`, and returns that place. A quote that is never closed
 * is an apostrophe. */
static const char *read_path(const char *at, const char *star, Text *path) {
    const char *closing = NULL;
    for (; *at && (at < star || closing || *at != ' '); at++) {
        if (at == closing)
            closing = NULL;
        else if (!closing && strchr("\"'", *at) && strchr(at + 1, *at))
            closing = strchr(at + 1, *at);
        else
            text_add_char(path, *(at += at[0] == '\\' && at[1] == ' '));
    }
    return at;
}

/* Whether a word before `end` is a file or a Python module, by a path from `folder`. */
static bool names_file(const char *folder, const char *words, const char *end) {
    AUTO_FREE char *copy = str_format("%.*s", (int)(end - words), words);
    for (char *rest = copy; rest;) {
        const char *word = strsep(&rest, " \"'");
        AUTO_FREE char *path = file_path_in(folder, word);
        AUTO_FREE char *module = str_format("%s.py", path);
        if (*word && *word != '/' && (access(path, F_OK) == 0 || access(module, F_OK) == 0))
            return true;
    }
    return false;
}

static Pattern find_from(const char *folder, const char *spec, const char *start,
                         const char *colon) {
    AUTO(Text) path = {0};
    const char *tail = read_path(start, strchr(start, '*'), &path);
    const char *last_star = strrchr(text_string(&path), '*');
    const char *inner = last_star + strcspn(last_star, "/");
    Pattern pattern = {
        .head = str_format("%s%.*s", colon ? "" : "cmd:", (int)(start - spec), spec),
        .folders = str_format("%.*s", (int)(inner - path.bytes), path.bytes),
        .inner = str_copy(inner),
        .tail = tail,
        .is_bare = start == spec,
        .is_argument = names_file(folder, colon ? colon + 1 : spec, start),
    };
    text_clear(&path);
    for (const char *at = folder; pattern.folders[0] != '/' && *at; at++)
        text_format(&path, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    text_format(&path, "%s%s", pattern.folders[0] == '/' ? "" : "/", pattern.folders);
    glob(path.bytes, 0, NULL, &pattern.found);
    return pattern;
}

static bool quotes_star(const char *start, const char *star) {
    const char *closing = strchr("\"'", *start) ? strchr(start + 1, *start) : NULL;
    return closing && closing > star;
}

/* The longest path that finds anything is meant, or else the last word. */
Pattern pattern_find(const char *folder, const char *spec) {
    const char *star = strchr(spec, '*');
    const char *colon = memchr(spec, ':', (size_t)(star - spec));
    for (const char *start = colon ? colon + 1 : spec;;) {
        Pattern pattern = find_from(folder, spec, start, colon);
        const char *space = memchr(start, ' ', (size_t)(star - start));
        if (pattern.found.gl_pathc > 0 || !space || quotes_star(start, star))
            return pattern;
        pattern_free(&pattern);
        start = space + strspn(space, " ");
    }
}

void pattern_free(Pattern *pattern) {
    globfree(&pattern->found);
    free(pattern->head);
    free(pattern->folders);
    free(pattern->inner);
}
