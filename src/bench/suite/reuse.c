#include "bench/suite/planner.h"

#include "bench/runner/replay.h"
#include "bench/store/suites.h"

#include <inttypes.h>

typedef struct {
    const Runner *runner;
    Map seeds_taken; /* a set of seed_key */
    Error *error;
} Search;

/* Whether the stored run has the entry's players the other way round. */
static bool is_turned(const SuiteEntry *entry, const Run *have) {
    return !str_equal(run_player_name(have, ROLE_A), suite_entry_player(entry, ROLE_A));
}

/* Why the stored run's player `stored` is not the planned one; or NULL. */
static const char *objection_to(const Search *search, const Plan *want, Role role, const Run *have,
                                Role stored) {
    const PlayerPlan *had = &have->plan.players[stored];
    const PlayerPlan *wanted = &want->players[role];
    if (!str_equal(had->spec, wanted->spec))
        return "has changed: its spec";
    if (player_has_manifest(wanted) && !have->manifests[stored])
        return "may have changed: there is no record of its files";
    if (!str_equal(had->version, wanted->version))
        return "has changed: its version";
    if (player_has_manifest(wanted))
        return str_equal(had->options, wanted->options)
                   ? witness_objection(search->runner->witness, want, role, have->manifests[stored])
                   : "has changed: its options";
    if (had->fingerprint == wanted->fingerprint && !had->revision)
        return NULL;
    return wanted->version ? "has changed: its options"
                           : "has changed: its edition, or a file that its spec names";
}

/* Lists all the differences but the seed. With the same openings for all, a longer run would have
 * some of its own. */
static void compare(const Search *search, const SuiteEntry *entry, const Run *have,
                    Text *differences) {
    const Plan *want = &entry->plan;
    const bool turned = is_turned(entry, have);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const char *name = suite_entry_player(entry, role);
        const char *objection = objection_to(search, want, role, have, role ^ turned);
        if (objection)
            text_add_clause(differences, "%s %s", name, objection);
        settings_compare(&have->plan.players[role ^ turned], &want->players[role], name,
                         differences);
    }
    if (entry->same_openings ? have->plan.games != want->games : have->plan.games < want->games)
        text_add_clause(differences, "n was %s", number_count(have->plan.games).text);
    settings_compare(&have->plan, want, NULL, differences);
    if (turned && (want->test.active || (PLAN_GIVEN(want, seed) && !entry->same_openings)))
        text_add_clause(differences, "A and B were the other way round");
}

/* Two matches of one player under one seed are not independent, and may be the very same games. */
static Phrase seed_key(const Plan *plan, Role role) {
    const uint64_t hash = hash_add(hash_mix(plan->seed), plan_conditions(plan));
    return number_hex(hash_string(hash, player_plan_name(&plan->players[role])));
}

static bool seed_is_taken(const Search *search, const Plan *plan) {
    return map_find(&search->seeds_taken, seed_key(plan, ROLE_A).text) ||
           map_find(&search->seeds_taken, seed_key(plan, ROLE_B).text);
}

static void compare_seeds(const Search *search, const SuiteEntry *entry, const Plan *have,
                          Text *differences) {
    const bool fixed = PLAN_GIVEN(&entry->plan, seed);
    const bool any_will_do = !fixed && !entry->same_openings;
    if (any_will_do && seed_is_taken(search, have))
        text_add_clause(differences, "its seed was shared with another match");
    if (!any_will_do && have->seed != entry->plan.seed && (fixed || !differences->length))
        text_add_clause(differences, "the seed was %" PRIu64, have->seed);
}

/* This sees a change to the rules, or one that shows only with these options. An outside player
 * need not follow its seed, so its games would prove nothing. */
static bool compare_games(const Search *search, const Plan *want, Run *have, Text *differences) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!spec_is_built_in(have->plan.players[role].spec) || have->plan.players[role].version)
            return true;
    /* The game is loaded as the suite names it, never as the database does. */
    str_replace(&have->plan.game_source, want->game_source);
    str_replace(&have->plan.directory, want->directory);
    run_set_book(have, want->book);
    Error failure = {ERROR_NONE, ""};
    if (!replay_reproduces(search->runner, have, &failure))
        text_add(differences, failure.message);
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
    compare(search, entry, have, differences);
    compare_seeds(search, entry, &have->plan, differences);
    if (differences->length == 0 && !compare_games(search, &entry->plan, have, differences))
        return false;
    if (differences->length > 0)
        return true;
    const Plan planned = entry->plan;
    const bool turned = is_turned(entry, have);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        entry->plan.players[role] = planned.players[role ^ turned];
        witness_recall(search->runner->witness, &planned, role ^ turned, have->manifests[role]);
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
    else if (!entry->reused && strstr(text_string(&reason), " changed: "))
        sink_say(&search->runner->sink, EVENT_WARNING, "not reused: %s", reason.bytes);
    return true;
}

typedef struct {
    uint64_t seed;
    size_t pairings;        /* that could be reused under it */
    const SuiteEntry *last; /* of those */
} SeedUse;

static bool count_seeds(const Search *search, const SuiteEntry *entry, Map *uses, SeedUse *best) {
    AUTO_VECTOR RunIds like = {0};
    if (!store_find_like_runs(search->runner->store, &entry->plan, false, &like, search->error))
        return false;
    vector_for (id, &like) {
        AUTO(Run) *have = NULL;
        if (!store_try_run(search->runner->store, *id, &have, search->error))
            return false;
        AUTO(Text) differences = {0};
        if (have)
            compare(search, entry, have, &differences);
        if (!have || differences.length > 0 || seed_is_taken(search, &have->plan))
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
