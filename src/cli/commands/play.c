#include "cli/command.h"
#include "cli/play/human.h"

static Status play_run(const Args *args, Error *error) {
    PlaySetup setup = {0};
    if (play_setup(&setup, args, error))
        play_play(&setup, error);
    lone_player_close(&setup.opponent);
    return error->kind == ERROR_NONE ? STATUS_DONE : status_of(error);
}

static const Flag play_flags[] = {
    {"game", "GAME", "the game; this and the next two are asked for if left out"},
    {"opponent", "PLAYER", "any player, or human"},
    {"first", "me|opponent|random", "who starts"},
    {"position", "TEXT", "start from this position, as arena replay prints it"},
    {"seed", "N", "the seed of the dice and of the opponent (default: a fresh one)"},
    FLAG_MOVE_TIME,
    FLAG_START_TIME,
    FLAG_OPTION,
    FLAG_LOG,
    {0},
};

const Command play_command = {
    .name = "play",
    .group = TO_TRY,
    .summary = "play a game yourself, against any player or another person",
    .example = "arena play --game connect-four --opponent mcts --first me",
    .flags = {play_flags},
    .seats_players = true,
    .run = play_run,
};
