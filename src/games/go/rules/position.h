/* The rules of Go, with area scoring. Side 0 is Black.
 *
 * A Move is 0 for a pass, or else 1 + size * row + column, counted from A1. A position knows the
 * simple ko but not its history: superko is for whoever keeps the keys of the game so far. */
#pragma once

#include "engine/game/game.h"
#include "games/go/rules/cells.h"

enum { GO_BLACK, GO_WHITE, GO_EMPTY };

enum {
    GO_PASS = 0,
    GO_SIZE_MIN = 2,
    GO_SIZE_MAX = 19,
    GO_POINTS_MAX = GO_SIZE_MAX * GO_SIZE_MAX,
    GO_MOVES_MAX = GO_POINTS_MAX + 1,
    GO_HANDICAP_MAX = 9,
    GO_LENGTH_MAX = 10000,
};

typedef enum __attribute__((packed)) { GO_KO_SIMPLE, GO_KO_POSITIONAL, GO_KO_SITUATIONAL } GoKo;

typedef struct {
    uint8_t size;
    uint8_t handicap; /* White is paid a point for each of these stones */
    GoKo ko;
    bool suicide; /* of two stones or more; that of one would only be a pass in disguise */
    int16_t komi; /* in half points */
    uint16_t move_limit;
} GoRules;

/* Stored games hash these bytes, so the layout is for ever. It has no padding. */
typedef struct {
    Turn turn;
    uint16_t passes; /* in a row, just now */
    uint16_t played; /* moves so far, passes included */
    uint16_t ko;     /* the move that would retake a ko at once, or 0 */
    GoRules rules;
    uint64_t board_key;
    Cells cells[3]; /* by GO_BLACK, GO_WHITE and GO_EMPTY */
} Go;

extern const Game go_game;

static inline const Go *go_of(const State *state) {
    return (const Go *)state;
}

static inline State go_as_state(Go position) {
    State state = {.bytes = {0}};
    memcpy(&state, &position, sizeof position);
    return state;
}

/* Begins a new game from the board as it is. */
static inline void go_begin_afresh(Go *position, unsigned side) {
    position->turn = (Turn){(uint8_t)side, PHASE_MOVE};
    position->passes = position->played = position->ko = 0;
}

static inline unsigned go_cell_at(unsigned row, unsigned column) {
    return CELLS_STRIDE * row + column;
}

/* `move` must be a point of the board. */
static inline unsigned go_cell_of(const Go *position, Move move) {
    const unsigned point = (unsigned)move - 1;
    return go_cell_at(point / position->rules.size, point % position->rules.size);
}

static inline Move go_move_of(const Go *position, unsigned cell) {
    return 1 + cell / CELLS_STRIDE * position->rules.size + cell % CELLS_STRIDE;
}

/* GO_BLACK, GO_WHITE or GO_EMPTY, for a cell of the board. */
static inline unsigned go_colour_on(const Go *position, unsigned cell) {
    return cells_has(&position->cells[GO_WHITE], cell) +
           2U * cells_has(&position->cells[GO_EMPTY], cell);
}

/* The option `move-limit` unless it is given, and the values of the option `ko`, by GoKo. */
uint16_t go_usual_move_limit(uint8_t size);
extern const char *const go_ko_names[];

/* An empty board with Black to move, whatever the handicap. */
Go go_empty(GoRules rules);

/* Puts `colour`, which may be GO_EMPTY, on a cell of the board. Nothing is captured. */
void go_put(Go *position, unsigned cell, unsigned colour);

/* How many handicap stones have fixed points on a board of this size. */
unsigned go_most_handicap(unsigned size);

/* Puts down up to go_most_handicap black stones on their fixed points, and White is to move. */
void go_put_handicap(Go *position, unsigned stones);

/* Sets the phase from the passes and the moves played. */
void go_settle(Go *position);

/* The stones whose chain has just one liberty. */
Cells go_in_atari(const Go *position);

/* Where the mover may put a stone, superko apart. */
Cells go_playable(const Go *position, bool suicide);

/* Writes the moves on `cells`, from A1 along each row and upward, and returns how many. */
size_t go_list(const Go *position, Cells cells, Move *moves);

/* The legal moves, superko apart, in the order of go_list and then the pass. */
size_t go_game_generate(const Game *game, const State *state, Move *moves);

/* NULL if `move`, which may be any 64 bits, is legal apart from superko; or else the rule that it
 * breaks. It shares no logic with the generator. */
const char *go_check(const Go *position, Move move);

/* For a position that was set up by hand: a move on a stone whose chain has no liberty, or 0. */
Move go_find_breathless(const Go *position);

/* Plays a legal move. */
void go_apply(Go *position, Move move);

/* What superko forbids to come again: the board, and under the situational rule the side to move
 * too. The start and every later position count, those after a pass as well. */
uint64_t go_key(const Go *position);

/* Lists the legal moves that superko applies to, each with the go_key that it leads to, and
 * returns how many. Those whose key has been seen are barred. A pass is never among them, and
 * under the simple ko rule there are none. */
size_t go_next_keys(const Go *position, Move moves[GO_MOVES_MAX], uint64_t keys[GO_MOVES_MAX]);

/* Black's area less White's, with every stone alive. */
int go_area(const Go *position);

/* Black's lead in half points, once White has been paid for komi and handicap out of `area`. */
static inline int go_margin_from(GoRules rules, int area) {
    return 2 * (area - rules.handicap) - rules.komi;
}

static inline int go_margin(const Go *position) {
    return go_margin_from(position->rules, go_area(position));
}

/* 1 if Black has won, -1 if White has, and 0 for a draw. */
static inline int go_points_from(int margin) {
    return (margin > 0) - (margin < 0);
}

/* ---- What the built-in players know ----
 * Their play depends on every detail of it.
 *
 * An eye is an empty point with only one side's stones next to it, unless the other side holds two
 * of its diagonals, or one on the edge. A sensible move is a legal one that is no suicide and fills
 * no eye of the mover's. `barred` are the moves that superko forbids. */

/* A uniformly drawn sensible move, or the pass if there is none. */
Move go_random_move(const Go *position, const Move *barred, size_t barred_count, Rng *rng);

/* What a tree search should try, and how many: the sensible moves, or the pass if there is none.
 * A mover who is not behind, and could only go into atari, may also pass, which keeps a seki. */
size_t go_game_sensible_moves(const Game *game, const State *state, const Move *barred,
                              size_t barred_count, Move *moves);

/* How good an unfinished position looks for Black. */
int go_game_value(const Game *game, const State *state);

/* Plays uniformly drawn sensible moves under the simple ko rule to the end of the
 * game, and returns Black's margin in half points. A game that has not ended after three moves for
 * each point of the board is going round in circles, and is counted as it stands. */
int go_playout(const Go *position, Rng *rng);
