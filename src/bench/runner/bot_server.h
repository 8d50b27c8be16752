/* `arena bot` for a built-in player that wants "many": a Bot for each game, by its id. Turns that
 * come together are played on all cores if they are slow, and then each is answered when it is
 * done. */
#pragma once

#include "engine/players/json/bot.h"

/* As service_run with bot_answer, which is how it takes a message that has no id. */
bool bot_serve_many(Bot *bot, int input, int output, Error *error);
