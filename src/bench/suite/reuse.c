#include "bench/suite/reuse.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/identity/files.h"
#include "bench/identity/revision.h"
#include "bench/plan/plan.h"
#include "bench/runner/replay.h"
#include "bench/store/suites.h"

#include <inttypes.h>

typedef struct {
    Store *store;
    uint64_t *seeds_taken; /* a hash set of seed_key, at most half full; 0 is an empty slot */
    size_t slots;
    json_t *latest; /* from store_find_latest_runs, if reasons are wanted */
    Error *error;
} Search;

/* A planned run and a stored one that might stand in for it. */
typedef struct {
    const Heat *heat;
    const Run *want, *have;
    bool turned; /* the stored one has the players the other way round */
    Text *differences;
} Comparison;

static Text *next_difference(const Comparison *comparison) {
    text_add(comparison->differences, comparison->differences->length ? "; " : "");
    return comparison->differences;
}

static void differs_if(const Comparison *comparison, bool differs, const char *difference) {
    if (differs)
        text_add(next_difference(comparison), difference);
}

static const char *changed_fingerprint(const PlayerPlan *had, const PlayerPlan *wanted) {
    if (!str_equal(had->spec, wanted->spec))
        return "its spec";
    if (!str_equal(had->version, wanted->version))
        return folder_is_version(wanted->version) ? "a file in its folder" : "its version";
    return "its program, or a file that its spec names";
}

static void compare_player(const Comparison *comparison, Role role) {
    const Role stored = comparison->turned ? (Role)(ROLE_B - role) : role;
    const PlayerPlan *had = &comparison->have->plan.players[stored];
    const PlayerPlan *wanted = &comparison->want->plan.players[role];
    const char *name = run_player_name(comparison->want, role);
    AUTO(Text) parts = {0};
    const RevisionChange change = revision_compare(had->revision, wanted->revision, &parts);
    if (comparison->have->plan.players[stored].fingerprint !=
        comparison->want->plan.players[role].fingerprint)
        text_format(next_difference(comparison), "%s has changed: %s", name,
                    changed_fingerprint(had, wanted));
    else if (change == REVISION_UNKNOWN)
        text_format(next_difference(comparison), "%s may have changed: there is no record of %s",
                    name, text_string(&parts));
    else if (change != REVISION_SAME)
        text_format(next_difference(comparison), "%s has changed: %s", name, text_string(&parts));
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (setting->by_player)
            setting_compare(setting, had, wanted, name, comparison->differences);
}

/* All but the seed. With the same openings for all, a longer run would have some of its own. */
static void compare_settings(const Comparison *comparison) {
    const Plan *have = &comparison->have->plan;
    const Plan *want = &comparison->want->plan;
    const Heat *heat = comparison->heat;
    if (heat->same_openings ? have->games != want->games : have->games < want->games)
        text_format(next_difference(comparison), "n was %s", number_count(have->games).text);
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (!setting->by_player)
            setting_compare(setting, have, want, NULL, comparison->differences);
    differs_if(comparison,
               comparison->turned &&
                   (want->test.active || (heat->seed_fixed && !heat->same_openings)),
               "A and B were the other way round");
}

static Comparison compare(const Heat *heat, const Run *want, const Run *have, Text *differences) {
    const bool turned = !str_equal(run_player_name(have, ROLE_A), run_player_name(want, ROLE_A));
    const Comparison comparison = {heat, want, have, turned, differences};
    text_clear(differences);
    compare_player(&comparison, ROLE_A);
    compare_player(&comparison, ROLE_B);
    compare_settings(&comparison);
    return comparison;
}

/* Two matches of one player under one seed are not independent, and may be the very same games. */
static uint64_t seed_key(const Run *run, Role role) {
    const uint64_t hash = hash_add(hash_mix(run->plan.seed), plan_conditions(&run->plan));
    return hash_string(hash, run_player_name(run, role)) | 1;
}

static uint64_t *slot_of(const Search *search, uint64_t key) {
    size_t at = key % search->slots;
    while (search->seeds_taken[at] && search->seeds_taken[at] != key)
        at = (at + 1) % search->slots;
    return &search->seeds_taken[at];
}

static bool seed_is_taken(const Search *search, const Run *run) {
    return *slot_of(search, seed_key(run, ROLE_A)) || *slot_of(search, seed_key(run, ROLE_B));
}

static void take_seed(const Search *search, const Run *run) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        *slot_of(search, seed_key(run, role)) = seed_key(run, role);
}

static void compare_seeds(const Search *search, const Comparison *comparison) {
    const uint64_t seed = comparison->have->plan.seed;
    if (!comparison->heat->seed_fixed && !comparison->heat->same_openings)
        differs_if(comparison, seed_is_taken(search, comparison->have),
                   "its seed was shared with another match");
    else if (seed != comparison->want->plan.seed &&
             (comparison->heat->seed_fixed || !comparison->differences->length))
        text_format(next_difference(comparison), "the seed was %" PRIu64, seed);
}

/* This sees a change to the rules, or one that shows only with these options. An outside player
 * need not follow its seed, so its games would prove nothing. */
static bool compare_games(const Comparison *comparison, Run *have, Error *error) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!spec_is_built_in(have->plan.players[role].spec) || have->plan.players[role].version)
            return true;
    /* The game is loaded as the suite names it, never as the database does. */
    const Plan *want = &comparison->want->plan;
    if (want->game_source) {
        str_replace(&have->plan.game_source, want->game_source);
        str_replace(&have->plan.directory, want->directory);
        have->plan.loader = want->loader;
    }
    run_set_book(have, want->book);
    Error failure = {ERROR_NONE, ""};
    const bool same = replay_reproduces(have, &failure);
    differs_if(comparison, !same, failure.message);
    return failure.kind != ERROR_INTERRUPTED || FAIL_INTERRUPTED(error);
}

