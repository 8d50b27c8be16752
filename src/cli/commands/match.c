#include "base/str.h"
#include "bench/build/builder.h"
#include "bench/identity/revision.h"
#include "cli/views/live_runner.h"

static bool read_spec(const Args *args, Plan *plan, Error *error) {
    if (!args_required(args, "game", error) || !args_required(args, "a", error) ||
        !args_required(args, "b", error))
        return false;
    plan->game = str_copy(args_text(args, "game"));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        plan->players[role].spec = str_copy(args_text(args, role_names[role]));
    if (!args_settings(args, plan, error))
        return false;
    return plan->test.active ||
           !(args_has(args, "alpha") || args_has(args, "beta") || args_has(args, "elo-model")) ||
           FAIL_INPUT(error,
                      "--elo-model, --alpha and --beta belong to a test; add --sprt ELO0,ELO1");
}

static Status match_run(const Args *args, Error *error) {
    AUTO(Plan) plan = plan_new();
    AUTO(Run) *run = read_spec(args, &plan, error) && builder_prepare_match(&plan, error)
                         ? run_plan(&plan, NULL, error)
                         : NULL;
    if (run)
        revision_note(run);
    LiveRunner live = {0};
    const Status status = run && live_runner_open(&live, args, STORE_CREATE, error)
                              ? live_runner_finish(&live, args, run, error)
                              : status_of(error);
    live_runner_close(&live);
    return status;
}

static const Flag match_flags[] = {
    {"game", "GAME", "the game, as name[:key=value,...]; see arena list"},
    {"a", "PLAYER", "the player whose results are shown"},
    {"b", "PLAYER", "its opponent"},
    {0},
};

const Command match_command = {
    .name = "match",
    .group = TO_COMPARE,
    .summary = "play two players against each other, and store and sum up the games",
    .example = "arena --game connect-four --a random --b greedy --n 10000",
    .flags = {match_flags, runner_flags},
    .settings = IN_MATCH,
    .seats_players = true,
    .spreads = true,
    .run = match_run,
};
