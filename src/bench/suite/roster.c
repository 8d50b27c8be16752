#include "bench/suite/pairings.h"

#include "base/utf8.h"
#include "engine/referee/entrant.h"

#include <sys/stat.h>

/* Takes over the member's strings. */
static bool add_member(Roster *roster, Member member, Error *error) {
    const Member *added = vector_add(roster, member);
    for (const Member *other = roster->items; other < added; other++)
        if ((added->by_pattern ? str_equal : str_same_name)(member_name(other), member_name(added)))
            return FAIL_INPUT(error, "two players are called \"%.60s\"", member_name(added));
    return roster->count <= ROSTER_MAX ||
           FAIL_INPUT(error, "there are more players than the limit of %d", ROSTER_MAX);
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
    const bool is_plugin = strncasecmp(pattern->head, "plugin:", strlen("plugin:")) == 0;
    (is_plugin ? text_add : text_add_shell_word)(&spec, file);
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
    char **paths = pattern.found.gl_pathv;
    const size_t before = roster->count;
    for (size_t i = 0; i < pattern.found.gl_pathc; i++)
        if (is_directory(paths[i]) == (*pattern.inner != '\0') &&
            !add_member(roster, member_at(&pattern, file->folder, paths[i], line), error))
            return false;
    const bool only_folders = pattern.found.gl_pathc > 0 && !*pattern.inner;
    return roster->count > before ||
           FAIL_INPUT(error, "nothing in %s matches %s%s%s", file->folder, pattern.folders,
                      pattern.inner,
                      only_folders ? " but folders; name the program in each, as in */run" : "");
}

static bool add_defined(Roster *roster, const SuiteFile *file, const Definition *definition,
                        Error *error) {
    AUTO(Plan) own = plan_new();
    if (definition->section && !suite_file_settings(file, definition->section, NULL, &own, error))
        return false;
    PlayerPlan player = {.spec = str_copy(definition->spec->value),
                         .name = str_copy(definition->name)};
    player_plan_inherit(&player, &own.players[ROLE_A]);
    return add_member(roster, (Member){player, .line = definition->spec->line}, error);
}

/* The engine could suggest only its own strategies, and the file's names are as likely meant. */
static bool check_known(const SuiteFile *file, const char *spec, Error *error) {
    if (strategy_of_spec(spec))
        return true;
    char name[SPEC_NAME_SIZE];
    option_split_spec(spec, name);
    Suggestion suggestion = {.typed = name};
    vector_for (definition, &file->definitions)
        suggest_offer(&suggestion, definition->name);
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
        if (*previous != '-' && (strategy_of_spec(word) || suite_file_definition(file, word)))
            return FAIL_INPUT(error,
                              "\"%.60s\" would be part of the command before it; put a comma "
                              "between two players, or quotes round one",
                              word);
    return true;
}

static bool add_item(Roster *roster, const SuiteFile *file, Item item, Error *error) {
    if (item.open_ended && !check_one_player(file, item.text, error))
        return false;
    const Definition *definition = suite_file_definition(file, item.text);
    /* A [player] is always one player, so its command may have a star of its own. */
    if (definition && (definition->section || !strchr(definition->spec->value, '*')))
        return add_defined(roster, file, definition, error);
    if (definition)
        return add_pattern(roster, file, definition->spec->value, definition->spec->line, error);
    if (strchr(item.text, '*') && !file->of_flags)
        return add_pattern(roster, file, item.text, item.line, error);
    return (file->of_flags || check_known(file, item.text, error)) &&
           add_member(roster, (Member){{.spec = str_copy(item.text)}, .line = item.line}, error);
}

bool roster_add(Roster *roster, const SuiteFile *file, Item item, Error *error) {
    return add_item(roster, file, item, error) || ini_file_blame(&file->ini, item.line, error);
}

void roster_free(Roster *roster) {
    vector_for (member, roster) {
        player_plan_free(&member->player);
        free(member->fits);
    }
    vector_free(roster);
}
