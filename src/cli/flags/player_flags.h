/* The flags of the commands that run one player outside a match. */
#pragma once

#include "cli/command.h"
#include "engine/referee/entrant.h"

/* --player, --game, --seed, --move-time and --option. */
extern const Flag player_flags[];

/* --game, else $ARENA_GAME, which arena sets for the programs that it starts, else the default. */
const char *player_flags_game_spec(const Args *args);

/* From --move-time, --option and --name. */
bool player_flags_settings(const Args *args, EntrantSettings *settings, Error *error);

/* Returns a descriptor for what was stdout, and sends stdout to stderr from now on, so that a
 * plugin that prints cannot spoil the answers. */
int player_flags_reserve_stdout(void);
