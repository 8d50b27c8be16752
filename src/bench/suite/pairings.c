#include "bench/suite/pairings.h"

#include "bench/build/confinement.h"
#include "bench/suite/roster.h"
#include "engine/referee/opening.h"

typedef struct {
    const Runner *runner;
    const SuiteFile *file;
    const Section *section;
    const Plan *settings;
    Suite *suite;
    PairingVisitor *visit;
    void *context;
    List games;
    Rules *rules;    /* for each game */
    Roster sides[2]; /* by Role; some kinds have only the first */
    bool *fits[2];   /* for each member of a side, for each game */
    size_t visited;
} Expansion;

static bool read_games(Expansion *expansion, Error *error) {
    if (!suite_file_list(expansion->file, expansion->section, "game", &expansion->games, error))
        return false;
    expansion->rules = memory_new(expansion->games.count, sizeof(Rules));
    for (size_t i = 0; i < expansion->games.count; i++) {
        const Item *item = &expansion->games.items[i];
        if (!game_loader_rules(expansion->runner->loader, item->text, expansion->file->folder,
                               &expansion->rules[i], error))
            return ini_file_blame(&expansion->file->ini, item->line, error);
        for (size_t j = 0; j < i; j++)
            if (str_equal(expansion->rules[j].spec, expansion->rules[i].spec))
                return FAIL_AT(&expansion->file->ini, item->line, error, "%s is listed twice",
                               expansion->rules[i].spec);
    }
    return true;
}

static bool read_side(Expansion *expansion, Role role, const char *key, Error *error) {
    const SuiteFile *file = expansion->file;
    Roster *roster = &expansion->sides[role];
    const IniEntry *single = suite_file_find(file, expansion->section, key);
    if (single && str_equal(key, role_names[role])) /* one player, commas and all */
        return roster_add(roster, file, (Item){single->value, single->line, false}, error);
    AUTO(List) list = {0};
    if (!suite_file_list(file, expansion->section, key, &list, error))
        return false;
    vector_for (item, &list)
        if (!roster_add(roster, file, *item, error))
            return false;
    return true;
}

static bool has_one_side(SectionKind kind) {
    return kind == SECTION_ROUND_ROBIN || kind == SECTION_SWISS;
}

/* Gives each member the section's settings. One that a pattern found in a folder is confined unless
 * those say otherwise. */
static void inherit_settings(const Expansion *expansion) {
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const PlayerPlan *defaults = &expansion->settings->players[role];
        vector_for (member, &expansion->sides[role]) {
            player_plan_inherit(&member->player, defaults);
            PLAN_DEFAULT(&member->player, sandbox, member->player.in_folder);
            member->player.blind = member->by_pattern;
        }
    }
}

static bool read_sides(Expansion *expansion, Error *error) {
    const SectionKind kind = suite_file_kind(expansion->section);
    const bool listed = has_one_side(kind) || kind == SECTION_GAUNTLET;
    if (!read_side(expansion, ROLE_A, listed ? "players" : "a", error) ||
        (!has_one_side(kind) && !read_side(expansion, ROLE_B, listed ? "opponents" : "b", error)))
        return false;
    inherit_settings(expansion);
    return true;
}

/* Before anything is built, which for so many would take long. */
static bool check_size(const Expansion *expansion, Error *error) {
    const size_t count = expansion->sides[ROLE_A].count;
    const size_t matches = count * (count - 1) / 2;
    return suite_file_kind(expansion->section) != SECTION_ROUND_ROBIN ||
           matches <= SUITE_RUNS_MAX ||
           FAIL_AT(
               &expansion->file->ini, expansion->section->line, error,
               "every pair of %zu players is %zu matches, and the limit is %d; write [swiss] in "
               "place of [round-robin]",
               count, matches, SUITE_RUNS_MAX);
}

