#include "bench/suite/play.h"

#include "base/str.h"
#include "bench/store/entries.h"

bool suite_check_resume(Store *store, Suite *suite, Resumption *resumption, Error *error) {
    bool ok = true;
    for (SuiteEntry *entry = suite->entries; ok && entry < suite->entries + suite->count; entry++) {
        if (suite_entry_is_over(entry))
            continue;
        ok = store_open_entry(store, entry, error) &&
             (!entry->run || resume_check(store, entry->run, resumption, error));
        suite_close_entry(entry);
    }
    return ok;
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
    if (suite->kind == SUITE_MATCHES) {
        suite_withdraw(suite, run->spec.game, run_player_name(run, run->culprit), failure.message);
        return store_withdraw_entries(runner->store, suite, error);
    }
    run->status = RUN_FAILED;
    str_replace(&run->failure, failure.message);
    return store_save_run(runner->store, run, error);
}

bool suite_play(const Runner *runner, Suite *suite, const SuiteListener *listener, Error *error) {
    if (suite->id == 0) {
        suite->origin = runner->origin;
        if (!store_add_entries(runner->store, suite, error))
            return false;
    }
    bool ok = store_claim_suite(runner->store, suite->id, error);
    for (size_t i = 0; ok && i < suite->count; i++) {
        SuiteEntry *entry = &suite->entries[i];
        if (entry->status == RUN_WITHDRAWN)
            continue;
        ok = store_open_entry(runner->store, entry, error);
        if (entry->run && entry->run->status != RUN_DONE) {
            listener->before(listener->context, suite, i);
            ok = play_entry(runner, suite, entry->run, error);
        }
        if (ok && entry->run)
            listener->after(listener->context, suite, i);
        suite_close_entry(entry);
    }
    return ok;
}
