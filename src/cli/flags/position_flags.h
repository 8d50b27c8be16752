/* The flags that name a position: --game, --position, --after and --dice. */
#pragma once

#include "cli/command.h"
#include "engine/game/rules.h"
#include "engine/referee/record.h"

/* All but --game. */
#define FLAGS_OF_POSITION                                                                          \
    {"position", "TEXT", "start from this position instead of the usual one"},                     \
        {"after", "MOVES",                                                                         \
         "play these first: \"11-15 22-18\"; with dice, \"3-1: 8/5 6/5; 6-4: 24/14\""},            \
    {                                                                                              \
        "dice", "A,B", "the roll, in a game with dice"                                             \
    }

extern const Flag position_flags[];

/* `record` is the game from --position on. Start it zeroed; it needs record_free. */
bool position_from_args(const Args *args, Rules *rules, GameRecord *record, Error *error);

/* The same in a game that is already settled. */
bool position_in_rules(const Args *args, const Rules *rules, GameRecord *record, Error *error);

/* Prints the game's picture of the board. */
void position_print(const Game *game, const State *state);
