/* The two extras of take-turn that a position cannot tell a player:
 *
 *     "clocks":  {"own": clock, "opponent": clock}
 *     "history": {"start": position, "color": color, "steps": [{"roll"} or {"color", "move"}, ...]}
 *
 * Writers add a bare value. */
#pragma once

#include "base/json.h"
#include "engine/game/rules.h"
#include "engine/referee/player.h"

void extras_add_clocks(const Request *request, Text *text);
void extras_add_history(const Game *game, const Request *request, Text *text);

/* `side` is the reader's own. Only the sender can judge a loss on time, so these clocks have a
 * margin that never runs out. */
bool extras_read_clocks(const json_t *value, unsigned side, Clocks *clocks, Error *error);

/* Plays the history into `record`, and fails unless it is legal and leads to `state`. */
bool extras_read_history(const json_t *value, const Rules *rules, const State *state,
                         GameRecord *record, Error *error);
