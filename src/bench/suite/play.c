#include "bench/suite/play.h"

#include "base/str.h"
#include "bench/resume.h"
#include "bench/store/suites.h"

static bool same_test(const Test *a, const Test *b) {
    return a->active == b->active &&
           (!a->active || (a->metric == b->metric && a->mean0 == b->mean0 && a->mean1 == b->mean1 &&
                           a->alpha == b->alpha && a->beta == b->beta));
}

static bool can_stand_in(const Run *stored, const SuiteEntry *entry) {
    const MatchSpec *have = &stored->spec;
    const MatchSpec *want = &entry->run->spec;
    const bool same_way =
        str_equal(run_player_name(stored, ROLE_A), run_player_name(entry->run, ROLE_A));
    return have->games >= want->games && (!entry->seed_fixed || have->seed == want->seed) &&
           same_test(&have->test, &want->test) && (same_way || !want->test.active) &&
           have->move_time == want->move_time && have->luck_adjust >= want->luck_adjust &&
           have->keep_moves >= want->keep_moves && have->summary_only <= want->summary_only;
}

static bool reuse_entry(Store *store, SuiteEntry *entry, Error *error) {
    RunIds like;
    bool ok = store_find_like_runs(store, entry->run, &like, error);
    for (size_t i = 0; ok && !entry->reused && i < like.count; i++) {
        Run *stored = store_load_run(store, like.ids[i], error);
        ok = stored != NULL;
        entry->reused = ok && can_stand_in(stored, entry);
        run_free(entry->reused ? entry->run : stored);
        entry->run = entry->reused ? stored : entry->run;
    }
    free(like.ids);
    return ok;
}

bool suite_reuse(Store *store, Suite *suite, Error *error) {
    for (size_t i = 0; i < suite->count; i++)
        if (!reuse_entry(store, &suite->entries[i], error))
            return false;
    return true;
}

bool suite_check_resume(Store *store, const Suite *suite, Error *error) {
    for (size_t i = 0; i < suite->count; i++) {
        const Run *run = suite->entries[i].run;
        if (!run_is_over(run) && !resume_check(store, run, error))
            return false;
    }
    return true;
}

static bool withdraw(Store *store, Suite *suite, const Run *failed, const char *reason,
                     Error *error) {
    suite_withdraw(suite, failed->spec.game, run_player_name(failed, failed->culprit), reason);
    for (size_t i = 0; i < suite->count; i++) {
        Run *run = suite->entries[i].run;
        const Withdrawal *withdrawal = run_is_over(run) ? NULL : suite_withdrawal_of(suite, run);
        if (!withdrawal)
            continue;
        run->status = RUN_WITHDRAWN;
        run->culprit =
            str_equal(withdrawal->player, run_player_name(run, ROLE_A)) ? ROLE_A : ROLE_B;
        str_replace(&run->failure, withdrawal->reason);
    }
    return store_save_withdrawals(store, suite, error);
}

static bool play_entry(const Runner *runner, Suite *suite, Run *run, Error *error) {
    Error failure = {ERROR_NONE, ""};
    if (interrupt_requested())
        return runner_interrupted(error);
    if (runner_play(runner, run, &failure))
        return true;
    if (run->culprit == ROLE_NONE || failure.kind == ERROR_INTERRUPTED) {
        *error = failure;
        return false;
    }
    if (suite->kind == SUITE_MATCHES)
        return withdraw(runner->store, suite, run, failure.message, error);
    run->status = RUN_FAILED;
    str_replace(&run->failure, failure.message);
    return store_save_run(runner->store, run, error);
}

bool suite_play(const Runner *runner, Suite *suite, const SuiteListener *listener, Error *error) {
    if (suite->id == 0) {
        suite->origin = runner->origin;
        if (!store_add_suite(runner->store, suite, error))
            return false;
    }
    bool ok = store_claim_suite(runner->store, suite->id, error);
    for (size_t i = 0; ok && i < suite->count; i++) {
        Run *run = suite->entries[i].run;
        if (run->status == RUN_WITHDRAWN)
            continue;
        if (run->status != RUN_DONE) {
            listener->before(listener->context, suite, i);
            ok = play_entry(runner, suite, run, error);
        }
        if (ok)
            listener->after(listener->context, suite, i);
    }
    return ok;
}
