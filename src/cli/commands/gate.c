#include "bench/gate/gate.h"
#include "bench/gate/check.h"
#include "bench/suite/suite_play.h"
#include "cli/playing.h"
#include "cli/print.h"
#include "cli/views/views.h"

/* The file of checks, or else one that the flags amount to. */
static bool read_file(const Args *args, SuiteFile *file, Error *error) {
    static const char *const fileless[] = {"game",   "new",    "old",          "better",
                                           "margin", "metric", "speed-margin", NULL};
    const char *flag = args_first_given(args, fileless);
    const bool records = args_has(args, "update-baseline");
    if (args_has(args, "bisect") && (records || args_has(args, "dry-run")))
        return FAIL_INPUT(
            error, "--bisect needs a verdict, which --dry-run and --update-baseline do not give");
    if (args->operand_count > 0 && flag)
        return FAIL_INPUT(error,
                          "--%s cannot go with a file of checks (\"%.60s\"); set it in the file",
                          flag, args->operands[0]);
    if (args->operand_count > 0)
        return suite_file_read(args->operands[0], file, error);
    if (records)
        return FAIL_INPUT(error, "--update-baseline needs a file of checks");
    const char *name = args_has(args, "better") ? CHECK_BETTER : CHECK_NOT_WEAKER;
    *file = suite_file_of_flags(SECTION_NOT_WEAKER, name, &args->line);
    return args_required(args, "game", error) && args_required(args, "new", error) &&
           args_required(args, "old", error);
}

static Status record(const Args *args, const SuiteFile *file, Suite *recording, Error *error) {
    if (!suite_play(args->runner, recording, error) ||
        !gate_save_recording(args->runner, file, &args->line, recording, error))
        return status_of(error);
    AUTO_FREE char *path = gate_baseline_path(file);
    if (args_has(args, "json"))
        print_json(json_pack("{so so}", "baseline", json_from_text(path), "checks",
                             json_from_count(recording->entries.count)));
    else
        print_line("Recorded %s in %s; commit it.",
                   phrase_count(recording->entries.count, "check").text, path);
    return STATUS_DONE;
}

static Status carry_out(const Args *args, const SuiteFile *file, Suite *gate, Error *error) {
    if (!gate)
        return gate_view_unplanned(args, error);
    if (args_has(args, "dry-run")) {
        suite_view_plan(args, gate, NULL, (Forecast){.seconds = NAN});
        return STATUS_DONE;
    }
    if (!args_begin(args, STORE_CREATE, error))
        return status_of(error);
    return args_has(args, "update-baseline") ? record(args, file, gate, error)
                                             : playing_suite(args, gate, error);
}

static Status gate_run(const Args *args, Error *error) {
    AUTO(SuiteFile) file = {0};
    if (!gate_view_check_files(args, error) || !read_file(args, &file, error))
        return status_of(error);
    AUTO(Suite) *gate = (args_has(args, "update-baseline") ? gate_plan_recording : gate_plan)(
        args->runner, &file, &args->line, error);
    const Status status = carry_out(args, &file, gate, error);
    const bool skips = args_has(args, "bisect") &&
                       (status == STATUS_USAGE || status == STATUS_FAULT) &&
                       gate_is_untestable(args->runner, gate);
    return skips ? STATUS_SKIP : status;
}

static const Flag gate_flags[] = {
    {"game", "GAME", "without a file: the game, a list of games, or all"},
    {"new", "PLAYER", "without a file: the player under test"},
    {"old", "PLAYER", "without a file: the player that it must not be weaker than"},
    {"better", NULL, "without a file: pass only if the new player is clearly better"},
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
    .summary = "fail, in the exit status, if a player has become weaker",
    .example = "arena gate --game connect-four --new minimax:depth=4 --old minimax:depth=3",
    .flags = {gate_flags, gate_view_flags, runner_flags},
    .settings = IN_GATE,
    .seats_players = true,
    .spreads = true,
    .run = gate_run,
};
