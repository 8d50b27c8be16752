/* `arena verify --player`: plays a few games, and says what the player got wrong. */
#pragma once

#include "cli/command.h"

Status verify_player(const Args *args, Error *error);
