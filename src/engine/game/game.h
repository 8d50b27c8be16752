/* What a game must provide. Everything else in arena reaches a game through this table.
 *
 * Two sides, 0 and 1, play a zero-sum game, and side 0 moves first from the usual start. */
#pragma once

#include "base/cpu.h"
#include "base/rng.h"
#include "engine/game/option.h"

#include <limits.h>
#include <stdalign.h>

enum {
    STATE_SIZE_MAX = 512,
    STATE_SIZE_SMALL = 64, /* so much of a State is always there, however it was allocated */
    STATE_TEXT_SIZE = 512, /* bytes for a position as text, with its NUL */
    MOVE_TEXT_SIZE = 64,
    CHANCES_MAX = 256,
    BOARD_SIZE_MAX = 4096,
    POINTS_LIMIT = 10000, /* the most that a game may give for a win */
    VALUE_LIMIT = 10000,  /* heuristic values lie strictly within +-VALUE_LIMIT */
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
 * of which the game uses `state_size`, the unused ones among those zero. Copy it with game_copy. A
 * State may lie in a shorter buffer, such as a plugin's, so a game never assigns a whole one. */
typedef union {
    Turn turn;
    alignas(16) unsigned char bytes[STATE_SIZE_MAX];
} State;

/* One thing that chance can do, in the game's own encoding, which is for ever too. */
typedef uint16_t Roll;

typedef struct {
    Roll roll;
    uint16_t weight; /* its chance is its share of the sum of the weights */
} Chance;

/* What it means to reach a position again. A State holds no history, so the referee judges it. */
typedef enum {
    REPETITION_FREE,
    REPETITION_THIRD_DRAWS,
    REPETITION_FORBIDDEN,
} Repetition;

/* The sizes of a board's dimensions, the outermost first, and then zeros. */
typedef struct {
    uint16_t sizes[3];
} BoardShape;

static inline size_t board_size(BoardShape shape) {
    const uint16_t *sizes = shape.sizes;
    return (size_t)sizes[0] * (sizes[1] ? sizes[1] : 1U) * (sizes[2] ? sizes[2] : 1U);
}

typedef void MoveVisitor(void *context, Move move);

typedef struct GameLoops GameLoops;

/* Each function takes the game first. One that is loaded at run time makes this the first member of
 * a larger struct, which holds its context. */
typedef struct Game Game;
struct Game {
    const char *name;
    const char *alias;        /* another name it answers to, or NULL */
    const char *summary;      /* one line */
    const char *instructions; /* the aim, the rules and how to write a move, for a person */
    const Option *options;    /* or NULL */
    size_t state_size;
    size_t most_moves;    /* no position has more */
    int most_points;      /* the largest win */
    bool moves_by_result; /* moves that reach the same position are one move */
    bool large;           /* small games' players would be lost or slow, so "all" leaves it out */
    /* `generate` and `apply` also work in PHASE_OVER, taking no notice of draws, as the published
     * counts of perft do. */
    bool moves_past_draws;

    /* Optional: the table that plays by these options. It has the same name and options. */
    const Game *(*variant)(const OptionValue *options);

    /* Only in a variant where players may raise the stakes. Its states begin with one of
     * `unstaked`, which is all that most players see. The first function says, in PHASE_MOVE,
     * whether the move is about the stakes, and gives the one that neither raises them nor gives
     * up. */
    const Game *unstaked;
    bool (*stake_decision)(const Game *game, const State *state, Move *passive);
    int (*largest_stake)(const Game *game, const State *state); /* so far */

    /* Fills the zeroed `state` with the start for these options. */
    bool (*setup)(const Game *game, const OptionValue *options, State *state, Error *error);

    /* Optional: varies that start for one pair of games. */
    void (*deal)(const Game *game, State *state, Rng *rng);

    /* Games of chance only, in PHASE_ROLL: the possible rolls and how many there are; the state
     * after one; and one as text. */
    size_t (*chances)(const Game *game, const State *state, Chance chances[CHANCES_MAX]);
    void (*roll)(const Game *game, State *state, Roll roll);
    void (*format_roll)(const Game *game, Roll roll, char text[MOVE_TEXT_SIZE]);
    bool (*parse_roll)(const Game *game, const State *state, const char *text, Roll *roll,
                       Error *error);
    /* Optional: a quicker way to draw a roll by the weights. */
    Roll (*draw_roll)(const Game *game, const State *state, Rng *rng);

