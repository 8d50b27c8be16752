/* The interface between arena and a game in a shared library. This file needs no other.
 *
 *     cc -O2 -shared -fPIC -Iinclude mine.c -o mine.so
 *     arena verify --game plugin:./mine.so
 *
 * The library defines `arena_rules`. Two sides, 0 and 1, play, and what one wins the other loses.
 *
 * A position is a struct of your own that holds all that the rules need: plain bytes with no
 * pointers, which arena copies and compares. Equal positions must have equal bytes. arena calls
 * these functions from many threads at once, so they must change nothing but their arguments.
 *
 * A change to any structure here makes a new version. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ARENA_GAME_VERSION 1

enum {
    ARENA_POSITION_SIZE_MAX = 480,
    ARENA_MOVES_MAX = 4096,
    ARENA_CHANCES_MAX = 256,
    ARENA_OPTIONS_MAX = 8,
    ARENA_BOARD_SIZE_MAX = 4096,
    /* Bytes for text, with its NUL. */
    ARENA_POSITION_TEXT_SIZE = 501,
    ARENA_MOVE_TEXT_SIZE = 64,
    ARENA_DRAWING_SIZE = 8192
};

/* Whose turn it is. */
typedef enum { ARENA_SIDE_0, ARENA_SIDE_1, ARENA_CHANCE, ARENA_FINISHED } ArenaTurn;

/* A whole turn, as any number but UINT64_MAX. Stored games hold these, and small ones take less. */
typedef uint64_t ArenaMove;

typedef struct {
    uint16_t outcome;
    uint16_t weight; /* at least 1; its chance is its share of the sum of the weights */
} ArenaChance;

/* A whole number that the user may set, as in plugin:./mine.so:size=7. */
typedef struct {
    const char *key;
    const char *help;
    int64_t usual, low, high;
} ArenaOption;

typedef struct {
    uint32_t version;     /* ARENA_GAME_VERSION */
    const char *name;     /* up to 40 letters, digits and hyphens */
    size_t position_size; /* up to ARENA_POSITION_SIZE_MAX */

    /* Fills the zeroed `position` with the start. `options` has a value for each of yours. */
    ArenaTurn (*start)(void *position, const int64_t *options);

    /* Lists each legal move once, in a fixed order, and returns how many. There must be one, so a
     * side that cannot move needs a move that passes. */
    size_t (*moves)(const void *position, ArenaMove moves[ARENA_MOVES_MAX]);

    /* Plays a legal move, or an outcome of chance, and returns whose turn it is then. */
    ArenaTurn (*play)(void *position, ArenaMove move);

    /* What side 0 has won in a finished game: negative if it lost, 0 for a draw. */
    int (*result)(const void *position);

    /* All the rest is optional. */

    int most_points;            /* the largest win, if that is more than 1; up to 10,000 */
    const char *instructions;   /* the rules and how to write a move, for a person */
    const ArenaOption *options; /* ends with {0}; `start` keeps what it needs in the position */

    /* When it is the turn of ARENA_CHANCE: lists what can happen, and returns how many. */
    size_t (*chances)(const void *position, ArenaChance chances[ARENA_CHANCES_MAX]);

    /* How good an unfinished position looks for side 0, from -9,999 to 9,999. */
    int (*value)(const void *position);

    /* NULL if the move is legal, or else the rule that it breaks. It takes any number, and should
     * share no logic with `moves`. Without it, a move is legal if `moves` lists it. */
    const char *(*check)(const void *position, ArenaMove move);
    /* `arena verify` shows `check` the moves of other positions, and the numbers below this. */
    uint32_t candidates;

    /* Moves as text; give both or neither. Without them a move is written as its number.
     * parse_move fails only on text that names no move, legal or not. */
    void (*format_move)(const void *position, ArenaMove move, char text[ARENA_MOVE_TEXT_SIZE]);
    bool (*parse_move)(const void *position, const char *text, ArenaMove *move);

    /* Positions as one line; give both or neither. Without them a position is written in
     * hexadecimal, and may have only 240 bytes. parse_position is given a copy of the start. */
    void (*format_position)(const void *position, char text[ARENA_POSITION_TEXT_SIZE]);
    bool (*parse_position)(void *position, const char *text, ArenaTurn *turn);

    /* The board for a terminal, in lines. */
    void (*draw)(const void *position, char text[ARENA_DRAWING_SIZE]);
} ArenaRules;

extern __attribute__((visibility("default"))) const ArenaRules arena_rules;

/* The sizes of up to three dimensions, the outermost first, and then zeros: {{6, 7}}. */
typedef struct {
    uint16_t sizes[3];
} ArenaShape;

/* Optional, for players that are nets: fills the zeroed `cells`, row by row, with the position as
 * the side to move sees it. The shape may depend only on the options. */
__attribute__((visibility("default"))) ArenaShape arena_board(const void *position,
                                                              int8_t cells[ARENA_BOARD_SIZE_MAX]);

#ifdef __cplusplus
}
#endif

#endif
