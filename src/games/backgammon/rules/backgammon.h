/* Backgammon without the cube. Each side counts the points in its own direction:
 *
 *      13 14 15 16 17 18   19 20 21 22 23 24      a side enters from its bar, 25,
 *     +-----------------+ +-----------------+     moves down to its home board, 1..6,
 *     +-----------------+ +-----------------+     and bears off to 0;
 *      12 11 10  9  8  7    6  5  4  3  2  1      its point p is the opponent's 25 - p
 *
 * Side 0 is black, and is whoever won the opening throw; side 1 is white.
 *
 * A Move is up to four steps of 16 bits, the first lowest, each `from << 8 | to` in the mover's
 * numbering. Unused steps are 0, so the move 0 is a pass. */
#pragma once

#include "engine/game/game.h"

enum { OFF = 0, HOME_END = 6, BAR = 25, CHECKERS = 15, STEPS_MAX = 4, POSITION_ID_LENGTH = 14 };

/* The proven bound, and room for the generator's trial stores. */
enum { BACKGAMMON_MOVES_MAX = 3060 + 16 };

#define BACKGAMMON_INSTRUCTIONS                                                                    \
    "Bring all 15 checkers into your home board, points 1 to 6, and bear them off first.\n"        \
    "Each die moves one checker that many points; a double is played four times. Play as\n"        \
    "many dice as you can, and the larger if only one will go. Two or more enemy checkers\n"       \
    "close a point. A single one is hit, and must enter from the bar before anything else.\n"      \
    "A win is 1 point, 2 if the loser has borne off nothing, and 3 if the loser also has a\n"      \
    "checker on the bar or in your home board.\n"                                                  \
    "Write a move as 8/5 6/5, 24/13, 13/9(2), bar/22 or 6/off; with no move, pass.\n"

typedef struct {
    uint8_t high, low;
} Dice;

static inline Roll dice_as_roll(Dice dice) {
    return (Roll)(dice.high << 8 | dice.low);
}

static inline Dice dice_of_roll(Roll roll) {
    return (Dice){(uint8_t)(roll >> 8), (uint8_t)roll};
}

typedef struct {
    Turn turn;
    Dice dice;                    /* zero until rolled */
    uint8_t checkers[2][BAR + 1]; /* by side, then by that side's own point */
    bool opening;                 /* the first turn of the game, whose roll is never a double */
    bool smaller_die_allowed;     /* the option larger-die=optional */
} Backgammon;

extern const Game backgammon_game;

static inline const Backgammon *backgammon(const State *state) {
    return (const Backgammon *)state;
}

static inline Move step_make(unsigned from, unsigned to, unsigned index) {
    return (Move)(from << 8 | to) << 16 * index;
}

static inline unsigned step_from(Move move, unsigned index) {
    return move >> (16 * index + 8) & 0xFF;
}

static inline unsigned step_to(Move move, unsigned index) {
    return move >> 16 * index & 0xFF;
}

static inline unsigned step_count(Move move) {
    unsigned count = 0;
    for (; move; move >>= 16)
        count++;
    return count;
}

extern const Option backgammon_options[];
const Game *backgammon_variant(const OptionValue *options);

/* Fails on options that contradict each other. */
bool backgammon_setup(const Game *game, const OptionValue *options, State *state, Error *error);

/* Sets up the checkers, with side 0 to make the opening roll. */
void backgammon_start(Backgammon *position);

/* Finishes a state whose checkers and side were filled in by hand: it is to roll, or over. Fails if
 * a side has not 15 checkers, or the sides share a point. */
bool backgammon_settle(Backgammon *position, Error *error);

int backgammon_pips(const Backgammon *position, unsigned side);

void backgammon_format_roll(const Game *game, Roll roll, char text[MOVE_TEXT_SIZE]);

/* Reads two dice: "3,1", "3-1", "3 1" or "31". */
bool backgammon_parse_roll(const Game *game, const State *state, const char *text, Roll *roll,
                           Error *error);

/* The entries of backgammon_game that have files of their own. */
size_t backgammon_generate(const Game *game, const State *state, Move *moves);
Move backgammon_random_move(const Game *game, const State *state, Move *moves, Rng *rng);
const char *backgammon_check(const Game *game, const State *state, Move move);
void backgammon_candidates(const Game *game, const State *state, MoveVisitor *visit, void *context);
void backgammon_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]);
bool backgammon_parse_state(const Game *game, const char *text, State *state, Error *error);
void backgammon_format_move(const Game *game, const State *state, Move move,
                            char text[MOVE_TEXT_SIZE]);
bool backgammon_parse_move(const Game *game, const State *state, const char *text, Move *move,
                           Error *error);
void backgammon_draw(const Game *game, const State *state, Text *picture);
