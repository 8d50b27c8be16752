#include "bench/suite/ranking.h"

#include "bench/store/suites.h"

#include <inttypes.h>

const GameTable *ranking_table(const Ranking *ranking, const char *game) {
    for (size_t i = 0; i < ranking->count; i++)
        if (str_equal(ranking->tables[i].game, game))
            return &ranking->tables[i];
    return NULL;
}

static GameTable *enter_table(Ranking *ranking, const char *game) {
    const GameTable *known = ranking_table(ranking, game);
    if (known)
        return &ranking->tables[known - ranking->tables];
    ranking->tables =
        memory_reserve(ranking->tables, &ranking->capacity, ranking->count + 1, sizeof(GameTable));
    ranking->tables[ranking->count] = (GameTable){.game = game};
    return &ranking->tables[ranking->count++];
}

static void count_fault(GameTable *table, const Run *run, Role role, Cause cause, uint64_t count,
                        uint64_t game) {
    Faults *faults = map_at(&table->faults, run_player_name(run, role), Faults);
    size_t at = 0;
    while (at < faults->count && faults->items[at].cause != cause)
        at++;
    if (at == faults->count)
        faults->items[faults->count++] = (FaultCount){cause, 0, run->id, game};
    faults->items[at].count += count;
}

static bool counts_for(const Withdrawal *withdrawal, const Run *run, Role role) {
    return !withdrawal || str_equal(withdrawal->player, run_player_name(run, role));
}

bool ranking_add(Ranking *ranking, Store *store, const SuiteEntry *entry, Error *error) {
    const Run *run = entry->run;
    ranking->any_lost |= !run;
    if (!run)
        return true;
    ranking->any_done |= run->status == RUN_DONE;
    ranking->any_test |= run->plan.test.active;
    ranking->worst = run->test.verdict > ranking->worst ? run->test.verdict : ranking->worst;
    GameTable *table = enter_table(ranking, entry->plan.game);
    const Withdrawal *withdrawal = suite_withdrawal_of(ranking->suite, entry);
    if (!withdrawal)
        standings_add(&table->standings, run);
    ranking->unfinished += !run_is_over(run);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (run->tally.time_losses[role] > 0 && counts_for(withdrawal, run, role))
            count_fault(table, run, role, CAUSE_OUT_OF_TIME, run->tally.time_losses[role], 0);
    if (tally_forfeits(&run->tally) == 0)
        return true;
    ForfeitSummary summary;
    const bool ok = store_summarise_forfeits(store, run->id, &summary, error);
    for (size_t i = 0; ok && i < summary.count; i++) {
        const Forfeit *first = &summary.groups[i].example;
        if (counts_for(withdrawal, run, first->role))
            count_fault(table, run, first->role, first->violation.cause, summary.groups[i].count,
                        first->game);
    }
    return ok;
}

void ranking_rate(Ranking *ranking) {
    ranking->unfinished += suite_expected_count(ranking->suite) - ranking->suite->entries.count;
    for (size_t i = 0; i < ranking->suite->withdrawals.count; i++)
        enter_table(ranking, ranking->suite->withdrawals.items[i].game);
    for (size_t i = 0; i < ranking->count; i++)
        standings_rate(&ranking->tables[i].standings);
}

Verdict ranking_verdict(const Ranking *ranking, Error *error) {
    if (ranking->worst == VERDICT_FAIL)
        return VERDICT_FAIL;
    if (ranking->any_lost)
        error_set(error, ERROR_SYSTEM,
                  "a run of the suite is damaged or deleted; arena run --reuse plays it again");
    else if (!ranking->any_done)
        error_set(error, ERROR_SYSTEM, "no match could be finished");
    else if (ranking->any_test && ranking->suite->withdrawals.count > 0)
        error_set(error, ERROR_SYSTEM, "a player was withdrawn, so not every test was played");
    else
        return ranking->worst;
    return VERDICT_ERROR;
}

void ranking_free(Ranking *ranking) {
    for (size_t i = 0; i < ranking->count; i++) {
        standings_free(&ranking->tables[i].standings);
        map_free(&ranking->tables[i].faults);
    }
    free(ranking->tables);
    *ranking = (Ranking){0};
}

bool ranking_open(Ranking *ranking, Store *store, int64_t suite, Error *error) {
    *ranking = (Ranking){.suite = store_load_entries(store, suite, error)};
    bool ok = ranking->suite != NULL;
    for (size_t i = 0; ok && i < ranking->suite->entries.count; i++) {
        SuiteEntry *entry = &ranking->suite->entries.items[i];
        ok = store_open_entry(store, entry, error) && ranking_add(ranking, store, entry, error);
        suite_close_entry(ranking->suite, entry);
    }
    if (ok)
        ranking_rate(ranking);
    return ok;
}

void ranking_close(Ranking *ranking) {
    suite_free(ranking->suite);
    ranking_free(ranking);
}

bool ranking_find_suite(Store *store, int64_t id, const char *label, int64_t *found, Error *error) {
    if (!store_find_suite(store, id, 0, label, found, error))
        return false;
    if (*found)
        return true;
    error_set(error, ERROR_INPUT, "there is no suite of matches");
    if (id)
        error_append(error, " numbered %" PRId64, id);
    if (label)
        error_append(error, " with the label \"%.200s\"", label);
    error_append(error, "; %s",
                 id || label ? "arena runs shows each run's suite" : "arena run FILE plays one");
    return false;
}