    /* In PHASE_MOVE: lists each legal move once, in a fixed order, and returns how many. It may
     * scribble on all `most_moves` entries. */
    size_t (*generate)(const Game *game, const State *state, Move *moves);

    /* Optional, and only for speed: what `generate` would return. `moves` is scratch space. */
    size_t (*count)(const Game *game, const State *state, Move *moves);

    /* Optional, for timing a game that remembers its answers: does the work of `generate` again. */
    void (*regenerate)(const Game *game, const State *state);

    /* Optional, and only for speed: the move that game_random_move would take from that list, with
     * the same use of `rng`, but without making the list. `moves` is scratch space. */
    Move (*random_move)(const Game *game, const State *state, Move *moves, Rng *rng);

    /* In PHASE_MOVE: NULL if `move` is legal, or else the rule that it breaks. It takes any 64
     * bits, judges them from the rules, and shares no logic with `generate`. */
    const char *(*check)(const Game *game, const State *state, Move move);

    /* Brute force for `arena verify`: visits every move that could conceivably be legal, with no
     * help from `generate`, and leaves it to `check` to say which are. Without it, those are the
     * numbers up to `most_moves`. */
    void (*candidates)(const Game *game, const State *state, MoveVisitor *visit, void *context);

    /* Plays a legal move. */
    void (*apply)(const Game *game, State *state, Move move);

    /* In PHASE_OVER: what side 0 has won; negative if it lost, 0 for a draw. */
    int (*points)(const Game *game, const State *state);

    /* Optional, in an unfinished position: the most that `side` can still lose, which is what it
     * costs to resign. Without it that is the most that the game, or the stakes, allow. */
    int (*most_loss)(const Game *game, const State *state, unsigned side);
    /* Optional, in PHASE_OVER: side 0's lead by the game's own count. It is stored and shown, but
     * ratings and tests go by `points` alone. */
    double (*margin)(const Game *game, const State *state);

    /* Optional, in PHASE_OVER: how it ended, as an index into up to 8 NULL-terminated names. */
    unsigned (*ending)(const Game *game, const State *state);
    const char *const *endings;
    /* Optional: whether `side` could still win. If not, its opponent's loss on time is a draw. */
    bool (*can_win)(const Game *game, const State *state, unsigned side);

    /* Optional, for adjudication, where a position counts them itself: how many moves each side has
     * made, and whether the last one made progress, as a capture does. */
    unsigned (*moves_made)(const Game *game, const State *state);
    bool (*made_progress)(const Game *game, const State *state);

    Repetition repetition;
    /* Unless it is free: a hash of whatever makes two positions the same for that rule. */
    uint64_t (*key)(const Game *game, const State *state);
    /* If it is forbidden: lists the moves of `generate` that the keys of the game's positions so
     * far, this one's last, rule out. It returns how many, and leaves at least one move open. */
    size_t (*barred)(const Game *game, const State *state, const uint64_t *keys, size_t key_count,
                     Move *moves);

    /* Optional: how good an unfinished position looks for side 0. */
    int (*value)(const Game *game, const State *state);
    /* Optional, where random games say little: the value at which a game is as good as won. A tree
     * search then goes by `value` in place of playouts. */
    int winning_value;

    /* Optional, where uniformly random play is senseless. The first lists the moves that a tree
     * search should try: at least one, and none that is barred. The second draws a move for a
     * random opening, and is false if none is fit for one. The third gives side 0's points after a
     * random game from here. */
    size_t (*sensible_moves)(const Game *game, const State *state, const Move *barred,
                             size_t barred_count, Move *moves);
    bool (*opening_move)(const Game *game, const State *state, const Move *barred,
                         size_t barred_count, Rng *rng, Move *move);
    int (*playout)(const Game *game, const State *state, Rng *rng);

    /* Positions and moves as one line of text. parse_state starts from a copy of what `setup`
     * made. parse_move fails only on text that names no move; legality is for `check`. */
    void (*format_state)(const Game *game, const State *state, char text[STATE_TEXT_SIZE]);
    bool (*parse_state)(const Game *game, const char *text, State *state, Error *error);
    void (*format_move)(const Game *game, const State *state, Move move, char text[MOVE_TEXT_SIZE]);
    bool (*parse_move)(const Game *game, const State *state, const char *text, Move *move,
                       Error *error);

    /* The board for a terminal: whole lines of ASCII. */
    void (*draw)(const Game *game, const State *state, Text *picture);

    /* Optional: the position for a net, as the side to move sees it. It fills every cell of the
     * shape, which depends only on the game's options. */
    BoardShape (*board)(const Game *game, const State *state, int8_t cells[BOARD_SIZE_MAX]);

