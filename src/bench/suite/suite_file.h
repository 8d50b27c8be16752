/* A suite file: its kinds of section, the keys that each takes, and how a section inherits from
 * [defaults]. docs/suites.md describes it for users. */
#pragma once

#include "bench/plan/plan.h"

#include <glob.h>

typedef enum {
    SECTION_DEFAULTS,
    SECTION_PLAYERS,
    SECTION_PLAYER,
    SECTION_MATCH,
    SECTION_ROUND_ROBIN,
    SECTION_SWISS,
    SECTION_GAUNTLET,
    SECTION_AT_LEAST,
    SECTION_NOT_WEAKER,
    SECTION_BASELINE,
    SECTION_UNKNOWN,
} SectionKind;

/* A name that the file defines, in [players] or as [player NAME]. */
typedef struct {
    const char *name;
    const IniEntry *spec;
    const Section *section; /* NULL for one in [players] */
} Definition;

typedef struct {
    Ini ini;
    const Section *defaults; /* or NULL */
    char *folder;            /* the file's, as an absolute path: its relative paths start there */
    Map *books;              /* that have been read, for the sections to share */
    VECTOR(Definition) definitions;
    bool of_flags; /* it stands for a command line: it has no folder, and no patterns */
} SuiteFile;

/* Reads the file and checks its headings and keys. Succeed or not, `file` is to be freed. */
bool suite_file_read(const char *path, SuiteFile *file, Error *error);
void suite_file_free(SuiteFile *file);
CLEANUP_VALUE(SuiteFile, suite_file_free);

/* The checking half of suite_file_read, for a `file->ini` that has been parsed. */
bool suite_file_check(SuiteFile *file, Error *error);

/* A file of one section, whose keys are the flags of their names; a gate's a and b are --new and
 * --old. */
SuiteFile suite_file_of_flags(SectionKind kind, const char *name, const Flags *flags);

/* Whether a --game is `all` or a list. What reads as one game is one, whatever commas it has. */
bool suite_file_lists_games(const char *text);

/* NULL if the file defines no such player. */
const Definition *suite_file_definition(const SuiteFile *file, const char *name);

SectionKind suite_file_kind(const Section *section);

/* The section's entry for `key`, or else the default's, or else NULL. */
const IniEntry *suite_file_find(const SuiteFile *file, const Section *section, const char *key);

/* Leaves `*value` alone if neither has the key. */
bool suite_file_switch(const SuiteFile *file, const Section *section, const char *key, bool *value,
                       Error *error);

/* Applies the match settings of the defaults, the section's, and then `flags`, which may be NULL. A
 * [player] applies only its own, to both players. */
bool suite_file_settings(const SuiteFile *file, const Section *section, const Flags *flags,
                         Plan *plan, Error *error);

typedef struct {
    char *text;
    int line;
    bool open_ended; /* unquoted, in a list without commas, so a command took all that followed */
} Item;

typedef VECTOR(Item) List;

/* The items of every entry for `key` in the section, or else in the defaults. Commas or spaces part
 * them, but not those within `mcts:sims=100,noise=0.1` or `cmd:python3 bot.py`, nor those in the
 * path of a pattern. For "game", `all` stands for every game. Fails if there are none. */
bool suite_file_list(const SuiteFile *file, const Section *section, const char *key, List *list,
                     Error *error);
void list_free(List *list);
CLEANUP_VALUE(List, list_free);

/* ---- Patterns ----
 * A player's spec with a wildcard in it, and the files or folders that it finds. Its parts, where
 * STAR is a path component with a wildcard:
 *
 *     cmd:python3 submissions/STAR/bot.py --fast
 *     '---head---''---folders----''inner-''tail-'
 *
 * The path may be quoted as for a shell. It need not be, since the disk shows whether the words
 * before STAR are part of it. */

typedef struct {
    char *head;
    char *folders;
    char *inner;      /* "" if the pattern matches the files themselves */
    const char *tail; /* within the spec */
    bool is_bare;     /* the spec begins with the path */
    bool is_argument; /* of a program that the head names, so that the player stays in its folder */
    glob_t found;     /* what `folders` matches */
} Pattern;

/* `spec` must have a '*'. A relative path starts at `folder`. */
Pattern pattern_find(const char *folder, const char *spec);
void pattern_free(Pattern *pattern);
CLEANUP_VALUE(Pattern, pattern_free);
