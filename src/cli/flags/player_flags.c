#include "cli/flags/player_flags.h"

#include "cli/command.h"
#include "engine/game/registry.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

const Flag player_flags[] = {
    {"player", "PLAYER", "who chooses the moves"},
    {"game", "GAME", "the game (default: $ARENA_GAME, else the first in arena list)"},
    FLAG_SEED,
    FLAG_MOVE_TIME,
    FLAG_START_TIME,
    FLAG_OPTION,
    FLAG_LOG,
    {0},
};

const char *player_flags_game_spec(const Args *args) {
    const char *game = args_text_or(args, "game", getenv("ARENA_GAME"));
    return game && *game ? game : game_default_name();
}

bool player_flags_settings(const Args *args, EntrantSettings *settings, Error *error) {
    *settings = (EntrantSettings){.name = args_text(args, "name"),
                                  .options = args->options.bytes,
                                  .spawner = args->runner->spawner};
    return args_seconds(args, "move-time", MOVE_TIME_LEAST, MOVE_TIME_MOST, &settings->move_time,
                        error) &&
           args_seconds(args, "start-time", MOVE_TIME_LEAST, MOVE_TIME_MOST, &settings->start_time,
                        error);
}

int player_flags_reserve_stdout(void) {
    const int reserved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return reserved;
}
