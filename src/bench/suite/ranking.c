#include "bench/suite/ranking.h"

#include "bench/store/suites.h"

#include <inttypes.h>

Standings *ranking_table(const Ranking *ranking, const char *game) {
    vector_for (table, &ranking->tables)
        if (str_equal(table->game, game))
            return table;
    return NULL;
}

static Standings *enter_table(Ranking *ranking, const char *game) {
    Standings *known = ranking_table(ranking, game);
    return known ? known : vector_add(&ranking->tables, (Standings){.game = str_copy(game)});
}

static void add_fault(FaultCount *fault, FaultCount more) {
    *fault = fault->count ? (FaultCount){fault->count + more.count, fault->run, fault->game} : more;
}

bool ranking_count_faults(Standings *standings, Store *store, const Run *run, const char *only,
                          Error *error) {
    ForfeitSummary summary;
    summary.count = 0;
    if (tally_forfeits(&run->tally) > 0 &&
        !store_summarise_forfeits(store, run->id, &summary, error))
        return false;
    for (Role role = ROLE_A; role <= ROLE_B && run->tally.games > 0; role++) {
        if (only && !str_equal(only, run_player_name(run, role)))
            continue;
        FaultCount *faults = standings_version(standings, run, role)->faults;
        add_fault(&faults[CAUSE_OUT_OF_TIME],
                  (FaultCount){run->tally.time_losses[role], run->id, 0});
        for (const ForfeitGroup *at = summary.groups; at < summary.groups + summary.count; at++)
            if (at->example.role == role)
                add_fault(&faults[at->example.violation.cause],
                          (FaultCount){at->count, run->id, at->example.game});
    }
    return true;
}

bool ranking_find_fault(Store *store, const Version *player, Cause cause, Violation *violation,
                        Error *error) {
    ForfeitSummary summary;
    *violation = (Violation){.cause = cause};
    if (!store_summarise_forfeits(store, player->faults[cause].run, &summary, error))
        return false;
    for (const ForfeitGroup *at = summary.groups; at < summary.groups + summary.count; at++)
        if (at->example.game == player->faults[cause].game && at->example.violation.cause == cause)
            *violation = at->example.violation;
    return true;
}

static bool add_entry(Ranking *ranking, Store *store, const SuiteEntry *entry, Error *error) {
    const Run *run = entry->run;
    ranking->any_done |= run->status == RUN_DONE;
    ranking->any_test |= run->plan.test.active;
    ranking->worst = run->test.verdict > ranking->worst ? run->test.verdict : ranking->worst;
    ranking->unfinished += !run_is_over(run);
    Standings *table = enter_table(ranking, entry->plan.game);
    const Withdrawal *withdrawal = suite_withdrawal_of(ranking->suite, entry);
    standings_add(table, run, !withdrawal);
    return ranking_count_faults(table, store, run, withdrawal ? withdrawal->player : NULL, error);
}

bool ranking_gather(Ranking *ranking, Store *store, EntryVisitor *visit, void *context,
                    Error *error) {
    const Suite *suite = ranking->suite;
    vector_for (entry, &suite->entries) {
        if (!store_open_entry(store, entry, error) ||
            (entry->run && !add_entry(ranking, store, entry, error)) ||
            (entry->run && visit && !visit(context, entry, error)))
            return false;
        ranking->any_lost |= !entry->run;
        suite_close_entry(suite, entry);
    }
    ranking->unfinished += suite_expected_count(suite) - suite->entries.count;
    vector_for (withdrawal, &suite->withdrawals)
        enter_table(ranking, withdrawal->game);
    vector_for (table, &ranking->tables)
        standings_rate(table);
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
    vector_for (table, &ranking->tables)
        standings_free(table);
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
