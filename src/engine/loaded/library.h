/* `plugin:PATH`: a game in a shared library, written against include/arena/game.h. */
#pragma once

#include "engine/loaded/loaded.h"

/* NULL on failure. */
LoadedGame *library_open(const LoadedSource *source, Error *error);
