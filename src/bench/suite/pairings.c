#include "bench/suite/pairings.h"

#include "bench/build/confinement.h"

/* ---- Who plays what ---- */

static bool read_games(Pairings *self, Error *error) {
    const SuiteFile *file = self->file;
    if (!suite_file_list(file, self->section, "game", &self->games, error))
        return false;
    self->rules = memory_new(self->games.count, sizeof(Rules));
    vector_for (item, &self->games) {
        Rules *rules = &self->rules[item - self->games.items];
        if (!game_loader_rules(self->runner->loader, item->text, file->folder, rules, error))
            return ini_file_blame(&file->ini, item->line, error);
        for (const Rules *earlier = self->rules; earlier < rules; earlier++)
            if (str_equal(earlier->spec, rules->spec))
                return FAIL_AT(&file->ini, item->line, error, "%s is listed twice", rules->spec);
    }
    return true;
}

/* Members get the section's settings. One that a pattern found in a folder is confined unless those
 * say otherwise. */
static bool read_side(Pairings *self, Role role, const char *key, Error *error) {
    const IniEntry *single = suite_file_find(self->file, self->section, key);
    AUTO(List) list = {0};
    if (single && str_equal(key, role_names[role])) /* one player, commas and all */
        vector_add(&list, (Item){str_copy(single->value), single->line, false});
    else if (!suite_file_list(self->file, self->section, key, &list, error))
        return false;
    vector_for (item, &list)
        if (!roster_add(&self->sides[role], self->file, *item, error))
            return false;
    vector_for (member, &self->sides[role]) {
        player_plan_inherit(&member->player, &self->settings->players[role]);
        PLAN_DEFAULT(&member->player, sandbox, member->player.in_folder);
        member->player.blind = member->by_pattern;
    }
    return true;
}

static bool has_one_side(SectionKind kind) {
    return kind == SECTION_ROUND_ROBIN || kind == SECTION_SWISS;
}

/* The size is checked before anything is built, which for so many would take long. */
static bool read_sides(Pairings *self, Error *error) {
    const SectionKind kind = suite_file_kind(self->section);
    const bool listed = has_one_side(kind) || kind == SECTION_GAUNTLET;
    if (!read_side(self, ROLE_A, listed ? "players" : "a", error) ||
        (!has_one_side(kind) && !read_side(self, ROLE_B, listed ? "opponents" : "b", error)))
        return false;
    const size_t count = self->sides[ROLE_A].count;
    return kind != SECTION_ROUND_ROBIN || count * (count - 1) / 2 <= SUITE_RUNS_MAX ||
           FAIL_INPUT(error,
                      "every pair of %zu players is %zu matches, and the limit is %d; write "
                      "[swiss] in place of [round-robin]",
                      count, count * (count - 1) / 2, SUITE_RUNS_MAX);
}

/* ---- Whether they can ---- */

/* `found` has the real path of each folder that a pattern found, by its player's name. */
static bool check_confinement(const Pairings *self, const Member *member, const Map *found,
                              Error *error) {
    const Confinement confinement = confinement_of(self->settings, &member->player);
    const char *own = confinement_folder(self->settings, &member->player);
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
                "the sandbox of \"%.200s\" would show the files of \"%.200s\"; "
                "give each a folder of its own, or if you trust them set sandbox = off",
                member_name(member), other->key);
    return confinement_check_player(self->settings, &member->player, self->runner->database, error);
}

/* Before anything is built. A failure is the file's fault, even if a pattern found the player. */
static bool check_confinements(const Pairings *self, Error *error) {
    AUTO(Map) found = {0};
    bool any_confined = false;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        vector_for (member, &self->sides[role]) {
            const PlayerPlan *player = &member->player;
            AUTO_FREE char *real = member->by_pattern ? realpath(player->directory, NULL) : NULL;
            if (real)
                map_put_string(&found, member_name(member), real);
            any_confined |= player->sandbox || PLAN_GIVEN(player, sandbox);
        }
    }
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        vector_for (member, &self->sides[role])
            if (!check_confinement(self, member, &found, error))
                return ini_file_blame(&self->file->ini, member->line, error);
    return confinement_check_used(self->settings, any_confined, error);
}

/* A gate file leaves nobody out, since that would skip a check that it lists. */
static bool fit_member(const Pairings *self, const Member *member, Error *reason) {
    const PlayerPlan *player = &member->player;
    const EntrantSettings settings = {.directory = plan_folder_of(self->settings, player)};
    AUTO(Text) unfit = {0};
    bool fits_any = false;
    for (size_t i = 0; i < self->games.count; i++) {
        Entrant *entrant = entrant_inspect(player->spec, &self->rules[i], &settings, reason);
        fits_any |= member->fits[i] = entrant != NULL;
        entrant_close(entrant);
        if (!member->fits[i])
            text_format(&unfit, "%s%s", unfit.length ? ", " : "", self->games.items[i].text);
        if (!member->fits[i] && member->by_pattern)
            suite_withdraw(self->suite, self->rules[i].spec, member_name(member), reason->message);
    }
    if (self->file->of_flags && fits_any && unfit.length > 0)
        sink_say(&self->runner->sink, EVENT_WARNING, "%s sits out what it cannot play: %s",
                 member_name(member), unfit.bytes);
    return self->suite->kind == SUITE_GATE && !self->file->of_flags
               ? unfit.length == 0
               : fits_any || member->by_pattern;
}

