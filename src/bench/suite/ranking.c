#include "bench/suite/ranking.h"

#include "bench/store/suites.h"

#include <inttypes.h>

GameTable *ranking_table(const Ranking *ranking, const char *game) {
    vector_for (table, &ranking->tables)
        if (str_equal(table->game, game))
            return table;
    return NULL;
}

static GameTable *enter_table(Ranking *ranking, const char *game) {
    GameTable *known = ranking_table(ranking, game);
    return known ? known : vector_add(&ranking->tables, (GameTable){.game = game});
}

const FaultCount *ranking_faults(const GameTable *table, const char *player) {
    static const FaultCount none[FAULT_CAUSES];
    const FaultCount *faults = map_find(&table->faults, player);
    return faults ? faults : none;
}

static void count_fault(GameTable *table, const Withdrawal *withdrawal, const char *player,
                        Cause cause, FaultCount more) {
    if (more.count == 0 || (withdrawal && !str_equal(withdrawal->player, player)))
        return;
    FaultCount *fault = (FaultCount *)map_enter(&table->faults, player, FAULT_CAUSES * sizeof more) + cause;
    *fault = fault->count ? (FaultCount){fault->count + more.count, fault->run, fault->game} : more;
}

static bool add_entry(Ranking *ranking, Store *store, const SuiteEntry *entry, Error *error) {
    const Run *run = entry->run;
    ranking->any_done |= run->status == RUN_DONE;
    ranking->any_test |= run->plan.test.active;
    ranking->worst = run->test.verdict > ranking->worst ? run->test.verdict : ranking->worst;
    ranking->unfinished += !run_is_over(run);
    GameTable *table = enter_table(ranking, entry->plan.game);
    const Withdrawal *withdrawal = suite_withdrawal_of(ranking->suite, entry);
    standings_add(&table->standings, run, !withdrawal);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        count_fault(table, withdrawal, run_player_name(run, role), CAUSE_OUT_OF_TIME,
                    (FaultCount){run->tally.time_losses[role], run->id, 0});
    ForfeitSummary summary;
    summary.count = 0;
    if (tally_forfeits(&run->tally) > 0 &&
        !store_summarise_forfeits(store, run->id, &summary, error))
        return false;
    for (size_t i = 0; i < summary.count; i++) {
        const Forfeit *first = &summary.groups[i].example;

        count_fault(table, withdrawal, run_player_name(run, first->role), first->violation.cause,
                    (FaultCount){summary.groups[i].count, run->id, first->game});
    }
    return true;
}

bool ranking_gather(Ranking *ranking, Store *store, EntryVisitor *visit, void *context,
                    Error *error) {
    const Suite *suite = ranking->suite;
    vector_for (entry, &suite->entries) {
        if (!store_open_entry(store, entry, error) ||
            (entry->run && (!add_entry(ranking, store, entry, error) ||
                            (visit && !visit(context, entry, error)))))
            return false;
        ranking->any_lost |= !entry->run;
        suite_close_entry(suite, entry);
    }
    ranking->unfinished += suite_expected_count(suite) - suite->entries.count;
    vector_for (withdrawal, &suite->withdrawals)
        enter_table(ranking, withdrawal->game);
    vector_for (table, &ranking->tables)
        standings_rate(&table->standings);
    return true;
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
    vector_for (table, &ranking->tables) {
        standings_free(&table->standings);
        map_free(&table->faults);
    }
    vector_free(&ranking->tables);
    suite_free(ranking->owns_suite ? ranking->suite : NULL);
}

bool ranking_open(Ranking *ranking, Store *store, int64_t id, const char *label, Error *error) {
    if (!ranking_find_suite(store, id, label, &id, error))
        return false;
    *ranking = (Ranking){store_load_entries(store, id, error), .owns_suite = true};
    return ranking->suite && ranking_gather(ranking, store, NULL, NULL, error);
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
