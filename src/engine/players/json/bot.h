/* Any player, as the far end of engine/players/json/protocol.h. Its guard holds the caller to the
 * order of messages, as it holds the player to the rules. */
#pragma once

#include "engine/players/json/protocol.h"
#include "engine/referee/guard.h"

typedef struct Bot {
    Rules rules;
    LonePlayer seat;
    GameRecord record; /* of the latest history that it was sent */
    char name[PLAYER_NAME_SIZE];
    unsigned side;

    Wants wants;        /* if any, it adds those that its game and its player need */
    const char *player; /* NULL in a copy that borrows its entrant, and so keeps to one game */
    EntrantSettings settings;
    Rng seeds; /* for games that come without one */
} Bot;

/* The last four members are the caller's to fill. It plays by `rules` until a start-game names
 * another game, which must be built in. Needs bot_close whether or not it succeeds. */
bool bot_open(Bot *bot, const Rules *rules, Error *error);
bool bot_open_named(Bot *bot, const char *game, Error *error);
void bot_close(Bot *bot);

/* Whether it is open for the game of that spec. */
bool bot_plays(const Bot *bot, const char *game);

/* Adds the answer, without a line end. */
bool bot_answer(Bot *bot, const json_t *message, Text *answer, Error *error);

/* ---- For a bot that speaks UCI or GTP ----
 * Neither says which side an engine has, so a game begins when it is first asked for a move. */

/* Asks the player for its move, first beginning a game unless it is in one on that side. */
bool served_game_turn(Bot *bot, const Request *request, Reply *reply, Error *error);

/* Ends the player's game, if it is in one. */
bool served_game_end(Bot *bot, const State *state, Error *error);