/* One that cannot be built by its own fault is withdrawn, and fits no game. */
static bool ready_member(const Pairings *self, Member *member, Role role, Error *reason) {
    Builder *builder = self->runner->builder;
    member->fits = memory_new(self->games.count, sizeof(bool));
    if (builder_prepare(builder, &member->player, role, self->settings, reason)) {
        const bool fits = fit_member(self, member, reason);
        if (!fits && builder)
            builder->culprit = role;
        return fits;
    }
    const bool own_fault =
        builder->culprit != ROLE_NONE || (member->by_pattern && reason->kind == ERROR_INPUT);
    if (!own_fault || self->suite->kind == SUITE_GATE || self->file->of_flags)
        return false;
    for (size_t i = 0; i < self->games.count; i++)
        suite_withdraw(self->suite, self->rules[i].spec, member_name(member), reason->message);
    return true;
}

static bool ready_side(const Pairings *self, Role role, Error *error) {
    vector_for (member, &self->sides[role]) {
        Error reason;
        if (!ready_member(self, member, role, &reason)) {
            *error = reason;
            return ini_file_blame(&self->file->ini, member->line, error);
        }
    }
    return true;
}

/* ---- The matches ---- */

static bool visit_match(Pairings *self, const Rules *rules, const Member *a, const Member *b,
                        Error *error) {
    if (self->suite->entries.count >= SUITE_RUNS_MAX)
        return FAIL_INPUT(error, "there are more matches than the limit of %d", SUITE_RUNS_MAX);
    AUTO(Plan) plan = plan_copy(self->settings);
    plan_set_game(&plan, rules);
    /* Players without randomness would repeat one pair, which ranks nobody. */
    if (!plan.book && !opening_varies(rules))
        PLAN_DEFAULT(&plan, opening_moves, VARIED_OPENINGS);
    player_plan_assign(&plan.players[ROLE_A], &a->player);
    player_plan_assign(&plan.players[ROLE_B], &b->player);
    const bool is_named = *self->section->name;
    AUTO(Text) name = {0};
    text_add(&name, self->section->name);
    if (!is_named || self->games.count > 1)
        text_format(&name, "%s%s", is_named ? ": " : "", rules_source(rules));
    if (!is_named || self->sides[ROLE_A].count > 1 || self->sides[ROLE_B].count > 1)
        text_format(&name, ": %s against %s", member_name(a), member_name(b));
    self->visited++;
    return self->visit(self, name.bytes, rules, &plan, error);
}

static bool visit_game(Pairings *self, size_t game, Error *error) {
    const SectionKind kind = suite_file_kind(self->section);
    vector_for (a, &self->sides[ROLE_A]) {
        vector_for (b, &self->sides[has_one_side(kind) ? ROLE_A : ROLE_B]) {
            if (!a->fits[game] || !b->fits[game] || (has_one_side(kind) && b <= a) ||
                (kind == SECTION_GAUNTLET && str_equal(member_name(a), member_name(b))))
                continue;
            if (!visit_match(self, &self->rules[game], a, b, error))
                return false;
            if (kind == SECTION_SWISS)
                break;
        }
    }
    return true;
}

/* B is built first, so that A is not blamed for a build that could never work. */
static bool expand(Pairings *self, Error *error) {
    if (!read_games(self, error) || !read_sides(self, error) || !check_confinements(self, error) ||
        !ready_side(self, ROLE_B, error) || !ready_side(self, ROLE_A, error))
        return false;
    for (size_t game = 0; game < self->games.count; game++)
        if (!visit_game(self, game, error))
            return false;
    if (self->visited > 0)
        return true;
    if (self->file->of_flags)
        return FAIL_INPUT(error, "none of these games can be played by both players");
    error_set(error, ERROR_INPUT, "[%s] has no two players that can meet", self->section->kind);
    vector_for (withdrawal, &self->suite->withdrawals)
        error_append(error, "; %s: %s", withdrawal->player, withdrawal->reason);
    return false;
}

bool pairings_visit(Pairings pairings, Error *error) {
    const bool ok = expand(&pairings, error);
    roster_free(&pairings.sides[ROLE_A]);
    roster_free(&pairings.sides[ROLE_B]);
    list_free(&pairings.games);
    free(pairings.rules);
    return ok || ini_file_blame(&pairings.file->ini, pairings.section->line, error);
}
