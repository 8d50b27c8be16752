#include "bench/suite/reuse.h"

#include "bench/runner/replay.h"
#include "bench/store/suites.h"

#include <inttypes.h>

typedef struct {
    const Runner *runner;
    Map seeds_taken; /* a set of seed_key */
    Error *error;
} Search;

/* A planned run and a stored one that might stand in for it. */
typedef struct {
    const SuiteEntry *entry;
    const Plan *want, *have;
    bool turned; /* the stored one has the players the other way round */
    Text *differences;
    char *const *manifests; /* the stored one's */
    Witness *witness;
} Comparison;

static Text *next_difference(const Comparison *comparison) {
    text_add(comparison->differences, comparison->differences->length ? "; " : "");
    return comparison->differences;
}

static void differs_if(const Comparison *comparison, bool differs, const char *difference) {
    if (differs)
        text_add(next_difference(comparison), difference);
}

static const char *objection_to(const Comparison *comparison, Role role, Role stored) {
    const PlayerPlan *had = &comparison->have->players[stored];
    const PlayerPlan *wanted = &comparison->want->players[role];
    if (!str_equal(had->spec, wanted->spec))
        return "has changed: its spec";
    if (player_has_manifest(wanted) && !comparison->manifests[stored])
        return "may have changed: there is no record of its files";
    if (!str_equal(had->version, wanted->version))
        return "has changed: its version";
    if (player_has_manifest(wanted))
        return str_equal(had->options, wanted->options)
                   ? witness_objection(comparison->witness, comparison->want, role,
                                       comparison->manifests[stored])
                   : "has changed: its options";
    return had->fingerprint == wanted->fingerprint && !had->revision ? NULL
           : wanted->version                                         ? "has changed: its options"
                             : "has changed: its edition, or a file that its spec names";
}

static void compare_player(const Comparison *comparison, Role role) {
    const Role stored = comparison->turned ? (Role)(ROLE_B - role) : role;
    const PlayerPlan *wanted = &comparison->want->players[role];
    const char *name = player_plan_name(wanted);
    const char *objection = objection_to(comparison, role, stored);
    if (objection)
        text_format(next_difference(comparison), "%s %s", name, objection);
    settings_compare(&comparison->have->players[stored], wanted, name, comparison->differences);
}

/* All but the seed. With the same openings for all, a longer run would have some of its own. */
static void compare_settings(const Comparison *comparison) {
    const Plan *have = comparison->have;
    const Plan *want = comparison->want;
    const bool same_openings = comparison->entry->same_openings;
    if (same_openings ? have->games != want->games : have->games < want->games)
        text_format(next_difference(comparison), "n was %s", number_count(have->games).text);
    settings_compare(have, want, NULL, comparison->differences);
    differs_if(comparison,
               comparison->turned &&
                   (want->test.active || (PLAN_GIVEN(want, seed) && !same_openings)),
               "A and B were the other way round");
}

static Comparison compare(const Search *search, const SuiteEntry *entry, const Run *have,
                          Text *differences) {
    const bool turned =
        !str_equal(run_player_name(have, ROLE_A), suite_entry_player(entry, ROLE_A));
    const Comparison comparison = {
        entry,           &entry->plan,           &have->plan, turned, differences,
        have->manifests, search->runner->witness};
    text_clear(differences);
    compare_player(&comparison, ROLE_A);
    compare_player(&comparison, ROLE_B);
    compare_settings(&comparison);
    return comparison;
}

/* Two matches of one player under one seed are not independent, and may be the very same games. */
static NumberText seed_key(const Plan *plan, Role role) {
    const uint64_t hash = hash_add(hash_mix(plan->seed), plan_conditions(plan));
    return number_hex(hash_string(hash, player_plan_name(&plan->players[role])));
}

static bool seed_is_taken(const Search *search, const Plan *plan) {
    return map_find(&search->seeds_taken, seed_key(plan, ROLE_A).text) ||
           map_find(&search->seeds_taken, seed_key(plan, ROLE_B).text);
}

static void compare_seeds(const Search *search, const Comparison *comparison) {
    const uint64_t seed = comparison->have->seed;
    const bool fixed = PLAN_GIVEN(comparison->want, seed);
    if (!fixed && !comparison->entry->same_openings)
        differs_if(comparison, seed_is_taken(search, comparison->have),
                   "its seed was shared with another match");
    else if (seed != comparison->want->seed && (fixed || !comparison->differences->length))
        text_format(next_difference(comparison), "the seed was %" PRIu64, seed);
}

/* This sees a change to the rules, or one that shows only with these options. An outside player
 * need not follow its seed, so its games would prove nothing. */
