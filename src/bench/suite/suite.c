#include "bench/suite/suite.h"

#include "base/str.h"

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
    free(suite->entries);
    free(suite->withdrawals);
    free(suite->path);
    free(suite);
}

SuiteEntry *suite_add(Suite *suite, const char *name, Run *run) {
    suite->entries =
        memory_reserve(suite->entries, &suite->capacity, suite->count + 1, sizeof(SuiteEntry));
    suite->entries[suite->count] = (SuiteEntry){.name = str_copy(name), .run = run};
    return &suite->entries[suite->count++];
}

static const Withdrawal *find_withdrawal(const Suite *suite, const char *game, const char *player) {
    for (size_t i = 0; i < suite->withdrawal_count; i++) {
        const Withdrawal *withdrawal = &suite->withdrawals[i];
        if (str_equal(withdrawal->game, game) && str_equal(withdrawal->player, player))
            return withdrawal;
    }
    return NULL;
}

void suite_withdraw(Suite *suite, const char *game, const char *player, const char *reason) {
    if (find_withdrawal(suite, game, player))
        return;
    suite->withdrawals = memory_reserve(suite->withdrawals, &suite->withdrawal_capacity,
                                        suite->withdrawal_count + 1, sizeof(Withdrawal));
    suite->withdrawals[suite->withdrawal_count++] =
        (Withdrawal){str_copy(game), str_copy(player), str_copy(reason)};
}

const Withdrawal *suite_withdrawal_of(const Suite *suite, const Run *run) {
    const Withdrawal *of_a = find_withdrawal(suite, run->spec.game, run_player_name(run, ROLE_A));
    return of_a ? of_a : find_withdrawal(suite, run->spec.game, run_player_name(run, ROLE_B));
}
