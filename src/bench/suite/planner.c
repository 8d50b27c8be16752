#include "bench/suite/planner.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/identity/revision.h"
#include "bench/plan/plan.h"
#include "bench/suite/pairings.h"
#include "bench/suite/roster.h"
#include "bench/suite/swiss.h"

typedef struct {
    Suite *suite;
    Revisions revisions;
    json_t *places;                  /* in suite->contenders, by contender_key */
    bool idle_control, used_control; /* some built-in player, or outside player, was given one */

    /* Of the section being planned. */
    const Heat *heat; /* its latest, or NULL */
    bool same_openings;
    bool own_seeds; /* each match derives one from the section's */
    bool is_swiss;
    int64_t rounds; /* if so; 0 for the default */
} Planner;

bool plan_settings(const SuiteFile *file, const Section *section, Overrides overrides, Plan *plan,
                   Error *error) {
    return suite_file_settings(file, section, plan, error) &&
           (!overrides.apply || overrides.apply(overrides.context, plan, error));
}

/* By heat, because whether a player can play may depend on the openings. */
static char *contender_key(const Planner *planner, const PlayerPlan *player) {
    return json_to_line(json_pack("[o o]", json_from_count(planner->suite->heat_count),
                                  player_plan_to_json(player)));
}

static const Contender *find_contender(const Planner *planner, const PlayerPlan *player) {
    AUTO_FREE char *key = contender_key(planner, player);
    const json_t *place = json_object_get(planner->places, key);
    return place ? planner->suite->contenders[json_integer_value(place)] : NULL;
}

static void add_contender(Planner *planner, const PlayerPlan *written, Run *run, Role role) {
    AUTO_FREE char *key = contender_key(planner, written);
    json_object_set_new_nocheck(planner->places, key,
                                json_from_count(planner->suite->contender_count));
    PlayerPlan *player = &run->plan.players[role];
    str_replace(&player->revision, revision_find(&planner->revisions, &run->plan, role));
    suite_add_contender(planner->suite, run->plan.game, player,
                        run->plan.players[role].fingerprint);
}

/* Inspects a match only if it brings a new game or a new player. */
static bool meet_players(Planner *planner, const Plan *plan, Error *error) {
    const Heat *before = planner->heat;
    const bool new_game = !before || !str_equal(before->model->plan.game, plan->game);
    if (!new_game && find_contender(planner, &plan->players[ROLE_A]) &&
        find_contender(planner, &plan->players[ROLE_B]))
        return true;
    Run *run = run_plan(plan, NULL, error);
    if (!run)
        return false;
    if (new_game && before && planner->same_openings)
        run->plan.seed = before->model->plan.seed;
    if (new_game)
        planner->heat = suite_add_heat(planner->suite,
                                       (Heat){run, PLAN_GIVEN(plan, seed), planner->same_openings});
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!find_contender(planner, &plan->players[role]))
            add_contender(planner, &plan->players[role], run, role);
    if (!new_game)
        run_free(run);
    return true;
}

/* The match only introduces its players. */
static void add_to_field(Planner *planner, const SuiteEntry *entry) {
    Suite *suite = planner->suite;
    if (suite->field_count == 0 || suite->fields[suite->field_count - 1].heat != entry->heat)
        suite_add_field(suite, (Field){.heat = entry->heat, .seed = entry->seed});
    Field *field = &suite->fields[suite->field_count - 1];
    suite_join_field(field, entry->contenders[ROLE_A]);
    suite_join_field(field, entry->contenders[ROLE_B]);
    const int rounds = planner->rounds ? (int)planner->rounds : swiss_default_rounds(field->count);
    field->rounds_left = rounds < (int)field->count ? rounds : (int)field->count - 1;
}

static bool add_match(void *context, const char *name, const Rules *rules, Plan *plan,
                      Error *error) {
    Planner *planner = context;
    planner->idle_control |= plan_drop_idle_controls(plan);
    planner->used_control |= plan_has_controls(plan);
    if (!meet_players(planner, plan, error))
        return false;
    const Plan *settled = &planner->heat->model->plan;
    SuiteEntry entry = {.heat = planner->heat, .seed = settled->seed, .games = settled->games};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        entry.contenders[role] = find_contender(planner, &plan->players[role]);
    if (planner->is_swiss) {
        add_to_field(planner, &entry);
        return true;
    }
    if (!planner->same_openings && planner->own_seeds)
        entry.seed = suite_own_seed(&entry);
    else if (!planner->same_openings && !PLAN_GIVEN(plan, seed))
        entry.seed = rng_fresh_seed() % SEED_SHORT;
    suite_plan_entry(planner->suite, name, entry);
    return true;
}

static bool plan_section(const SuiteFile *file, const Section *section, Overrides overrides,
                         Planner *planner, Error *error) {
    const SectionKind kind = suite_file_kind(section);
    if (kind < SECTION_MATCH || kind > SECTION_GAUNTLET)
        return true;
    planner->heat = NULL;
    planner->same_openings = false;
    planner->own_seeds = kind != SECTION_MATCH;
    const IniEntry *same = suite_file_find(file, section, "same-openings");
    if (same && !number_parse_switch(same->value, &planner->same_openings, error)) {
        error_prefix(error, "%s: ", same->key);
        return ini_file_blame(&file->ini, same->line, error);
    }
    planner->is_swiss = kind == SECTION_SWISS;
    planner->rounds = 0;
    if (planner->is_swiss && same && planner->same_openings)
        return FAIL_AT(&file->ini, same->line, error,
                       "[swiss] cannot have the same openings for all");
    const IniEntry *rounds = suite_file_find(file, section, "rounds");
    if (rounds && !number_parse_integer(rounds->value, SWISS_ROUNDS_LEAST, SWISS_ROUNDS_MOST,
                                        &planner->rounds, error)) {
        error_prefix(error, "%s: ", rounds->key);
        return ini_file_blame(&file->ini, rounds->line, error);
    }
    AUTO(Plan) settings = plan_new();
    return plan_settings(file, section, overrides, &settings, error) &&
           pairings_visit(file, section, &settings, planner->suite, add_match, planner, error);
}

Suite *suite_plan(const SuiteFile *file, Overrides overrides, Error *error) {
    const Ini *ini = &file->ini;
    Suite *suite = suite_new(SUITE_MATCHES, ini->path);
    Planner planner = {.suite = suite, .places = json_object()};
    bool ok = roster_check_names(file, error);
    for (size_t i = 0; ok && i < ini->count; i++)
        ok = plan_section(file, &ini->sections[i], overrides, &planner, error);
    revisions_free(&planner.revisions);
    json_decref(planner.places);
    if (ok && planner.idle_control && !planner.used_control)
        ok = plan_refuse_idle_controls(error) || FAIL_WITHIN(error, "%s: ", ini->path);
    if (ok && suite_expected_count(suite) > SUITE_RUNS_MAX)
        ok = FAIL_INPUT(error, "%s has more matches than the limit of %s", ini->path,
                        number_count(SUITE_RUNS_MAX).text);
    ok = ok && swiss_add_round(NULL, suite, error);
    if (ok && suite->count == 0)
        ok = FAIL_INPUT(error,
                        "%s has no [match], [round-robin], [swiss] or [gauntlet]; checks are for "
                        "arena gate",
                        ini->path);
    if (ok)
        return suite;
    suite_free(suite);
    return NULL;
}
