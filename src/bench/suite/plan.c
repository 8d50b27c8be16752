#include "bench/suite/plan.h"

#include "bench/suite/pairings.h"
#include "bench/suite/roster.h"

#include <ctype.h>

typedef struct {
    Suite *suite;
    bool own_seeds; /* each match derives one from the section's */
} Planner;

bool plan_settings(const Source *source, const Section *section, Overrides overrides,
                   MatchSpec *spec, Error *error) {
    return source_settings(source, section, spec, error) &&
           (!overrides.apply || overrides.apply(overrides.context, spec, error));
}

/* Ratings need the matches to be independent. Names decide the seed, not places in the list, so
 * that a new player changes no other match. */
static uint64_t own_seed(const Run *run) {
    uint64_t hash = hash_string(0, run->spec.game);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        for (const char *at = run_player_name(run, role); *at; at++)
            hash = hash_add(hash, (uint64_t)tolower((unsigned char)*at) << 8 * role);
    return rng_derive(run->spec.seed, hash) % SEED_SHORT;
}

static bool add_match(void *context, const char *name, MatchSpec *spec, Error *error) {
    const Planner *planner = context;
    Run *run = run_plan(spec, NULL, error);
    if (!run)
        return false;
    if (planner->own_seeds)
        run->spec.seed = own_seed(run);
    suite_add(planner->suite, name, run)->seed_fixed = spec->seed_given;
    return true;
}

static bool plan_section(const Source *source, const Section *section, Overrides overrides,
                         Suite *suite, Error *error) {
    const SectionKind kind = source_kind(section);
    if (kind < SECTION_MATCH || kind > SECTION_GAUNTLET)
        return true;
    Planner planner = {suite, kind != SECTION_MATCH};
    MatchSpec settings = spec_new();
    const bool ok = plan_settings(source, section, overrides, &settings, error) &&
                    pairings_visit(source, section, &settings, suite, add_match, &planner, error);
    spec_free(&settings);
    return ok;
}

Suite *plan_suite(const Source *source, Overrides overrides, Error *error) {
    const Document *document = &source->document;
    Suite *suite = suite_new(SUITE_MATCHES, document->path);
    bool ok = roster_check_names(source, error);
    for (size_t i = 0; ok && i < document->count; i++)
        ok = plan_section(source, &document->sections[i], overrides, suite, error);
    if (ok && suite->count == 0)
        ok = FAIL_INPUT(error,
                        "%s has no [match], [round-robin] or [gauntlet]; checks are for "
                        "arena gate",
                        document->path);
    if (ok)
        return suite;
    suite_free(suite);
    return NULL;
}
