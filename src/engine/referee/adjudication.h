/* Ends a game early, by the players' own scores or by its length. The words and their meanings are
 * those of fastchess and cutechess. */
#pragma once

#include "engine/game/rules.h"
#include "engine/referee/player.h"

enum { ADJUDICATION_MOVES_MAX = 1000000 };

/* Read "movecount=3,score=600[,twosided]" and "[movenumber=34,]movecount=8,score=20" into their
 * parts of `adjudication`, and add the one standard spelling to `standard` unless it is NULL. */
bool adjudication_parse_resign(const char *text, Adjudication *adjudication, Text *standard,
                               Error *error);
bool adjudication_parse_draw(const char *text, Adjudication *adjudication, Text *standard,
                             Error *error);

static inline bool adjudication_is_set(const Adjudication *adjudication) {
    return adjudication->resign.moves || adjudication->draw.moves || adjudication->most_moves;
}

/* For how many moves running the scores have said each thing. Zeroed, it is ready for a game. */
typedef struct {
    int losing[2], winning[2]; /* by side, in its own moves */
    int level;                 /* in the moves of both */
} Streaks;

/* Takes in the reply that `side` has just played in an unfinished game. Returns ENDING_RULES if the
 * game goes on; ENDING_ADJUDICATED_LOSS is a loss for `side`. */
Ending adjudication_judge(const Adjudication *adjudication, Streaks *streaks,
                          const GameRecord *record, unsigned side, const Reply *reply);
