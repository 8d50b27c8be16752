/* `arena bot` in arena's own protocol. A built-in player that asks for extras also wants "many",
 * and then has a Bot for each game, by its id. Turns that come together are played on all cores if
 * they are slow, and then each is answered when it is done. */
#pragma once

#include "engine/players/json/bot.h"

/* It ends as service_run does (process/stream.h). */
bool bot_serve(Bot *bot, int input, int output, Error *error);
