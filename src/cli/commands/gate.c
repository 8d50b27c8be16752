#include "bench/gate/gate.h"
#include "base/str.h"
#include "bench/build/builder.h"
#include "bench/gate/check.h"
#include "bench/identity/revision.h"
#include "cli/print.h"
#include "cli/views/gate_view.h"
#include "cli/views/suite_view.h"

static Suite *plan_from_flags(const Args *args, Error *error) {
    if (args_has(args, "update-baseline")) {
        error_set(error, ERROR_INPUT, "--update-baseline needs a file of checks");
        return NULL;
    }
    if (!args_required(args, "game", error) || !args_required(args, "new", error) ||
        !args_required(args, "old", error))
        return NULL;
    AUTO(Plan) plan = gate_default_settings();
    plan.game = str_copy(args_text(args, "game"));
    plan.players[ROLE_A].spec = str_copy(args_text(args, "new"));
    plan.players[ROLE_B].spec = str_copy(args_text(args, "old"));
    const Demand demand = {.metric = args_text(args, "metric"),
                           .margin = args_text(args, "margin"),
                           .speed_margin = args_text(args, "speed-margin")};
    Suite *gate = args_settings(args, &plan, error)
                      ? gate_plan_one(CHECK_NOT_WEAKER, &plan, demand, error)
                      : NULL;
    return gate;
}

static Suite *plan_from_file(const Args *args, SuiteFile *file, Error *error) {
    static const char *const fileless[] = {"game",   "new",          "old", "margin",
                                           "metric", "speed-margin", NULL};
    const char *flag = args_first_given(args, fileless);
    if (flag)
        error_set(error, ERROR_INPUT,
                  "--%s cannot go with a file of checks (\"%.60s\"); set it in the file", flag,
                  args->operands[0]);
    if (flag || !suite_file_read(args->operands[0], file, error))
        return NULL;
    return (args_has(args, "update-baseline") ? gate_plan_recording
                                              : gate_plan)(file, suite_view_overrides(args), error);
}

static Status record(LiveRunner *live, const Args *args, const SuiteFile *file, Suite *recording,
                     Error *error) {
    if (!suite_view_play(live, args, recording, error) ||
        !gate_save_recording(file, suite_view_overrides(args), recording, error))
        return status_of(error);
    AUTO_FREE char *path = gate_baseline_path(file);
    if (args_has(args, "json"))
        print_json(json_pack("{so so}", "baseline", json_from_text(path), "checks",
                             json_from_count(recording->count)));
    else
        print_line("Recorded %zu check%s in %s; commit it.", recording->count,
                   recording->count == 1 ? "" : "s", path);
    return STATUS_DONE;
}

static bool check_bisect(const Args *args, Error *error) {
    return !args_has(args, "bisect") ||
           !(args_has(args, "dry-run") || args_has(args, "update-baseline")) ||
           FAIL_INPUT(
               error,
               "--bisect needs a verdict, which --dry-run and --update-baseline do not give");
}

/* Whether all that kept the gate from a verdict is that the new player does not build or start. */
static bool is_untestable(const Args *args, const Suite *gate) {
    if (!gate)
        return args->builder->culprit == ROLE_A;
    bool untestable = false;
    for (size_t i = 0; i < gate->count; i++) {
        const Run *run = gate->entries[i].run;
        if (run->status != RUN_DONE && run->culprit != ROLE_A)
            return false;
        untestable |= run->status != RUN_DONE;
    }
    return untestable;
}

static Status gate_run(const Args *args, Error *error) {
    if (!gate_view_check_files(args, error) || !check_bisect(args, error))
        return status_of(error);
    SuiteFile file = {0};
    AUTO(Suite) *gate =
        args->operand_count ? plan_from_file(args, &file, error) : plan_from_flags(args, error);
    for (size_t i = 0; gate && i < gate->count; i++)
        revision_note(gate->entries[i].run);
    LiveRunner live = {0};
    Status status = STATUS_DONE;
    if (!gate)
        status = gate_view_unplanned(args, error);
    else if (args_has(args, "dry-run"))
        suite_view_plan(args, gate, NULL, (Forecast){.seconds = NAN});
    else if (!live_runner_open(&live, args, STORE_CREATE, error))
        status = status_of(error);
    else if (args_has(args, "update-baseline"))
        status = record(&live, args, &file, gate, error);
    else
        status = suite_view_finish(&live, args, gate, error);
    if (args_has(args, "bisect") && (status == STATUS_USAGE || status == STATUS_FAULT) &&
        is_untestable(args, gate))
        status = STATUS_SKIP;
    live_runner_close(&live);
    suite_file_free(&file);
    return status;
}

static const Flag gate_flags[] = {
    {"game", "GAME", "without a file: the game"},
    {"new", "PLAYER", "without a file: the player under test"},
    {"old", "PLAYER", "without a file: the player that it must not be weaker than"},
    {"metric", "score|points",
     "without a file: test only this one (default: both, where a win can be worth more than 1)"},
    {"margin", "X", "without a file: the loss to catch, as 2% (the default), 10elo or points"},
    {"speed-margin", "X",
     "without a file: also fail if it takes longer a move, such as 20% longer"},
    {"bisect", NULL, "exit as git bisect run expects: 125 skips a commit that cannot be judged"},
    {"update-baseline", NULL, "record the file's [baseline] checks instead of testing them"},
    {"dry-run", NULL, "check the input and list what would be played"},
    {0},
};

const Command gate_command = {
    .name = "gate",
    .group = TO_IMPROVE,
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "fail, in the exit status, if a player has become weaker",
    .example = "arena gate --game connect-four --new minimax:depth=4 --old minimax:depth=3",
    .flags = {gate_flags, gate_view_flags, runner_flags},
    .settings = IN_GATE,
    .seats_players = true,
    .spreads = true,
    .run = gate_run,
};
