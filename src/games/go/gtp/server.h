/* Any player, as an engine that speaks the Go Text Protocol. */
#pragma once

#include "engine/players/json/bot.h"

/* Answers until `quit`, or the end of the input; any fault in a command is a refusal. `bot` is
 * open, for Go. Its game gives the rules that GTP has no command for. */
bool gtp_serve(Bot *bot, int input, int output, Error *error);
