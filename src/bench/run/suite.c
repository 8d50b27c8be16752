#include "bench/run/suite.h"

#include "base/str.h"

#include <ctype.h>

const char *const suite_kind_names[2] = {"suite", "gate"};

Suite *suite_new(SuiteKind kind, const char *path) {
    Suite *suite = memory_new(1, sizeof *suite);
    origin_new_uuid(suite->uuid);
    suite->kind = kind;
    suite->path = str_copy(path);
    return suite;
}

void suite_free(Suite *suite) {
    if (!suite)
        return;
    for (size_t i = 0; i < suite->count; i++) {
        free(suite->entries[i].name);
        run_free(suite->entries[i].run);
    }
    for (size_t i = 0; i < suite->withdrawal_count; i++) {
        free(suite->withdrawals[i].game);
        free(suite->withdrawals[i].player);
        free(suite->withdrawals[i].reason);
    }
    for (size_t i = 0; i < suite->contender_count; i++) {
        free(suite->contenders[i]->game);
        player_plan_free(&suite->contenders[i]->player);
        free(suite->contenders[i]);
    }
    for (size_t i = 0; i < suite->heat_count; i++) {
        run_free(suite->heats[i]->model);
        free(suite->heats[i]);
    }
    for (size_t i = 0; i < suite->field_count; i++)
        free(suite->fields[i].members);
    free(suite->fields);
    free(suite->entries);
    free(suite->contenders);
    free(suite->heats);
    free(suite->withdrawals);
    free(suite->path);
    free(suite);
}

const Contender *suite_add_contender(Suite *suite, const char *game, const PlayerPlan *player,
                                     uint64_t fingerprint) {
    Contender *contender = memory_new(1, sizeof *contender);
    contender->game = str_copy(game);
    player_plan_assign(&contender->player, player);
    contender->fingerprint = fingerprint;
    suite->contenders = memory_reserve(suite->contenders, &suite->contender_capacity,
                                       suite->contender_count + 1, sizeof(Contender *));
    return suite->contenders[suite->contender_count++] = contender;
}

const Heat *suite_add_heat(Suite *suite, Heat heat) {
    suite->heats =
        memory_reserve(suite->heats, &suite->heat_capacity, suite->heat_count + 1, sizeof(Heat *));
    return suite->heats[suite->heat_count++] = memory_copy(&heat, sizeof heat);
}

SuiteEntry *suite_plan_entry(Suite *suite, const char *name, SuiteEntry entry) {
    suite->entries =
        memory_reserve(suite->entries, &suite->capacity, suite->count + 1, sizeof entry);
    entry.name = str_copy(name);
    suite->entries[suite->count] = entry;
    return &suite->entries[suite->count++];
}

SuiteEntry *suite_add(Suite *suite, const char *name, Run *run) {
    SuiteEntry entry = {.run = run, .run_id = run->id, .status = run->status, .keeps_run = true};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        entry.contenders[role] = suite_add_contender(
            suite, run->plan.game, &run->plan.players[role], run->plan.players[role].fingerprint);
    return suite_plan_entry(suite, name, entry);
}

Field *suite_add_field(Suite *suite, Field field) {
    suite->fields =
        memory_reserve(suite->fields, &suite->field_capacity, suite->field_count + 1, sizeof field);
    suite->fields[suite->field_count] = field;
    return &suite->fields[suite->field_count++];
}

void suite_join_field(Field *field, const Contender *contender) {
    for (size_t i = 0; i < field->count; i++)
        if (field->members[i] == contender)
            return;
    field->members =
        memory_reserve(field->members, &field->capacity, field->count + 1, sizeof(Contender *));
    field->members[field->count++] = contender;
}

size_t suite_expected_count(const Suite *suite) {
    size_t count = suite->count;
    for (size_t i = 0; i < suite->field_count; i++)
        count += (suite->fields[i].count * (size_t)suite->fields[i].rounds_left + 1) / 2;
    return count;
}

/* Ratings need the matches to be independent. Names decide the seed, not places in the list, so
 * that a new player changes no other match. */
uint64_t suite_own_seed(const SuiteEntry *entry) {
    uint64_t hash = hash_string(0, suite_entry_game(entry));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        for (const char *at = suite_entry_player(entry, role); *at; at++)
            hash = hash_add(hash, (uint64_t)tolower((unsigned char)*at) << 8 * role);
    return rng_derive(entry->seed, hash) % SEED_SHORT;
}

Run *suite_make_run(const SuiteEntry *entry) {
    const Run *model = entry->heat->model;
    Run *run = memory_copy(model, sizeof *run);
    origin_new_uuid(run->uuid);
    run->plan = plan_copy(&model->plan);
    run->plan.seed = entry->seed;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        player_plan_assign(&run->plan.players[role], &entry->contenders[role]->player);
        run->plan.players[role].fingerprint = entry->contenders[role]->fingerprint;
    }
    return run;
}

void suite_close_entry(SuiteEntry *entry) {
    if (!entry->run)
        return;
    entry->run_id = entry->run->id;
    entry->status = entry->run->status;
    entry->played = entry->run->tally.games;
    entry->score = scoreline_score(tally_record(&entry->run->tally, BOTH_SIDES));
    if (!entry->keeps_run) {
        run_free(entry->run);
        entry->run = NULL;
    }
}

const Withdrawal *suite_find_withdrawal(const Suite *suite, const char *game, const char *player) {
    for (size_t i = 0; i < suite->withdrawal_count; i++) {
        const Withdrawal *withdrawal = &suite->withdrawals[i];
        if (str_equal(withdrawal->game, game) && str_equal(withdrawal->player, player))
            return withdrawal;
    }
    return NULL;
}

void suite_withdraw(Suite *suite, const char *game, const char *player, const char *reason) {
    if (suite_find_withdrawal(suite, game, player))
        return;
    suite->withdrawals = memory_reserve(suite->withdrawals, &suite->withdrawal_capacity,
                                        suite->withdrawal_count + 1, sizeof(Withdrawal));
    suite->withdrawals[suite->withdrawal_count++] =
        (Withdrawal){str_copy(game), str_copy(player), str_copy(reason)};
}

const Withdrawal *suite_withdrawal_of(const Suite *suite, const SuiteEntry *entry) {
    const char *game = suite_entry_game(entry);
    const Withdrawal *of_a = suite_find_withdrawal(suite, game, suite_entry_player(entry, ROLE_A));
    return of_a ? of_a : suite_find_withdrawal(suite, game, suite_entry_player(entry, ROLE_B));
}
