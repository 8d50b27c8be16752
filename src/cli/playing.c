#include "cli/playing.h"

#include "bench/runner/run_play.h"
#include "bench/suite/suite_play.h"
#include "cli/print.h"
#include "cli/views/views.h"

/* What the database holds is shown, which after a failure to write is less than was played. */
bool playing_print_run(const Args *args, int64_t id, Error *error) {
    Store *store = args->runner->store;
    AUTO(Run) *run = store_load_run(store, id, error);
    if (!run || run->tally.games == 0)
        return run != NULL;
    const bool as_json = args_has(args, "json");
    if ((!as_json || args_has(args, "summary")) &&
        !summary_print(store, run, args_database(args), error))
        return false;
    json_t *json = as_json ? store_run_json(store, run, error) : NULL;
    if (json)
        print_json(json);
    return json || !as_json;
}

Status playing_match(const Args *args, Run *run, Error *error) {
    const uint64_t games_before = run->tally.games;
    const bool done = run_play(args->runner, run, error);
    if (!done && run->tally.games > games_before)
        playing_print_run(args, run->id, &(Error){0}); /* the first error is the one to tell */
    return done && playing_print_run(args, run->id, error) ? status_of_verdict(run->test.verdict)
                                                           : status_of(error);
}

Status playing_suite(const Args *args, Suite *suite, Error *error) {
    if (suite_play(args->runner, suite, error))
        return (suite->kind == SUITE_GATE ? gate_view_verdict(args, suite, error)
                                          : suite_view_results(args, suite, error));
    /* After a fault a gate still gives its verdict and its files. */
    Error unwritten = {ERROR_NONE, ""};
    if (suite->kind == SUITE_GATE && error->kind == ERROR_SYSTEM)
        gate_view_verdict(args, suite, &unwritten);
    if (unwritten.kind != ERROR_NONE)
        print_warning("%s", unwritten.message);
    return status_of(error);
}
