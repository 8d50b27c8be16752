#include "bench/run/trust.h"
#include "bench/runner/replay.h"
#include "bench/store/suites.h"
#include "bench/suite/suite_play.h"
#include "cli/playing.h"
#include "cli/views/views.h"

#include <inttypes.h>

static bool may_pick(Store *store, const Args *args, int64_t id) {
    AUTO(Run) *run = store_load_run(store, id, &(Error){0});
    return !run || args_has(args, "trust") || trust_may_pick(run);
}

/* The operand, or else the newest unfinished run of this user's; if it can be, one that no other
 * process is playing. */
static bool choose_run(Store *store, const Args *args, int64_t *id, Error *error) {
    if (args->operand_count > 0)
        return args_operand_integer(args, 0, "RUN", 1, id, error);
    AUTO_VECTOR RunIds unfinished = {0};
    if (!store_find_runs(store, &(RunFilter){.unfinished = true}, &unfinished, error))
        return false;
    const int64_t *ids = unfinished.items;
    int64_t foreign = 0;
    for (size_t i = unfinished.count; i-- > 0 && (!*id || store_run_is_live(store, *id));) {
        if (!may_pick(store, args, ids[i]))
            foreign = foreign ? foreign : ids[i];
        else if (!*id || !store_run_is_live(store, ids[i]))
            *id = ids[i];
    }
    if (!*id && !store_find_unpaired(store, id, error))
        return false;
    if (*id && may_pick(store, args, *id))
        return true;
    if (*id || foreign)
        return FAIL_INPUT(error,
                          "nothing to resume that was begun here; to go on with another's run, "
                          "name it: arena resume %" PRId64,
                          *id ? *id : foreign);
    return FAIL_INPUT(error,
                      "nothing to resume: every run in %s is done; a tuning goes on with "
                      "arena tune --resume",
                      args_database(args));
}

/* The command that made a suite may have files to bring up to date. */
static bool tell_maker(Store *store, int64_t suite, Error *error) {
    json_auto_t *words = store_find_command(store, suite, error);
    const char *name = json_string_value(json_array_get(words, 0));
    for (const Command *const *command = command_registry; *command; command++)
        if ((*command)->resumed && str_equal((*command)->name, name)) {
            json_array_remove(words, 0);
            return (*command)->resumed(store, suite, words, error);
        }
    return words != NULL;
}

/* A test that could be drawn out until it passed would keep none of its promises. */
static bool lengthen(const Args *args, Run *run, Error *error) {
    uint64_t games = 0;
    if (args->operand_count == 0)
        return FAIL_INPUT(error, "--n needs the run to lengthen, as in arena resume 1 --n 5000");
    if (run->plan.test.active || run->status == RUN_WITHDRAWN)
        return FAIL_INPUT(error, "run %" PRId64 " cannot be lengthened: it is %s", run->id,
                          run->plan.test.active ? "a sequential test" : "withdrawn");
    if (!args_count(args, "n", 1, GAMES_MAX, &games, error))
        return false;
    if (games <= run->tally.games)
        return FAIL_INPUT(error, "run %" PRId64 " has %s games already; --n is the new total",
                          run->id, number_count(run->tally.games).text);
    PLAN_GIVE(&run->plan, games, games);
    run->status = RUN_INTERRUPTED;
    return true;
}

static Status resume_run(const Args *args, Error *error) {
    int64_t id = 0;
    if (!gate_view_check_files(args, error) || !args_begin(args, STORE_UPDATE, error) ||
        !choose_run(args->runner->store, args, &id, error))
        return status_of(error);
    AUTO(Run) *run = store_load_run(args->runner->store, id, error);
    if (!run || (args_has(args, "n") && !lengthen(args, run, error)))
        return status_of(error);
    if (run->suite_id && !args_has(args, "n")) {
        AUTO(Suite) *suite = suite_take_up(args->runner, run->suite_id, error);
        const Status status = suite ? playing_suite(args, suite, error) : status_of(error);
        const bool tells = suite && (args->runner->trusts || trust_may_pick(run));
        return !tells || tell_maker(args->runner->store, run->suite_id, error) ? status
                                                                               : status_of(error);
    }
    if (run_is_over(run))
        error_set(error, ERROR_INPUT, "nothing to resume: run %" PRId64 " is done%s", run->id,
                  run->plan.test.active ? "" : "; --n N lengthens it");
    else if (resume_check(args->runner, run, error))
        return playing_match(args, run, error);
    return status_of(error);
}

const Command resume_command = {
    .name = "resume",
    .group = TO_COMPARE,
    .operands = "[RUN]",
    .summary = "finish a match or a suite that was interrupted or killed",
    .example = "arena resume",
    .flags = {(const Flag[]){
                  {"n", "N", "lengthen the match RUN to N games in all"}, FLAG_TRUST, {0}},
              gate_view_flags, runner_flags},
    .seats_players = true,
    .spreads = true,
    .run = resume_run,
};
