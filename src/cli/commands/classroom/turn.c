#include "classroom/class_drivers.h"
#include "cli/flags/player_flags.h"
#include "engine/protocols/json/service.h"

#include <unistd.h>

static Status turn_run(const Args *args, Error *error) {
    const char *player = args_required(args, "player", error);
    const int output = player_flags_reserve_stdout();
    EntrantSettings settings;
    Rules rules;
    uint64_t seed = 0;
    if (!player || !args_seed(args, &seed, error) ||
        !player_flags_settings(args, &settings, error) ||
        !args_rules(args, player_flags_game_spec(args), &rules, error))
        return status_of(error);
    TurnDriver driver = {.seeds = rng_seeded(seed)};
    const bool ok = lone_player_open(&driver.seat, player, &rules, &settings, error) &&
                    service_run(STDIN_FILENO, output, class_answer_turn, &driver, error);
    lone_player_close(&driver.seat);
    return ok ? STATUS_DONE : status_of(error);
}

const Command turn_command = {
    .name = "turn",
    .summary = "answer each [board, color, dice] on stdin with a player's turn",
    .example = "arena turn --player bop < input1.json",
    .flags = {player_flags},
    .seats_players = true,
    .run = turn_run,
};
