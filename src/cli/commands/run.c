#include "bench/suite/planner.h"
#include "cli/command.h"
#include "cli/playing.h"
#include "cli/views/views.h"

/* A dry run only reads the database, and does not make one. */
static bool show_plan(const Args *args, Suite *suite, Error *error) {
    Runner *runner = args->runner;
    const bool reuses = args_has(args, "reuse");
    AUTO(Strings) reasons = {0};
    int threads = 0;
    if (reuses && access(runner->database, F_OK) == 0 &&
        !(runner->store = args_open_store(args, STORE_READ, error)))
        return false;
    if ((reuses && !swiss_reuse(runner, suite, &reasons, error)) ||
        !args_threads(args, &threads, error))
        return false;
    suite_view_plan(args, suite, reuses ? &reasons : NULL,
                    args_has(args, "quiet") ? (Forecast){.seconds = NAN}
                                            : forecast_suite(runner, suite, threads));
    return true;
}

static Status run_run(const Args *args, Error *error) {
    AUTO(SuiteFile) file = {0};
    AUTO(Suite) *suite = suite_file_read(args->operands[0], &file, error)
                             ? suite_plan(args->runner, &file, &args->line, error)
                             : NULL;
    if (suite && args_has(args, "dry-run"))
        return show_plan(args, suite, error) ? STATUS_DONE : status_of(error);
    if (!suite || !args_begin(args, STORE_CREATE, error) ||
        (args_has(args, "reuse") && !swiss_reuse(args->runner, suite, NULL, error)))
        return status_of(error);
    return playing_suite(args, suite, error);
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
    .summary = "play a suite of matches, and rate the players",
    .example = "arena run class.ini",
    .flags = {run_flags, runner_flags},
    .settings = IN_SUITE,
    .seats_players = true,
    .spreads = true,
    .run = run_run,
};
