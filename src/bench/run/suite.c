#include "bench/run/suite.h"

#include <ctype.h>

const char *const suite_kind_names[2] = {"suite", "gate"};

Suite *suite_new(SuiteKind kind, const char *path) {
    Suite *suite = memory_new(1, sizeof *suite);
    origin_new_uuid(suite->uuid);
    suite->kind = kind;
    suite->keeps_runs = kind == SUITE_GATE;
    suite->path = str_copy(path);
    return suite;
}

void suite_free(Suite *suite) {
    if (!suite)
        return;
    vector_for (entry, &suite->entries) {
        free(entry->name);
        run_free(entry->run);
    }
    vector_for (withdrawal, &suite->withdrawals) {
        free(withdrawal->game);
        free(withdrawal->player);
        free(withdrawal->reason);
    }
    vector_for (plan, &suite->kept)
        plan_free(plan);
    vector_for (swiss, &suite->swisses)
        vector_free(&swiss->members);
    vector_free(&suite->entries);
    vector_free(&suite->withdrawals);
    vector_free(&suite->kept);
    vector_free(&suite->swisses);
    free(suite->path);
    free(suite);
}

Plan suite_keep(Suite *suite, const Plan *plan) {
    const Plan copy = plan_copy(plan);
    return *vector_add(&suite->kept, copy);
}

SuiteEntry *suite_add(Suite *suite, const char *name, SuiteEntry entry) {
    entry.name = str_copy(name);
    return vector_add(&suite->entries, entry);
}

void suite_join_swiss(Swiss *swiss, const PlayerPlan *player) {
    vector_for (member, &swiss->members)
        if (player_plan_name(member) == player_plan_name(player))
            return;
    vector_add(&swiss->members, *player);
}

size_t suite_expected_count(const Suite *suite) {
    size_t count = suite->entries.count;
    vector_for (swiss, &suite->swisses)
        count += (swiss->members.count * (size_t)swiss->rounds_left + 1) / 2;
    return count;
}

/* Ratings need the matches to be independent. Names decide the seed, not places in the list, so
 * that a new player changes no other match. */
uint64_t suite_own_seed(const Plan *plan) {
    uint64_t hash = hash_string(0, plan->game);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        for (const char *at = player_plan_name(&plan->players[role]); *at; at++)
            hash = hash_add(hash, (uint64_t)tolower((unsigned char)*at) << 8 * role);
    return rng_derive(plan->seed, hash) % SEED_SHORT;
}

void suite_close_entry(const Suite *suite, SuiteEntry *entry) {
    if (!entry->run)
        return;
    entry->run_id = entry->run->id;
    entry->status = entry->run->status;
    entry->played = entry->run->tally.games;
    entry->score = scoreline_score(tally_record(&entry->run->tally, BOTH_SIDES));
    if (!suite->keeps_runs)
        run_free(TAKE(entry->run));
}

const Withdrawal *suite_find_withdrawal(const Suite *suite, const char *game, const char *player) {
    vector_for (withdrawal, &suite->withdrawals)
        if (str_equal(withdrawal->game, game) && str_equal(withdrawal->player, player))
            return withdrawal;
    return NULL;
}

void suite_withdraw(Suite *suite, const char *game, const char *player, const char *reason) {
    if (!suite_find_withdrawal(suite, game, player))
        vector_add(&suite->withdrawals,
                   (Withdrawal){str_copy(game), str_copy(player), str_copy(reason)});
}

const Withdrawal *suite_withdrawal_of(const Suite *suite, const SuiteEntry *entry) {
    const char *game = entry->plan.game;
    const Withdrawal *of_a = suite_find_withdrawal(suite, game, suite_entry_player(entry, ROLE_A));
    return of_a ? of_a : suite_find_withdrawal(suite, game, suite_entry_player(entry, ROLE_B));
}
