#include "base/str.h"
#include "bench/match/revision.h"
#include "cli/views/live_runner.h"

static const char *player_flag(const Args *args, Role role, const char *suffix) {
    char flag[16];
    snprintf(flag, sizeof flag, "%s%s", role_names[role], suffix);
    return args_text(args, flag);
}

static bool read_spec(const Args *args, MatchSpec *spec, Error *error) {
    if (!args_required(args, "game", error) || !args_required(args, "a", error) ||
        !args_required(args, "b", error))
        return false;
    spec->game = str_copy(args_text(args, "game"));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        spec->players[role] = (PlayerSpec){
            .spec = str_copy(player_flag(args, role, "")),
            .name = str_copy(player_flag(args, role, "-name")),
            .version = str_copy(player_flag(args, role, "-version")),
            .directory = str_copy(player_flag(args, role, "-dir")),
        };
    if (!runner_flags_read_settings(args, spec, error))
        return false;
    return spec->test.active || !(args_has(args, "alpha") || args_has(args, "beta")) ||
           FAIL_INPUT(error, "--alpha and --beta belong to a test; add --sprt ELO0,ELO1");
}

static Status match_run(const Args *args, Error *error) {
    MatchSpec spec = spec_new();
    Run *run = read_spec(args, &spec, error) ? run_plan(&spec, NULL, error) : NULL;
    spec_free(&spec);
    if (run)
        revision_note(run);
    LiveRunner live = {0};
    const Status status = run && live_runner_open(&live, args, STORE_CREATE, error)
                              ? live_runner_finish(&live, args, run, error)
                              : status_of(error);
    live_runner_close(&live);
    run_free(run);
    return status;
}

static const Flag match_flags[] = {
    {"game", "GAME", "the game, as name[:key=value,...]; see arena list"},
    {"a", "PLAYER", "the player whose results are shown"},
    {"b", "PLAYER", "its opponent"},
    {"n", "N", "games to play (default: 1,000); for a test, the most (default: no limit)"},
    {"seed", "N", "the seed (default: a fresh one)"},
    {"opening-moves", "N", "start each pair after N random moves"},
    {"openings", "FILE", "start the pairs from these positions, one a line"},
    {"openings-order", "ORDER",
     "take them in file order, or at random (default: file; for a test, random)"},
    {"sprt", "ELO0,ELO1",
     "stop once it is clear whether A is ELO1 ahead (exit 0) or ELO0 (exit 1)"},
    {"sprt-points", "LOW,HIGH", "the same for points a game"},
    {"alpha", "P", "the test's chance of passing at the low bound (default: 0.05)"},
    {"beta", "P", "its chance of failing at the high bound (default: 0.05)"},
    {"luck-adjust", NULL, "backgammon: also give, and test, the points with the luck taken out"},
    FLAG_MOVE_TIME,
    {"keep-moves", NULL, "store every move, as is always done for outside players"},
    {"store", "WHAT", "games, a row for each (the default), or summary, totals only"},
    {"label", "TEXT", "a note to find the run by"},
    {"a-name", "TEXT", "what to call A"},
    {"b-name", "TEXT", "what to call B"},
    {"a-version", "TEXT", "identifies A, in place of a hash of its files"},
    {"b-version", "TEXT", "the same for B"},
    {"a-dir", "DIR", "the folder that A runs in"},
    {"b-dir", "DIR", "the same for B"},
    {0},
};

const Command match_command = {
    .name = "match",
    .summary = "play two players against each other, and store and sum up the games",
    .example = "arena --game backgammon --a random --b bop --n 10000",
    .flags = {match_flags, runner_flags},
    .seats_players = true,
    .spreads = true,
    .run = match_run,
};