/* Fills `fits` for one member. A gate leaves nobody out, since that would skip a check. */
static bool try_member(const Expansion *expansion, const Member *member, bool *fits, Error *error) {
    const PlayerPlan *player = &member->player;
    const EntrantSettings settings = {.directory = player->directory ? player->directory
                                                                     : expansion->file->folder};
    const bool strict = expansion->suite->kind == SUITE_GATE;
    size_t fitting = 0;
    Error reason = {ERROR_NONE, ""};
    for (size_t game = 0; game < expansion->games.count; game++) {
        Entrant *entrant =
            entrant_inspect(player->spec, &expansion->rules[game], &settings, &reason);
        fits[game] = entrant != NULL;
        fitting += fits[game];
        entrant_close(entrant);
        if (!fits[game] && member->by_pattern)
            suite_withdraw(expansion->suite, expansion->rules[game].spec, member_name(member),
                           reason.message);
    }
    if (strict ? fitting == expansion->games.count : fitting > 0 || member->by_pattern)
        return true;
    *error = reason;
    return ini_file_blame(&expansion->file->ini, member->line, error);
}

/* Builds it first. One that cannot be built by its own fault is withdrawn, and fits no game. */
static bool ready_member(const Expansion *expansion, Member *member, Role role, bool *fits,
                         Error *error) {
    Builder *builder = expansion->runner->builder;
    Error reason;
    if (builder_prepare(builder, &member->player, role, expansion->settings, &reason))
        return try_member(expansion, member, fits, error);
    const bool own_fault =
        builder->culprit != ROLE_NONE || (member->by_pattern && reason.kind == ERROR_INPUT);
    if (!own_fault || expansion->suite->kind == SUITE_GATE) {
        *error = reason;
        return ini_file_blame(&expansion->file->ini, member->line, error);
    }
    for (size_t game = 0; game < expansion->games.count; game++)
        suite_withdraw(expansion->suite, expansion->rules[game].spec, member_name(member),
                       reason.message);
    return true;
}

/* `found` has the real path of each folder that a pattern found, by its player's name. */
static bool check_confinement(const Expansion *expansion, const Member *member, const Map *found,
                              Error *error) {
    const Plan *settings = expansion->settings;
    const Confinement confinement = confinement_of(settings, &member->player);
    const char *own = confinement_folder(settings, &member->player);
    AUTO_FREE char *folder = own ? realpath(own, NULL) : NULL;
    if (folder && member->by_pattern && sandbox_reveals(&confinement, NULL, folder))
        return FAIL_INPUT(error,
                          "every sandbox would show %s; keep the submissions out of /usr, /etc and "
                          "the folders of sandbox-read",
                          folder);
    vector_for (other, found)
        if (file_is_within(other->value, folder) && !str_equal(other->key, member_name(member)))
            return FAIL_INPUT(
                error,
                "the sandbox of \"%.200s\" would show the files of \"%.200s\"; give each "
                "a folder of its own, or if you trust them set sandbox = off",
                member_name(member), other->key);
    return confinement_check_player(settings, &member->player, expansion->runner->database, error);
}

/* Before anything is built. A failure is the file's fault, even if a pattern found the player. */
static bool check_confinements(const Expansion *expansion, Error *error) {
    AUTO(Map) found = {0};
    bool any_confined = false;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        vector_for (member, &expansion->sides[role]) {
            AUTO_FREE char *real =
                member->by_pattern ? realpath(member->player.directory, NULL) : NULL;
            if (real)
                map_put_string(&found, member_name(member), real);
            any_confined |= member->player.sandbox || PLAN_GIVEN(&member->player, sandbox);
        }
    }
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        vector_for (member, &expansion->sides[role])
            if (!check_confinement(expansion, member, &found, error))
                return ini_file_blame(&expansion->file->ini, member->line, error);
    return confinement_check_used(expansion->settings, any_confined, error) ||
           ini_file_blame(&expansion->file->ini, expansion->section->line, error);
}

static bool try_members(Expansion *expansion, Error *error) {
    const size_t games = expansion->games.count;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const Roster *roster = &expansion->sides[role];
        expansion->fits[role] = memory_new(roster->count * games, sizeof(bool));
        for (size_t i = 0; i < roster->count; i++)
            if (!ready_member(expansion, &roster->items[i], role, expansion->fits[role] + i * games,
                              error))
                return false;
    }
    return true;
}

