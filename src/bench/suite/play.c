#include "bench/suite/play.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/match/match.h"
#include "bench/store/entries.h"
#include "bench/suite/reuse.h"
#include "bench/suite/swiss.h"

bool suite_check_resume(Store *store, Suite *suite, Resumption *resumption, Error *error) {
    bool ok = true;
    for (SuiteEntry *entry = suite->entries; ok && entry < suite->entries + suite->count; entry++) {
        if (suite_entry_is_over(entry))
            continue;
        ok = store_open_entry(store, entry, error) &&
             (!entry->run || resume_check(store, entry->run, resumption, error));
        suite_close_entry(entry);
    }
    return ok && swiss_restore(store, suite, resumption, error);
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

static bool try_player(const Runner *runner, const SuiteEntry *entry, Role role, Error *error) {
    MatchSpec spec = spec_copy(&(entry->heat ? entry->heat->model : entry->run)->spec);
    player_spec_assign(&spec.players[role], &entry->contenders[role]->player);
    player_spec_free(&spec.players[!role]);
    spec.players[!role].spec = str_copy("random");
    Match *match = match_open(&spec, runner->spawner, NULL, error);
    const bool ok = match != NULL;
    match_close(match);
    spec_free(&spec);
    return ok;
}

/* Only its program can say that an option is wrong, and that must come out before the first game.
 */
static bool try_options(const Runner *runner, const Suite *suite, Error *error) {
    json_t *tried = json_object();
    bool ok = true;
    for (const SuiteEntry *entry = suite->entries; entry < suite->entries + suite->count; entry++) {
        for (Role role = ROLE_A; ok && role <= ROLE_B; role++) {
            const Contender *contender = entry->contenders[role];
            const NumberText key = number_hex(hash_string(contender->fingerprint, contender->game));
            if (contender->player.options && !json_object_get(tried, key.text))
                ok = try_player(runner, entry, role, error);
            json_put(tried, key.text, json_true());
        }
    }
    json_decref(tried);
    return ok;
}

bool suite_begin(const Runner *runner, Suite *suite, Error *error) {
    suite->origin = runner->origin;
    return try_options(runner, suite, error) && store_add_entries(runner->store, suite, error);
}

/* Returns whether there is an entry at `index`, once any round that is due has been added. */
static bool reaches(Store *store, Suite *suite, size_t index, bool *ok, Error *error) {
    if (*ok && index == suite->count && suite->field_count > 0)
        *ok = swiss_add_round(store, suite, error) &&
              (!suite->reuses || reuse_runs(store, suite, index, NULL, error)) &&
              store_add_round(store, suite, index, error);
    return *ok && index < suite->count;
}

bool suite_play(const Runner *runner, Suite *suite, const SuiteListener *listener, Error *error) {
    bool ok = (suite->id != 0 || suite_begin(runner, suite, error)) &&
              store_claim_suite(runner->store, suite->id, error);
    for (size_t i = 0; reaches(runner->store, suite, i, &ok, error); i++) {
        SuiteEntry *entry = &suite->entries[i];
        if (entry->status == RUN_WITHDRAWN)
            continue;
        ok = store_open_entry(runner->store, entry, error);
        if (entry->run && entry->run->status != RUN_DONE) {
            listener->before(listener->context, suite, i);
            ok = play_entry(runner, suite, entry->run, error);
        }
        if ((ok || listener->hears_stop) && entry->run)
            listener->after(listener->context, suite, i);
        suite_close_entry(entry);
    }
    return ok;
}
