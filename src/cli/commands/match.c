#include "bench/runner/match.h"
#include "bench/gate/gate.h"
#include "bench/suite/planner.h"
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

/* A list of games is a suite with a match in each. Tables leave out a player against itself, so B
 * needs a name of its own. */
static Status play_each_game(const Args *args, Error *error) {
    AUTO(SuiteFile) file = suite_file_of_flags(SECTION_MATCH, "", &args->line);
    AUTO(Suite) *suite = suite_plan(args->runner, &file, &args->line, error);
    if (!suite || !args_begin(args, STORE_CREATE, error))
        return status_of(error);
    char twin[PLAYER_NAME_SIZE] = "second ";
    str_fit(twin + strlen(twin), sizeof twin - strlen(twin),
            suite_entry_player(suite->entries.items, ROLE_B));
    vector_for (entry, &suite->entries)
        if (str_equal(suite_entry_player(entry, ROLE_A), suite_entry_player(entry, ROLE_B)))
            entry->plan.players[ROLE_B].name = twin;
    gate_share_failures(suite);
    return playing_suite(args, suite, error);
}

static Status match_run(const Args *args, Error *error) {
    AUTO(Plan) plan = plan_new();
    if (!read_plan(args, &plan, error))
        return status_of(error);
    if (suite_file_lists_games(plan.game))
        return play_each_game(args, error);
    if (!builder_prepare_match(args->runner->builder, &plan, error) ||
        !match_settle(args->runner, &plan, NULL, error) || !args_begin(args, STORE_CREATE, error))
        return status_of(error);
    AUTO(Run) *run = run_new(&plan);
    return playing_match(args, run, error);
}

static const Flag match_flags[] = {
    {"game", "GAME", "the game, as name[:key=value,...], a list of games, or all; see arena list"},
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
