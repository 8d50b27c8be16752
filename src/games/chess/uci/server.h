/* Any player of chess, as a UCI engine. */
#pragma once

#include "engine/players/json/bot.h"

/* Answers for an open bot until `quit` or the end of the input. As UCI asks, it passes over what it
 * does not know; a position that it cannot read is reported in an `info string`. */
bool uci_serve(Bot *bot, int input, int output, Error *error);
