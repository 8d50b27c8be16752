/* `arena verify` for a game of the user's own. */
#pragma once

#include "cli/command.h"

Status verify_own_game(const Args *args, Error *error);
