/* Backgammon with the doubling cube: one game for money, or a whole match. Both are tables of their
 * own over the plain rules, whose functions work on the first member of their state.
 *
 *      a checker play --> roll or double? --roll--> dice --> a checker play
 *                               | double             ^
 *                               v                    | take
 *                         take or drop? -------------+          a drop ends the game
 *
 * A side that may not double is not asked. Side 0 opens the first game. In each later game of a
 * match both sides throw a die, and the higher plays both: such a Roll has side 0's die first. */
#pragma once

#include "games/backgammon/rules/backgammon.h"

enum { MATCH_LENGTH_MAX = 64, CUBE_LEVEL_MAX = 10, CUBE_CENTRE = 2 };

/* No checker play is one of these, because no step starts from OFF. */
typedef enum { CUBE_ROLL = 1, CUBE_DOUBLE, CUBE_TAKE, CUBE_DROP } CubeAction;

/* What is being played for. */
typedef struct {
    uint8_t level;  /* the cube shows 2 to this power */
    uint8_t owner;  /* a side, or CUBE_CENTRE */
    uint8_t limit;  /* the highest level */
    bool jacoby;    /* gammons count single while the cube is in the centre */
    uint8_t length; /* of the match; 0 for money */
    uint8_t score[2];
    bool crawford; /* this is the Crawford game */
} Stakes;

typedef struct {
    Backgammon board;
    Stakes stakes;
    bool offered;    /* the side to move has been doubled */
    bool dropped;    /* the game is over, and was won by the side to move */
    uint8_t highest; /* level, in any game so far */
} Cubeful;

extern const Game backgammon_money_game, backgammon_match_game;

static inline const Cubeful *cubeful(const State *state) {
    return (const Cubeful *)state;
}

/* Whether the side to move is to act on the cube, and not to play checkers. */
static inline bool cube_is_in_question(const Cubeful *position) {
    return position->board.turn.phase == PHASE_MOVE && position->board.dice.high == 0;
}

/* The side whose turn it is, which is still the doubler's while the other answers. */
static inline unsigned cube_roller(const Cubeful *position) {
    return position->board.turn.side ^ position->offered;
}

/* Whether the roll that is due, or has just been made, decides who opens. */
static inline bool cube_throws_for_start(const Cubeful *position) {
    return position->board.opening && (position->stakes.score[0] || position->stakes.score[1]);
}

/* A side that would win the match with the cube as it is has no use for a double, and gets none. */
static inline bool stakes_allow_double(const Stakes *stakes, unsigned side) {
    return stakes->owner != !side && stakes->level < stakes->limit && !stakes->crawford &&
           (!stakes->length || stakes->score[side] + (1 << stakes->level) < stakes->length);
}

/* After `taker` has taken. */
static inline Stakes stakes_doubled(Stakes stakes, unsigned taker) {
    stakes.level++;
    stakes.owner = (uint8_t)taker;
    return stakes;
}

/* The points for a win of `kind`: 1, 2 for a gammon or 3 for a backgammon. */
static inline int stakes_points(const Stakes *stakes, int kind) {
    return (stakes->jacoby && stakes->owner == CUBE_CENTRE ? 1 : kind) << stakes->level;
}

/* What the legal `move` wins for side 0 by ending a game; 0 if the game goes on. */
int cube_points_of_move(const State *state, Move move);

/* For a position in PHASE_ROLL: first gives its side the choice of doubling, if it has one. */
void cube_begin_turn(Cubeful *position);

/* The entries of the two tables that have files of their own. */
const char *cube_check(const Game *game, const State *state, Move move);
void cube_candidates(const Game *game, const State *state, MoveVisitor *visit, void *context);
void cube_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]);
bool cube_parse_state(const Game *game, const char *text, State *state, Error *error);
void cube_format_move(const Game *game, const State *state, Move move, char text[MOVE_TEXT_SIZE]);
bool cube_parse_move(const Game *game, const State *state, const char *text, Move *move,
                     Error *error);
bool cube_parse_roll(const Game *game, const State *state, const char *text, Roll *roll,
                     Error *error);
void cube_draw(const Game *game, const State *state, Text *picture);
