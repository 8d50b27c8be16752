#include "bench/suite/roster.h"

#include "base/error.h"
#include "base/str.h"
#include "bench/suite/suite_file.h"
#include "engine/referee/entrant.h"

#include "base/utf8.h"
#include <sys/stat.h>

/* A name that the file defines, in [players] or as [player NAME]. */
typedef struct {
    const char *name;
    const IniEntry *spec;
    const Section *section; /* NULL for one in [players] */
} Definition;

/* Steps through the definitions; `*cursor` starts as {0, 0}. */
static bool next_definition(const SuiteFile *file, size_t cursor[2], Definition *definition) {
    for (; cursor[0] < file->ini.sections.count; cursor[0]++, cursor[1] = 0) {
        const Section *section = &file->ini.sections.items[cursor[0]];
        const SectionKind kind = suite_file_kind(section);
        const size_t at = cursor[1]++;
        if (kind == SECTION_PLAYER && at == 0)
            *definition = (Definition){section->name, section_find(section, "spec"), section};
        else if (kind == SECTION_PLAYERS && at < section->entries.count)
            *definition =
                (Definition){section->entries.items[at].key, &section->entries.items[at], NULL};
        else
            continue;
        return true;
    }
    return false;
}

static bool find_definition(const SuiteFile *file, const char *name, Definition *definition) {
    for (size_t cursor[2] = {0}; next_definition(file, cursor, definition);)
        if (str_same_name(definition->name, name))
            return true;
    return false;
}

bool roster_check_names(const SuiteFile *file, Error *error) {
    Definition each;
    Definition first;
    for (size_t cursor[2] = {0}; next_definition(file, cursor, &each);)
        if (find_definition(file, each.name, &first) && first.spec != each.spec)
            return FAIL_AT(&file->ini, each.spec->line, error,
                           "the player \"%.60s\" was already defined on line %d", each.name,
                           first.spec->line);
    return true;
}

/* Takes over the member's strings. */
static bool add_member(Roster *roster, Member member, Error *error) {
    bool ok = roster->count < ROSTER_MAX ||
              FAIL_INPUT(error, "there are more players than the limit of %d", ROSTER_MAX);
    for (size_t i = 0; ok && i < roster->count; i++)
        if ((member.by_pattern ? str_equal : str_same_name)(member_name(&roster->items[i]),
                                                            member_name(&member)))
            ok = FAIL_INPUT(error, "two players are called \"%.60s\"", member_name(&member));
    vector_add(roster, member);
    return ok;
}

/* The player that lives at `path`: named for that folder and run in it, or named for that file. */
static Member member_at(const Pattern *pattern, const char *folder, const char *path, int line) {
    const char *base = strrchr(path, '/');
    const bool is_folder = *pattern->inner;
    const char *extension = is_folder ? NULL : strrchr(base, '.');
    AUTO_FREE char *stem =
        str_format("%.*s", extension ? (int)(extension - base - 1) : INT_MAX, base + 1);
    AUTO(Text) name = {0};
    utf8_add_printable(&name, stem);
    Member member = {.line = line, .by_pattern = true, .player.in_folder = is_folder};
    member.player.name = str_copy(utf8_is_valid(stem) ? stem : name.bytes);
    member.player.directory =
        pattern->is_argument ? str_copy(folder)
                             : str_format("%.*s", is_folder ? INT_MAX : (int)(base - path), path);

    const char *within = *pattern->folders != '/' ? path + strlen(folder) + 1 : path;
    AUTO_FREE char *file = pattern->is_argument
                               ? str_format("%s%s", within, pattern->inner)
                               : str_format(".%s", is_folder ? pattern->inner : base);
    Text spec = {0};
    text_add(&spec, pattern->head);
    (strncasecmp(pattern->head, "plugin:", strlen("plugin:")) == 0
         ? text_add
         : text_add_shell_word)(&spec, file);
    text_add(&spec, pattern->tail);
    member.player.spec = text_take(&spec);
    return member;
}

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A folder without the program is entered too, so that its withdrawal tells the teacher. */
static bool add_pattern(Roster *roster, const SuiteFile *file, const char *spec, int line,
                        Error *error) {
    AUTO(Pattern) pattern = pattern_find(file->folder, spec);
    const glob_t found = pattern.found;
    const size_t before = roster->count;
    bool ok = true;
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        if (is_directory(found.gl_pathv[i]) == (*pattern.inner != '\0'))
            ok = add_member(roster, member_at(&pattern, file->folder, found.gl_pathv[i], line),
                            error);
    if (ok && roster->count == before)
        ok = FAIL_INPUT(error, "nothing in %s matches %s%s%s", file->folder, pattern.folders,
                        pattern.inner,
                        found.gl_pathc && !*pattern.inner
                            ? " but folders; name the program in each, as in */run"
                            : "");

    return ok;
}

