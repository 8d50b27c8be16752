/* The identifiers by which backgammon programs pass positions round: GNU Backgammon's Position ID
 * with its Match ID, and eXtreme Gammon's XGID. */
#pragma once

#include "games/backgammon/rules/cube.h"

enum { MATCH_ID_LENGTH = 12, XGID_SIZE = 80 };

/* The fields of a Match ID, in its order. Its player 1 is side 0, as is an XGID's bottom side. */
typedef enum {
    FIELD_LEVEL,
    FIELD_OWNER, /* a player, or FIELD_CENTRE */
    FIELD_ROLLER,
    FIELD_CRAWFORD,
    FIELD_STAGE,
    FIELD_DECIDER,
    FIELD_OFFERED,
    FIELD_RESIGNATION,
    FIELD_DIE,
    FIELD_OTHER_DIE,
    FIELD_LENGTH,
    FIELD_SCORE, /* of player 0, and then of player 1 */
    FIELD_NO_JACOBY = FIELD_SCORE + 2,
    FIELD_UNUSED,
    FIELDS
} MatchField;

enum { FIELD_CENTRE = 3 };
enum { GAME_UNSTARTED, GAME_PLAYING, GAME_OVER, GAME_RESIGNED, GAME_DROPPED }; /* FIELD_STAGE */

typedef struct {
    bool given;
    unsigned of[FIELDS];
} MatchId;

/* Reads the identifier at `*text`, and steps past it. The checkers go into `position`, with side 0
 * to roll, and all else into `match`. */
bool identifier_read(const char **text, Backgammon *position, MatchId *match, Error *error);

void match_id_write(const MatchId *match, char id[MATCH_ID_LENGTH + 1]);

/* The same for an XGID, which must be whole. Its mover becomes player 1. */
bool xgid_read(const char **text, Backgammon *position, MatchId *match, Error *error);
void xgid_write(const Cubeful *position, char text[XGID_SIZE]);