static char *name_match(const Expansion *expansion, const char *game, const Member *a,
                        const Member *b) {
    const char *name = expansion->section->name;
    if (!*name)
        return str_format("%s: %s against %s", game, member_name(a), member_name(b));
    Text unique = {0};
    text_add(&unique, name);
    if (expansion->games.count > 1)
        text_format(&unique, ": %s", game);
    if (expansion->sides[ROLE_A].count > 1 || expansion->sides[ROLE_B].count > 1)
        text_format(&unique, ": %s against %s", member_name(a), member_name(b));
    return text_take(&unique);
}

static bool visit_match(Expansion *expansion, const Rules *rules, const Member *a, const Member *b,
                        Error *error) {
    if (expansion->suite->entries.count >= SUITE_RUNS_MAX)
        return FAIL_INPUT(error, "there are more matches than the limit of %d", SUITE_RUNS_MAX);
    AUTO(Plan) plan = plan_copy(expansion->settings);
    plan_set_game(&plan, rules);
    /* Players without randomness would repeat one pair, which ranks nobody. */
    if (!plan.book && !opening_varies(rules))
        PLAN_DEFAULT(&plan, opening_moves, VARIED_OPENINGS);
    player_plan_assign(&plan.players[ROLE_A], &a->player);
    player_plan_assign(&plan.players[ROLE_B], &b->player);
    AUTO_FREE char *name = name_match(expansion, rules_source(rules), a, b);
    expansion->visited++;
    return expansion->visit(expansion->context, name, rules, &plan, error);
}

static bool visit_game(Expansion *expansion, size_t game, Error *error) {
    const SectionKind kind = suite_file_kind(expansion->section);
    const Role second = has_one_side(kind) ? ROLE_A : ROLE_B;
    const size_t games = expansion->games.count;
    for (size_t i = 0; i < expansion->sides[ROLE_A].count; i++) {
        for (size_t j = second == ROLE_A ? i + 1 : 0; j < expansion->sides[second].count; j++) {
            const Member *a = &expansion->sides[ROLE_A].items[i];
            const Member *b = &expansion->sides[second].items[j];
            const bool itself =
                kind == SECTION_GAUNTLET && str_equal(member_name(a), member_name(b));
            if (itself || !expansion->fits[ROLE_A][i * games + game] ||
                !expansion->fits[second][j * games + game])
                continue;
            if (!visit_match(expansion, &expansion->rules[game], a, b, error))
                return false;
            if (kind == SECTION_SWISS)
                break;
        }
    }
    return true;
}

static bool visit_games(Expansion *expansion, Error *error) {
    const Ini *ini = &expansion->file->ini;
    for (size_t game = 0; game < expansion->games.count; game++)
        if (!visit_game(expansion, game, error))
            return ini_file_blame(ini, expansion->section->line, error);
    if (expansion->visited > 0)
        return true;
    error_set(error, ERROR_INPUT, "[%s] has no two players that can meet",
              expansion->section->kind);
    vector_for (withdrawal, &expansion->suite->withdrawals)
        error_append(error, "; %s: %s", withdrawal->player, withdrawal->reason);
    return ini_file_blame(ini, expansion->section->line, error);
}

bool pairings_visit(const Runner *runner, const SuiteFile *file, const Section *section,
                    const Plan *settings, Suite *suite, PairingVisitor *visit, void *context,
                    Error *error) {
    Expansion expansion = {.runner = runner,
                           .file = file,
                           .section = section,
                           .settings = settings,
                           .suite = suite,
                           .visit = visit,
                           .context = context};
    const bool ok = read_games(&expansion, error) && read_sides(&expansion, error) &&
                    check_size(&expansion, error) && check_confinements(&expansion, error) &&
                    try_members(&expansion, error) && visit_games(&expansion, error);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        roster_free(&expansion.sides[role]);
        free(expansion.fits[role]);
    }
    list_free(&expansion.games);
    free(expansion.rules);
    return ok;
}