/* Leaves in `differences` why run `id` cannot stand in for `want`, or else reuses it. */
static bool try_run(const Search *search, SuiteEntry *entry, const Run *want, int64_t id,
                    Text *differences) {
    Run *have = NULL;
    text_clear(differences);
    if (!store_try_run(search->store, id, &have, search->error))
        return false;
    if (!have) {
        text_format(differences, "run %" PRId64 " is damaged", id);
        return true;
    }
    const Comparison comparison = compare(entry->heat, want, have, differences);
    compare_seeds(search, &comparison);
    const bool ok = differences->length > 0 || compare_games(&comparison, have, search->error);
    if (ok && differences->length == 0) {
        const Contender *first = entry->contenders[comparison.turned];
        entry->contenders[ROLE_B] = entry->contenders[!comparison.turned];
        entry->contenders[ROLE_A] = first;
        entry->games = have->plan.games;
        entry->run_id = id;
        entry->status = RUN_DONE;
        entry->reused = true;
        take_seed(search, have);
    }
    run_free(have);
    return ok;
}

static bool reuse_entry(const Search *search, SuiteEntry *entry, json_t *reasons) {
    AUTO(Run) *want = suite_make_run(entry);
    AUTO(Text) reason = {0}; /* against the newest run, */
    AUTO(Text) other = {0};  /* and against an older one */
    RunIds like = {0};
    bool ok = !search->store || store_find_like_runs(search->store, want, &like, search->error);
    for (size_t i = 0; ok && !entry->reused && i < like.count; i++)
        ok = try_run(search, entry, want, like.ids[i], i == 0 ? &reason : &other);
    const int64_t latest = store_latest_run_of(search->latest, entry);
    if (ok && !entry->reused && latest && (like.count == 0 || like.ids[0] != latest))
        ok = try_run(search, entry, want, latest, &reason);
    if (reasons)
        json_array_append_new(
            reasons, entry->reused
                         ? json_null()
                         : json_from_text(reason.length ? reason.bytes : "not played before"));
    free(like.ids);
    return ok;
}

typedef struct {
    json_t *votes; /* by seed: how many pairings could be reused under it */
    uint64_t best_seed, best_votes;
} Ballot;

static bool vote(const Search *search, const SuiteEntry *entry, Ballot *ballot) {
    Run *want = suite_make_run(entry);
    json_t *voted = json_object();
    AUTO(Text) differences = {0};
    RunIds like = {0};
    bool ok = store_find_like_runs(search->store, want, &like, search->error);
    for (size_t i = 0; ok && i < like.count; i++) {
        Run *have = NULL;
        ok = store_try_run(search->store, like.ids[i], &have, search->error);
        if (!have)
            continue;
        compare(entry->heat, want, have, &differences);
        const NumberText seed = number_hex(have->plan.seed);
        if (!differences.length && !seed_is_taken(search, have) &&
            !json_object_get(voted, seed.text)) {
            const uint64_t votes = json_count_at(ballot->votes, seed.text) + 1;
            json_put(voted, seed.text, json_null());
            json_put(ballot->votes, seed.text, json_from_count(votes));
            if (votes > ballot->best_votes)
                *ballot = (Ballot){ballot->votes, have->plan.seed, votes};
        }
        run_free(have);
    }
    free(like.ids);
    json_decref(voted);
    run_free(want);
    return ok;
}

/* Gives the heat that begins at `first` the seed under which most of it has been played. */
static bool adopt_seed(const Search *search, SuiteEntry *first, const SuiteEntry *end) {
    Ballot ballot = {.votes = json_object(), .best_seed = first->seed};
    bool ok = true;
    for (const SuiteEntry *entry = first; ok && entry < end && entry->heat == first->heat; entry++)
        ok = vote(search, entry, &ballot);
    for (SuiteEntry *entry = first; entry < end && entry->heat == first->heat; entry++)
        entry->seed = ballot.best_seed;
    json_decref(ballot.votes);
    return ok;
}

bool reuse_runs(Store *store, Suite *suite, size_t first, json_t *reasons, Error *error) {
    Search search = {.store = store, .slots = 4 * suite->count + 1, .error = error};
    search.seeds_taken = memory_new(search.slots, sizeof *search.seeds_taken);
    bool ok = !store || !reasons || (search.latest = store_find_latest_runs(store, error));
    const SuiteEntry *end = suite->entries + suite->count;
    for (SuiteEntry *entry = suite->entries + first; ok && entry < end; entry++) {
        const Heat *heat = entry->heat;
        const bool begins_heat = entry == suite->entries || entry[-1].heat != heat;
        if (store && begins_heat && heat->same_openings && !heat->seed_fixed)
            ok = adopt_seed(&search, entry, end);
        ok = ok && reuse_entry(&search, entry, reasons);
    }
    free(search.seeds_taken);
    json_decref(search.latest);
    return ok;
}

const char *reuse_caveat(const Suite *suite) {
    for (const SuiteEntry *entry = suite->entries; entry < suite->entries + suite->count; entry++) {
        for (Role role = ROLE_A; entry->reused && role <= ROLE_B; role++) {
            const PlayerPlan *player = &entry->contenders[role]->player;
            if (!spec_is_built_in(player->spec) &&
                (!player->version || folder_is_version(player->version) ||
                 player_plan_is_commit(player)))
                return "arena cannot tell whether a reused player's installed packages have "
                       "changed, or files that it does not name; if so, give it a new version";
        }
    }
    return NULL;
}