    /* Optional, for the solver, in a game without chance: a numbering from 0 to index_size - 1 of
     * `root` and all that can follow it. It leaves out move counters, and positions that differ
     * only by swapping the sides may share a number. index_size is 0 if there are too many.
     * index_of is INDEX_NONE for a position that the numbering does not cover. index_seek rewrites
     * a copy of `root` as the first position numbered `index` or higher, and returns its number,
     * or index_size if there is none. */
    uint64_t (*index_size)(const Game *game, const State *root);
    uint64_t (*index_of)(const Game *game, const State *root, const State *state);
    uint64_t (*index_seek)(const Game *game, const State *root, uint64_t index, State *state);
    bool index_descends; /* every move leads to a lower number, so one pass solves the game */

    /* Optional, for a game that can break down, as a program can: NULL, or what went wrong. From
     * then on every position that it touches is over, and no result of it counts. */
    const char *(*failure)(const Game *game);

    /* Optional, and only for speed: see games/common/table.h. */
    const GameLoops *loops; /* two: for any CPU, and for a modern one */
};

/* The loops that call a game most often, compiled with its functions in place. */
struct Referee;
struct GameResult;
struct GameLoops {
    const Game *game; /* a copy of the table may have other functions, and so does not use them */
    int (*playout)(State *state, Move *moves, Rng *rng);
    void (*perft)(const Game *game, const State *state, int depth, uint64_t *nodes, Move *moves);
    void (*plain_game)(struct Referee *referee, uint64_t index);
    bool (*random_game)(struct Referee *referee, uint64_t index, struct GameResult *result);
};

/* NULL if it has none. */
static inline const GameLoops *game_loops(const Game *game) {
    return game->loops && game->loops->game == game ? &game->loops[cpu_is_modern()] : NULL;
}

static inline size_t game_generate(const Game *game, const State *state, Move *moves) {
    return game->generate(game, state, moves);
}

static inline const char *game_check(const Game *game, const State *state, Move move) {
    return game->check(game, state, move);
}

static inline void game_apply(const Game *game, State *state, Move move) {
    game->apply(game, state, move);
}

static inline void game_format_state(const Game *game, const State *state,
                                     char text[STATE_TEXT_SIZE]) {
    game->format_state(game, state, text);
}

static inline void game_format_move(const Game *game, const State *state, Move move,
                                    char text[MOVE_TEXT_SIZE]) {
    game->format_move(game, state, move, text);
}

/* The same, returned by value so that `move_text(...).text` can be an argument. */
typedef struct {
    char text[STATE_TEXT_SIZE];
} StateText;

typedef struct {
    char text[MOVE_TEXT_SIZE];
} MoveText;

StateText state_text(const Game *game, const State *state);
MoveText move_text(const Game *game, const State *state, Move move);
MoveText roll_text(const Game *game, Roll roll);

static inline bool game_parse_move(const Game *game, const State *state, const char *text,
                                   Move *move, Error *error) {
    return game->parse_move(game, state, text, move, error);
}

static inline const char *game_failure(const Game *game) {
    return game->failure ? game->failure(game) : NULL;
}

/* The bytes that a State of this game needs, a multiple of STATE_SIZE_SMALL. */
static inline size_t game_state_room(const Game *game) {
    return (game->state_size + STATE_SIZE_SMALL - 1) / STATE_SIZE_SMALL * STATE_SIZE_SMALL;
}

/* Assignment would copy all of STATE_SIZE_MAX, which makes a small game several times slower. */
static inline void game_copy(const Game *game, State *to, const State *from) {
    memcpy(to, from, STATE_SIZE_SMALL);
    for (size_t at = STATE_SIZE_SMALL; __builtin_expect(at < game->state_size, 0);
         at += STATE_SIZE_SMALL)
        memcpy(to->bytes + at, from->bytes + at, STATE_SIZE_SMALL);
}

/* What `side` has won in a finished game. */
static inline int game_points_for(const Game *game, const State *state, int side) {
    return game->points(game, state) * (1 - 2 * side);
}

/* Where the stakes can be raised and a win is worth them, the share of games won says little: a
 * player that never gives up wins more games by it, and loses more points. Accepts NULL. */
static inline bool game_is_for_points(const Game *game) {
    return game && game->unstaked && game->most_points > 1;
}

static inline bool game_stake_decision(const Game *game, const State *state, Move *passive) {
    return game->unstaked && state->turn.phase == PHASE_MOVE &&
           game->stake_decision(game, state, passive);
}

/* How good an unfinished position looks for `side`; 0 if the game has no opinion. */
static inline int game_value_for(const Game *game, const State *state, int side) {
    return game->value ? game->value(game, state) * (1 - 2 * side) : 0;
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

static inline void game_after(const Game *game, State *after, const State *state, Move move) {
    game_copy(game, after, state);
    game_apply(game, after, move);
}

/* Whether two legal moves lead to the same position. */
static inline bool game_same_result(const Game *game, const State *state, Move a, Move b) {
    State after[2];
    game_after(game, &after[0], state, a);
    game_after(game, &after[1], state, b);
    return game_same_state(game, &after[0], &after[1]);
}

static inline void game_after_roll(const Game *game, State *after, const State *state, Roll roll) {
    game_copy(game, after, state);
    game->roll(game, after, roll);
}

/* In PHASE_ROLL: one of the chances, drawn by their weights. */
Roll game_draw_by_weight(const Game *game, const State *state, Rng *rng);

static inline Roll game_draw_roll(const Game *game, const State *state, Rng *rng) {
    return (game->draw_roll ? game->draw_roll : game_draw_by_weight)(game, state, rng);
}

/* Lets chance speak for as long as it is its turn. Returns whether a move is due. */
static inline bool game_roll_if_due(const Game *game, State *state, Rng *rng) {
    while (game->roll && state->turn.phase == PHASE_ROLL)
        game->roll(game, state, game_draw_roll(game, state, rng));
    return state->turn.phase == PHASE_MOVE;
}

/* A uniformly drawn legal move. `moves` is scratch space from game_new_moves. */
static inline Move game_random_move(const Game *game, const State *state, Move *moves, Rng *rng) {
    if (game->random_move)
        return game->random_move(game, state, moves, rng);
    return moves[rng_below(rng, (uint32_t)game_generate(game, state, moves))];
}

/* Plays random moves to the end of the game, and returns side 0's points. */
static inline int game_play_out(const Game *game, State *state, Move *moves, Rng *rng) {
    while (game_roll_if_due(game, state, rng))
        game_apply(game, state, game_random_move(game, state, moves, rng));
    return game->points(game, state);
}

/* The same, as quickly and as sensibly as the game can. It may spoil `state`. */
static inline int game_playout(const Game *game, State *state, Move *moves, Rng *rng) {
    if (game->playout)
        return game->playout(game, state, rng);
    const GameLoops *loops = game_loops(game);
    return loops ? loops->playout(state, moves, rng) : game_play_out(game, state, moves, rng);
}

/* For `candidates`. */
static inline void game_visit_range(Move first, Move last, MoveVisitor *visit, void *context) {
    for (Move move = first; move <= last; move++)
        visit(context, move);
}

/* Perft counts the move sequences of each length, the usual way to compare two move generators. */

enum { PERFT_DEPTH_MAX = 64 };

/* Adds the sequences of exactly d moves to nodes[d - 1], for d up to `depth`. Where chance has its
 * turn, each different roll is counted once. */
void perft_count(const Game *game, const State *state, int depth, uint64_t *nodes);

/* One level of the count, for a `deeper` that is this function compiled for the same game. `moves`
 * has room for every level. */
typedef void PerftLevel(const Game *game, const State *state, int depth, uint64_t *nodes,
                        Move *moves);

static ALWAYS_INLINE void perft_level(const Game *game, const State *state, int depth,
                                      uint64_t *nodes, Move *moves, PerftLevel *deeper) {
    if (game->roll && state->turn.phase == PHASE_ROLL) {
        Chance chances[CHANCES_MAX];
        for (size_t i = game->chances(game, state, chances); i-- > 0;) {
            State rolled;
            game_after_roll(game, &rolled, state, chances[i].roll);
            deeper(game, &rolled, depth, nodes, moves);
        }
    } else if (state->turn.phase == PHASE_MOVE || game->moves_past_draws) {
        const size_t count = game_generate(game, state, moves);
        nodes[0] += count;
        for (size_t i = 0; depth > 1 && i < count; i++) {
            State after;
            game_after(game, &after, state, moves[i]);
            if (depth == 2 && after.turn.phase == PHASE_MOVE) /* most nodes: spare them a call */
                nodes[1] +=
                    (game->count ? game->count : game->generate)(game, &after, moves + count);
            else
                deeper(game, &after, depth - 1, nodes + 1, moves + count);
        }
    }
}
