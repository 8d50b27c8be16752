/* A suite file: its kinds of section, the keys that each takes, and how a section inherits from
 * [defaults]. docs/suites.md describes it for users. */
#pragma once

#include "bench/spec.h"
#include "bench/suite/document.h"

typedef enum {
    SECTION_DEFAULTS,
    SECTION_PLAYERS,
    SECTION_PLAYER,
    SECTION_MATCH,
    SECTION_ROUND_ROBIN,
    SECTION_GAUNTLET,
    SECTION_AT_LEAST,
    SECTION_NOT_WEAKER,
    SECTION_BASELINE,
    SECTION_UNKNOWN,
} SectionKind;

typedef struct Shelf Shelf;

typedef struct {
    Document document;
    const Section *defaults; /* or NULL */
    char *folder;            /* the file's, as an absolute path: its relative paths start there */
    Shelf *shelf;            /* the books that have been read, for the sections to share */
} Source;

/* Reads the file and checks its headings and keys. Succeed or not, `source` is to be freed. */
bool source_read(const char *path, Source *source, Error *error);
void source_free(Source *source);

/* The checking half of source_read, for a `source->document` that has been parsed. */
bool source_check(Source *source, Error *error);

SectionKind source_kind(const Section *section);

/* The section's entry for `key`, or else the default's, or else NULL. */
const Entry *source_find(const Source *source, const Section *section, const char *key);

/* Applies the match settings of the defaults, and then the section's, to `spec`. */
bool source_settings(const Source *source, const Section *section, MatchSpec *spec, Error *error);

typedef struct {
    char *text;
    int line;
    bool open_ended; /* unquoted, in a list without commas, so a command took all that followed */
} Item;

typedef struct {
    Item *items;
    size_t count, capacity;
} List;

/* The items of every entry for `key` in the section, or else in the defaults. Commas or spaces part
 * them, but not those within `mcts:sims=100,noise=0.1` or `cmd:python3 bot.py`, nor those in the
 * path of a pattern. For "game", `all` stands for every game. Fails if there are none. */
bool source_list(const Source *source, const Section *section, const char *key, List *list,
                 Error *error);
void list_free(List *list);
