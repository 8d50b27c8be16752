#include "bench/suite/planner.h"

#include "bench/suite/pairings.h"

typedef struct {
    const Runner *runner;
    Suite *suite;
    bool idle_control, used_control; /* some built-in player, or outside player, was given one */

    /* Of the section being planned. */
    bool same_openings;
    int64_t rounds; /* 0 for the default */

    /* Of its present game. Whether a player can play may depend on that, and on the openings. */
    size_t series;
    Plan model;  /* settled; empty before the first match */
    Map players; /* each settled PlayerPlan, by the JSON of what was written */
} Planner;

static PlayerPlan *settled_player(Planner *planner, const PlayerPlan *written) {
    AUTO_FREE char *key = json_to_line(player_plan_to_json(written));
    return map_at(&planner->players, key, PlayerPlan);
}

/* Inspects a match only if it brings a new game or a new player. */
static bool settle(Planner *planner, const Plan *written, Plan *plan, Error *error) {
    const bool new_game = !str_equal(planner->model.game, written->game);
    if (new_game)
        map_free(&planner->players);
    PlayerPlan *a = settled_player(planner, &written->players[ROLE_A]);
    PlayerPlan *b = settled_player(planner, &written->players[ROLE_B]);
    if (!a->spec || !b->spec) {
        AUTO(Plan) copy = plan_copy(written);
        if (!match_settle(planner->runner, &copy, NULL, error))
            return false;
        if (planner->model.game && planner->same_openings)
            copy.seed = planner->model.seed;
        const Plan kept = suite_keep(planner->suite, &copy);
        *a = a->spec ? *a : kept.players[ROLE_A];
        *b = b->spec ? *b : kept.players[ROLE_B];
        planner->model = new_game ? kept : planner->model;
        planner->series += new_game;
    }
    *plan = planner->model;
    plan->players[ROLE_A] = *a;
    plan->players[ROLE_B] = *b;
    return true;
}

/* The match only introduces its players. */
static void add_to_swiss(Planner *planner, const Plan *plan) {
    Suite *suite = planner->suite;
    if (suite->swisses.count == 0 || vector_last(&suite->swisses)->plan.game != plan->game)
        vector_add(&suite->swisses, (Swiss){*plan, .seed = plan->seed});
    Swiss *swiss = vector_last(&suite->swisses);
    suite_join_swiss(swiss, &plan->players[ROLE_A]);
    suite_join_swiss(swiss, &plan->players[ROLE_B]);
    const size_t count = swiss->members.count;
    const int rounds = planner->rounds ? (int)planner->rounds : swiss_default_rounds(count);
    swiss->rounds_left = rounds < (int)count ? rounds : (int)count - 1;
}

static bool add_match(const Pairings *pairings, const char *name, const Rules *rules, Plan *written,
                      Error *error) {
    Planner *planner = pairings->context;
    const SectionKind kind = suite_file_kind(pairings->section);
    planner->idle_control |= plan_drop_idle_controls(written);
    planner->used_control |= plan_has_controls(written);
    Plan plan;
    if (!settle(planner, written, &plan, error))
        return false;
    if (kind == SECTION_SWISS) {
        add_to_swiss(planner, &plan);
        return true;
    }
    if (!planner->same_openings && kind != SECTION_MATCH)
        plan.seed = suite_own_seed(&plan);
    else if (!planner->same_openings)
        PLAN_DEFAULT(&plan, seed, rng_fresh_seed() % SEED_SHORT);
    suite_add(planner->suite, name,
              (SuiteEntry){.plan = plan,
                           .series = planner->series,
                           .same_openings = planner->same_openings});
    return true;
}

static bool plan_section(Planner *planner, const SuiteFile *file, const Section *section,
                         const Flags *flags, Error *error) {
    const SectionKind kind = suite_file_kind(section);
    if (kind < SECTION_MATCH || kind > SECTION_GAUNTLET)
        return true;
    planner->model = (Plan){0};
    planner->same_openings = false;
    planner->rounds = 0;
    if (!suite_file_switch(file, section, "same-openings", &planner->same_openings, error))
        return false;
    if (planner->same_openings && kind == SECTION_SWISS)
        return FAIL_AT(&file->ini, suite_file_find(file, section, "same-openings")->line, error,
                       "[swiss] cannot have the same openings for all");
    const IniEntry *rounds = suite_file_find(file, section, "rounds");
    if (rounds && !number_parse_integer(rounds->value, SWISS_ROUNDS_LEAST, SWISS_ROUNDS_MOST,
                                        &planner->rounds, error))
        return ini_entry_blame(&file->ini, rounds, error);
    AUTO(Plan) settings = plan_new();
    Pairings pairings = {planner->runner, file,           section,
                         &settings,       planner->suite, .visit = add_match};
    pairings.context = planner;
    const bool ok = suite_file_settings(file, section, flags, &settings, error) &&
                    pairings_visit(pairings, error);
    map_free(&planner->players);
    return ok;
}

static bool plan_sections(Planner *planner, const SuiteFile *file, const Flags *flags,
                          Error *error) {
    const char *path = file->ini.path;
    vector_for (section, &file->ini.sections)
        if (!plan_section(planner, file, section, flags, error))
            return false;
    if (planner->idle_control && !planner->used_control)
        return plan_refuse_idle_controls(error) || (path && FAIL_WITHIN(error, "%s: ", path));
    if (suite_expected_count(planner->suite) > SUITE_RUNS_MAX)
        return FAIL_INPUT(error, "%s has more matches than the limit of %s", path,
                          number_count(SUITE_RUNS_MAX).text);
    if (!swiss_add_round(planner->runner, planner->suite, error))
        return false;
    return planner->suite->entries.count > 0 ||
           FAIL_INPUT(
               error,
               "%s has no [match], [round-robin], [swiss] or [gauntlet]; checks are for arena gate",
               path);
}

Suite *suite_plan(const Runner *runner, const SuiteFile *file, const Flags *flags, Error *error) {
    AUTO(Suite) *suite = suite_new(SUITE_MATCHES, file->ini.path);
    Planner planner = {.runner = runner, .suite = suite};
    return plan_sections(&planner, file, flags, error) ? TAKE(suite) : NULL;
}
