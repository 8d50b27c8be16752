#include "bench/suite/plan.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/match/controls.h"
#include "bench/match/revision.h"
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

bool plan_settings(const SuiteFile *file, const Section *section, Overrides overrides,
                   MatchSpec *spec, Error *error) {
    return suite_file_settings(file, section, spec, error) &&
           (!overrides.apply || overrides.apply(overrides.context, spec, error));
}

/* By heat, because whether a player can play may depend on the openings. */
static char *contender_key(const Planner *planner, const PlayerSpec *player) {
    return json_to_line(json_pack("[o o]", json_from_count(planner->suite->heat_count),
                                  player_spec_to_json(player)));
}

static const Contender *find_contender(const Planner *planner, const PlayerSpec *player) {
    char *key = contender_key(planner, player);
    const json_t *place = json_object_get(planner->places, key);
    free(key);
    return place ? planner->suite->contenders[json_integer_value(place)] : NULL;
}

static void add_contender(Planner *planner, const PlayerSpec *written, Run *run, Role role) {
    char *key = contender_key(planner, written);
    json_object_set_new_nocheck(planner->places, key,
                                json_from_count(planner->suite->contender_count));
    free(key);
    PlayerSpec *player = &run->spec.players[role];
    str_replace(&player->revision, revision_find(&planner->revisions, &run->spec, role));
    suite_add_contender(planner->suite, run->spec.game, player, run->fingerprints[role]);
}

/* Inspects a match only if it brings a new game or a new player. */
static bool meet_players(Planner *planner, const MatchSpec *spec, Error *error) {
    const Heat *before = planner->heat;
    const bool new_game = !before || !str_equal(before->model->spec.game, spec->game);
    if (!new_game && find_contender(planner, &spec->players[ROLE_A]) &&
        find_contender(planner, &spec->players[ROLE_B]))
        return true;
    Run *run = run_plan(spec, NULL, error);
    if (!run)
        return false;
    if (new_game && before && planner->same_openings)
        run->spec.seed = before->model->spec.seed;
    if (new_game)
        planner->heat = suite_add_heat(planner->suite,
                                       (Heat){run, SPEC_GIVEN(spec, seed), planner->same_openings});
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!find_contender(planner, &spec->players[role]))
            add_contender(planner, &spec->players[role], run, role);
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

static bool add_match(void *context, const char *name, const Rules *rules, MatchSpec *spec,
                      Error *error) {
    Planner *planner = context;
    planner->idle_control |= controls_drop_idle(spec);
    planner->used_control |= controls_exist(spec);
    if (!meet_players(planner, spec, error))
        return false;
    const MatchSpec *settled = &planner->heat->model->spec;
    SuiteEntry entry = {.heat = planner->heat, .seed = settled->seed, .games = settled->games};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        entry.contenders[role] = find_contender(planner, &spec->players[role]);
    if (planner->is_swiss) {
        add_to_field(planner, &entry);
        return true;
    }
    if (!planner->same_openings && planner->own_seeds)
        entry.seed = suite_own_seed(&entry);
    else if (!planner->same_openings && !SPEC_GIVEN(spec, seed))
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
    MatchSpec settings = spec_new();
    const bool ok =
        plan_settings(file, section, overrides, &settings, error) &&
        pairings_visit(file, section, &settings, planner->suite, add_match, planner, error);
    spec_free(&settings);
    return ok;
}

Suite *plan_suite(const SuiteFile *file, Overrides overrides, Error *error) {
    const Ini *ini = &file->ini;
    Suite *suite = suite_new(SUITE_MATCHES, ini->path);
    Planner planner = {.suite = suite, .places = json_object()};
    bool ok = roster_check_names(file, error);
    for (size_t i = 0; ok && i < ini->count; i++)
        ok = plan_section(file, &ini->sections[i], overrides, &planner, error);
    revisions_free(&planner.revisions);
    json_decref(planner.places);
    if (ok && planner.idle_control && !planner.used_control)
        ok = controls_refuse_idle(error) || FAIL_WITHIN(error, "%s: ", ini->path);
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
