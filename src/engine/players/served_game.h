/* The games of a bot that speaks UCI or GTP. Neither says which side an engine has, so a game
 * begins when it is first asked to move for a side. */
#pragma once

#include "engine/players/json/bot.h"

/* Asks the player for its move, first beginning a game unless it is in one on that side. */
bool served_game_turn(Bot *bot, const Request *request, Reply *reply, Error *error);

/* Ends the player's game, if it is in one. */
bool served_game_end(Bot *bot, const State *state, Error *error);
