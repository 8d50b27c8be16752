/* `cmd:COMMAND`: a game whose rules are a program that answers questions about positions.
 *
 * Each thread that uses the game gets a process and a cache of its own, which last until the game
 * is closed. One answer tells all about the position after a move, so a move costs one exchange,
 * and none if a search has been there lately. */
#pragma once

#include "engine/loaded/loaded.h"

/* Starts the program, and asks what it is. NULL on failure. */
LoadedGame *program_open(const LoadedSource *source, Error *error);
