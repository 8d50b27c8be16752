#include "bench/runner/match.h"
#include "cli/playing.h"

static bool read_plan(const Args *args, Plan *plan, Error *error) {
    if (!args_required(args, "game", error) || !args_required(args, "a", error) ||
        !args_required(args, "b", error))
        return false;
    plan->game = str_copy(args_text(args, "game"));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        plan->players[role].spec = str_copy(args_text(args, role_names[role]));
    if (!plan_apply_flags(plan, &args->line, NULL, error))
        return false;
    return plan->test.active ||
           !(args_has(args, "alpha") || args_has(args, "beta") || args_has(args, "elo-model")) ||
           FAIL_INPUT(error,
                      "--elo-model, --alpha and --beta belong to a test; add --sprt ELO0,ELO1");
}

static Status match_run(const Args *args, Error *error) {
    AUTO(Plan) plan = plan_new();
    if (!read_plan(args, &plan, error) ||
        !builder_prepare_match(args->runner->builder, &plan, error) ||
        !match_settle(args->runner, &plan, NULL, error) || !args_begin(args, STORE_CREATE, error))
        return status_of(error);
    AUTO(Run) *run = run_new(&plan);
    return playing_match(args, run, error);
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
