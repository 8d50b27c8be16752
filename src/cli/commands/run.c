#include "bench/suite/reuse.h"
#include "bench/suite/swiss.h"
#include "cli/flags/runner_flags.h"
#include "cli/print.h"
#include "cli/views/suite_view.h"

#include <unistd.h>

/* A dry run only reads the database, and does not make one. */
static bool show_plan(const Args *args, Suite *suite, Error *error) {
    json_auto_t *reasons = args_has(args, "reuse") ? json_array() : NULL;
    const bool consults = reasons && access(args_database(args), F_OK) == 0;
    AUTO(Store) *store = consults ? args_open_store(args, STORE_READ, error) : NULL;
    int threads = 0;
    const bool ok =
        (!reasons || ((store || !consults) && swiss_reuse(store, suite, reasons, error))) &&
        runner_flags_threads(args, &threads, error);
    if (ok)
        suite_view_plan(args, suite, reasons,
                        args_has(args, "quiet") ? (Forecast){.seconds = NAN}
                                                : forecast_suite(suite, args->spawner, threads));
    return ok;
}

static bool reuse(Store *store, const Args *args, Suite *suite, Error *error) {
    if (!swiss_reuse(store, suite, NULL, error))
        return false;
    const char *caveat = reuse_caveat(suite);
    if (caveat && !args_has(args, "quiet"))
        print_note("%s", caveat);
    return true;
}

static Status run_run(const Args *args, Error *error) {
    SuiteFile file;
    AUTO(Suite) *suite = suite_file_read(args->operands[0], &file, error)
                             ? suite_plan(&file, suite_view_overrides(args), error)
                             : NULL;
    suite_file_free(&file);
    LiveRunner live = {0};
    Status status = STATUS_DONE;
    if (suite && args_has(args, "dry-run"))
        status = show_plan(args, suite, error) ? STATUS_DONE : status_of(error);
    else if (suite && live_runner_open(&live, args, STORE_CREATE, error) &&
             (!args_has(args, "reuse") || reuse(live.runner.store, args, suite, error)))
        status = suite_view_finish(&live, args, suite, error);
    else
        status = status_of(error);
    live_runner_close(&live);
    return status;
}

static const Flag run_flags[] = {
    {"dry-run", NULL, "list what would be played, with --reuse why, and time a few trial games"},
    {"reuse", NULL, "play only the pairings that are new, or whose players have changed"},
    {0},
};

const Command run_command = {
    .name = "run",
    .group = TO_COMPARE,
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "play a suite of matches, and rate the players",
    .example = "arena run configs/quick.ini",
    .flags = {run_flags, runner_flags},
    .settings = IN_SUITE,
    .seats_players = true,
    .spreads = true,
    .run = run_run,
};