static bool compare_games(const Search *search, const Comparison *comparison, Run *have) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!spec_is_built_in(have->plan.players[role].spec) || have->plan.players[role].version)
            return true;
    /* The game is loaded as the suite names it, never as the database does. */
    str_replace(&have->plan.game_source, comparison->want->game_source);
    str_replace(&have->plan.directory, comparison->want->directory);
    run_set_book(have, comparison->want->book);
    Error failure = {ERROR_NONE, ""};
    const bool same = replay_reproduces(search->runner, have, &failure);
    differs_if(comparison, !same, failure.message);
    return failure.kind != ERROR_INTERRUPTED || FAIL_INTERRUPTED(search->error);
}

/* Leaves in `differences` why run `id` cannot stand in for the entry, or else reuses it. */
static bool try_run(Search *search, SuiteEntry *entry, int64_t id, Text *differences) {
    AUTO(Run) *have = NULL;
    text_clear(differences);
    if (!store_try_run(search->runner->store, id, &have, search->error))
        return false;
    if (!have) {
        text_format(differences, "run %" PRId64 " is damaged", id);
        return true;
    }
    const Comparison comparison = compare(search, entry, have, differences);
    compare_seeds(search, &comparison);
    if (differences->length == 0 && !compare_games(search, &comparison, have))
        return false;
    if (differences->length > 0)
        return true;
    const Plan planned = entry->plan;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        entry->plan.players[role] = planned.players[role ^ comparison.turned];
        witness_recall(search->runner->witness, &planned, role ^ comparison.turned,
                       have->manifests[role]);
        map_add(&search->seeds_taken, seed_key(&have->plan, role).text);
    }
    entry->plan.games = have->plan.games;
    entry->run_id = id;
    entry->status = RUN_DONE;
    entry->reused = true;
    return true;
}

static bool reuse_entry(Search *search, SuiteEntry *entry, Strings *reasons) {
    Store *store = search->runner->store;
    AUTO(Text) reason = {0}; /* against the newest run, */
    AUTO(Text) other = {0};  /* and against an older one */
    AUTO_VECTOR RunIds like = {0};
    AUTO_VECTOR RunIds any = {0};
    if (store &&
        (!store_find_like_runs(store, &entry->plan, false, &like, search->error) ||
         (reasons && !store_find_like_runs(store, &entry->plan, true, &any, search->error))))
        return false;
    for (size_t i = 0; !entry->reused && i < like.count; i++)
        if (!try_run(search, entry, like.items[i], i == 0 ? &reason : &other))
            return false;
    const int64_t latest = any.count > 0 ? any.items[0] : 0;
    if (!entry->reused && latest && (like.count == 0 || like.items[0] != latest) &&
        !try_run(search, entry, latest, &reason))
        return false;
    if (reasons)
        vector_add(reasons, entry->reused
                                ? NULL
                                : str_copy(reason.length ? reason.bytes : "not played before"));
    return true;
}

typedef struct {
    uint64_t seed;
    size_t pairings;        /* that could be reused under it */
    const SuiteEntry *last; /* of those */
} SeedUse;

static bool count_seeds(const Search *search, const SuiteEntry *entry, Map *uses, SeedUse *best) {
    AUTO(Text) differences = {0};
    AUTO_VECTOR RunIds like = {0};
    if (!store_find_like_runs(search->runner->store, &entry->plan, false, &like, search->error))
        return false;
    vector_for (id, &like) {
        AUTO(Run) *have = NULL;
        if (!store_try_run(search->runner->store, *id, &have, search->error))
            return false;
        if (!have || compare(search, entry, have, &differences).differences->length ||
            seed_is_taken(search, &have->plan))
            continue;
        SeedUse *use = map_at(uses, number_hex(have->plan.seed).text, SeedUse);
        *use = (SeedUse){have->plan.seed, use->pairings + (use->last != entry), entry};
        *best = use->pairings > best->pairings ? *use : *best;
    }
    return true;
}

/* Gives the series that begins at `first` the seed under which most of it has been played. */
static bool adopt_seed(const Search *search, SuiteEntry *first, const SuiteEntry *end) {
    AUTO(Map) uses = {0};
    SeedUse best = {.seed = first->plan.seed};
    for (const SuiteEntry *entry = first; entry < end && entry->series == first->series; entry++)
        if (!count_seeds(search, entry, &uses, &best))
            return false;
    for (SuiteEntry *entry = first; entry < end && entry->series == first->series; entry++)
        entry->plan.seed = best.seed;
    return true;
}

bool reuse_runs(const Runner *runner, Suite *suite, size_t first, Strings *reasons, Error *error) {
    Store *store = runner->store;
    Search search = {.runner = runner, .error = error};
    bool ok = true;
    for (size_t i = first; ok && i < suite->entries.count; i++) {
        SuiteEntry *entry = &suite->entries.items[i];
        const bool begins_series = i == 0 || entry[-1].series != entry->series;
        if (store && begins_series && entry->same_openings && !PLAN_GIVEN(&entry->plan, seed))
            ok = adopt_seed(&search, entry, suite->entries.items + suite->entries.count);
        ok = ok && reuse_entry(&search, entry, reasons);
    }
    map_free(&search.seeds_taken);
    return ok;
}