static bool add_defined(Roster *roster, const SuiteFile *file, const Definition *definition,
                        int line, Error *error) {
    Member member = {
        .player = {.spec = str_copy(definition->spec->value), .name = str_copy(definition->name)},
        .line = definition->spec->line};
    AUTO(Plan) own = plan_new();
    const bool ok =
        !definition->section || suite_file_settings(file, definition->section, NULL, &own, error);
    player_plan_inherit(&member.player, &own.players[ROLE_A]);
    if (!ok)
        player_plan_free(&member.player);
    return ok && (add_member(roster, member, error) || ini_file_blame(&file->ini, line, error));
}

/* The engine could suggest only its own strategies, and the file's names are as likely meant. */
static bool check_known(const SuiteFile *file, const char *spec, Error *error) {
    if (strategy_of_spec(spec))
        return true;
    char name[SPEC_NAME_SIZE];
    option_split_spec(spec, name);
    Suggestion suggestion = {.typed = name};
    Definition definition;
    for (size_t cursor[2] = {0}; next_definition(file, cursor, &definition);)
        suggest_offer(&suggestion, definition.name);
    for (const Strategy *const *strategy = strategy_registry; *strategy; strategy++)
        suggest_offer(&suggestion, (*strategy)->name);
    return FAIL_SUGGESTING(&suggestion, error, "unknown player \"%s\"", name);
}

/* A player's name among a command's words, other than as a flag's value, may be the next player. */
static bool check_one_player(const SuiteFile *file, const char *command, Error *error) {
    AUTO_FREE char *words = str_copy(command);
    char *rest = NULL;
    const char *previous = strtok_r(words, " \t", &rest);
    for (const char *word; (word = strtok_r(NULL, " \t", &rest)); previous = word)
        if (*previous != '-' &&
            (strategy_of_spec(word) || find_definition(file, word, &(Definition){0})))
            return FAIL_INPUT(error,
                              "\"%.60s\" would be part of the command before it; put a comma "
                              "between two players, or quotes round one",
                              word);
    return true;
}

bool roster_add(Roster *roster, const SuiteFile *file, Item item, Error *error) {
    if (item.open_ended && !check_one_player(file, item.text, error))
        return ini_file_blame(&file->ini, item.line, error);
    Definition definition;
    const bool defined = find_definition(file, item.text, &definition);
    const char *spec = defined ? definition.spec->value : item.text;
    bool ok = false;
    /* A [player] is always one player, so its command may have a star of its own. */
    if (strchr(spec, '*') && !(defined && definition.section))
        ok = add_pattern(roster, file, spec, defined ? definition.spec->line : item.line, error);
    else if (defined)
        return add_defined(roster, file, &definition, item.line, error);
    else
        ok = check_known(file, spec, error) &&
             add_member(roster, (Member){{.spec = str_copy(spec)}, .line = item.line}, error);
    return ok || ini_file_blame(&file->ini, item.line, error);
}

void roster_free(Roster *roster) {
    vector_for (member, roster)
        player_plan_free(&member->player);
    vector_free(roster);
}
