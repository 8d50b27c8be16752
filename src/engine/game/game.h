/* What a game must provide. Everything else in arena reaches a game through this table.
 *
 * Two sides, 0 and 1, play a zero-sum game, and side 0 moves first from the usual start. */
#pragma once

#include "base/rng.h"
#include "engine/game/option.h"

#include <stdalign.h>

enum {
    STATE_SIZE_MAX = 64,   /* raise it for a game that needs more */
    STATE_TEXT_SIZE = 256, /* bytes for a position as text, with its NUL */
    MOVE_TEXT_SIZE = 64,
    CHANCES_MAX = 21,
    VALUE_LIMIT = 10000, /* heuristic values lie strictly within +-VALUE_LIMIT */
};

#define INDEX_NONE UINT64_MAX

/* A whole turn, in the game's own encoding. Stored games hold these, so an encoding is for ever.
 * It can also express the illegal moves that a player might try. */
typedef uint64_t Move;

typedef enum __attribute__((packed)) {
    PHASE_MOVE, /* `side` is to move, and has at least one move (which may be a pass) */
    PHASE_ROLL, /* `side` is to move once chance has spoken */
    PHASE_OVER,
} Phase;

/* The first member of every game's state, so that whose turn it is costs no call. */
typedef struct {
    uint8_t side;
    Phase phase;
} Turn;

/* A position with everything that the rules need, the game's options included. It is plain bytes,
 * unused ones zero: copy it by assignment, and compare or hash its first `state_size` bytes. */
typedef union {
    Turn turn;
    alignas(16) unsigned char bytes[STATE_SIZE_MAX];
} State;

/* One thing that chance can do: two dice, the higher first. */
typedef struct {
    uint8_t high, low;
} Roll;

typedef struct {
    Roll roll;
    uint8_t weight;
} Chance;

typedef void MoveVisitor(void *context, Move move);

typedef struct {
    const char *name;
    const char *alias;        /* another name it answers to, or NULL */
    const char *summary;      /* one line */
    const char *instructions; /* the aim, the rules and how to write a move, for a person */
    const Option *options;    /* or NULL */
    size_t state_size;
    size_t most_moves;    /* no position has more */
    int most_points;      /* the largest win, and so the price of a forfeit */
    bool moves_by_result; /* moves that reach the same position are one move */

    /* Fills the zeroed `state` with the start for these options. */
    bool (*setup)(const OptionValue *options, State *state, Error *error);

    /* Optional: varies that start for one pair of games. */
    void (*deal)(State *state, Rng *rng);

    /* Games of chance only, in PHASE_ROLL: the possible rolls and how many there are; one drawn
     * by their weights; and the state after one. */
    size_t (*chances)(const State *state, Chance chances[CHANCES_MAX]);
    Roll (*draw_roll)(const State *state, Rng *rng);
    void (*roll)(State *state, Roll roll);

    /* In PHASE_MOVE: lists each legal move once, in a fixed order, and returns how many. It may
     * scribble on all `most_moves` entries. */
    size_t (*generate)(const State *state, Move *moves);

    /* In PHASE_MOVE: NULL if `move` is legal, or else the rule that it breaks. It takes any 64
     * bits, judges them from the rules, and shares no logic with `generate`. */
    const char *(*check)(const State *state, Move move);

    /* Brute force for `arena verify`: visits every move that could conceivably be legal, with no
     * help from `generate`, and leaves it to `check` to say which are. */
    void (*candidates)(const State *state, MoveVisitor *visit, void *context);

    /* Plays a legal move. */
    void (*apply)(State *state, Move move);

    /* In PHASE_OVER: what side 0 has won; negative if it lost, 0 for a draw. */
    int (*points)(const State *state);

    /* Optional: how good an unfinished position looks for side 0. */
    int (*value)(const State *state);

    /* Positions and moves as one line of text. parse_state starts from a copy of what `setup`
     * made. parse_move fails only on text that names no move; legality is for `check`. */
    void (*format_state)(const State *state, char text[STATE_TEXT_SIZE]);
    bool (*parse_state)(const char *text, State *state, Error *error);
    void (*format_move)(const State *state, Move move, char text[MOVE_TEXT_SIZE]);
    bool (*parse_move)(const State *state, const char *text, Move *move, Error *error);

    /* The board for a terminal: whole lines of ASCII. */
    void (*draw)(const State *state, Text *picture);

    /* Optional, for the solver, in a game without chance: a numbering from 0 to index_size - 1 of
     * `root` and all that can follow it. It leaves out move counters, and positions that differ
     * only by swapping the sides may share a number. index_size is 0 if there are too many.
     * index_of is INDEX_NONE for a position that the numbering does not cover. index_seek rewrites
     * a copy of `root` as the first position numbered `index` or higher, and returns its number,
     * or index_size if there is none. */
    uint64_t (*index_size)(const State *root);
    uint64_t (*index_of)(const State *root, const State *state);
    uint64_t (*index_seek)(const State *root, uint64_t index, State *state);
    bool index_descends; /* every move leads to a lower number, so one pass solves the game */
} Game;

/* What `side` has won in a finished game. */
static inline int game_points_for(const Game *game, const State *state, int side) {
    return side == 0 ? game->points(state) : -game->points(state);
}

/* How good an unfinished position looks for `side`; 0 if the game has no opinion. */
static inline int game_value_for(const Game *game, const State *state, int side) {
    return game->value ? game->value(state) * (1 - 2 * side) : 0;
}

/* A buffer for `generate`, to be freed. */
static inline Move *game_new_moves(const Game *game) {
    return memory_new(game->most_moves, sizeof(Move));
}

static inline bool game_same_state(const Game *game, const State *a, const State *b) {
    return memcmp(a, b, game->state_size) == 0;
}

static inline uint64_t game_hash_state(const Game *game, const State *state) {
    return hash_bytes(0, state, game->state_size);
}

static inline State game_after(const Game *game, const State *state, Move move) {
    State after = *state;
    game->apply(&after, move);
    return after;
}

/* Lets chance speak, if it is its turn. */
static inline void game_roll_if_due(const Game *game, State *state, Rng *rng) {
    if (state->turn.phase == PHASE_ROLL)
        game->roll(state, game->draw_roll(state, rng));
}

/* A uniformly drawn legal move. `moves` is scratch space from game_new_moves. */
static inline Move game_random_move(const Game *game, const State *state, Move *moves, Rng *rng) {
    return moves[rng_below(rng, (uint32_t)game->generate(state, moves))];
}

/* `candidates` for a game whose moves are the numbers first..last. */
static inline void game_visit_range(Move first, Move last, MoveVisitor *visit, void *context) {
    for (Move move = first; move <= last; move++)
        visit(context, move);
}
