/* The interface between arena and a player in a shared library. This file needs no other.
 *
 *     cc -O2 -shared -fPIC -Iinclude mine.c -o mine.so
 *     arena --game checkers --a plugin:./mine.so --b random
 *
 * The library defines `arena_plugin`. arena creates one player for each thread and seat, and calls
 * different players at the same time, so what a player changes belongs in `self`, not in globals.
 *
 * Within a version, structures only grow at the end, and only those that arena fills. A library
 * that was built with another version must be recompiled. */
#ifndef ARENA_PLUGIN_H
#define ARENA_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ARENA_PLUGIN_VERSION 2

enum { ARENA_TEXT_SIZE = 512, ARENA_ROLLS_MAX = 256 };

enum {
    ARENA_TO_MOVE, /* `side` has at least one move, which may be a pass */
    ARENA_TO_ROLL, /* `side` is to move once the dice are rolled */
    ARENA_OVER
};

/* A position: copy it by assignment, or faster with arena_copy. Equal ones are equal in their first
 * `state_size` bytes. */
typedef struct __attribute__((aligned(16))) {
    uint8_t side;  /* 0 or 1 */
    uint8_t phase; /* ARENA_TO_MOVE, ARENA_TO_ROLL or ARENA_OVER */
    uint8_t hidden[510];
} ArenaState;

/* A whole turn. Get one from `generate` or `parse_move`. */
typedef uint64_t ArenaMove;

typedef struct {
    uint8_t high, low; /* the dice; in other games of chance, two bytes that name the outcome */
    uint16_t weight;   /* its chance is its share of the sum of the weights */
} ArenaRoll;

/* With backgammon's doubling cube, these are moves too. */
enum { ARENA_NO_DOUBLE = 1, ARENA_DOUBLE, ARENA_TAKE, ARENA_DROP };

typedef struct ArenaCube {
    int value, limit;
    int owner;        /* a side, or -1 in the centre */
    int match_length; /* 0 for money */
    int score[2];     /* by side */
    bool jacoby, crawford;
    bool may_double; /* the move is ARENA_NO_DOUBLE or ARENA_DOUBLE */
    bool offered;    /* the move is ARENA_TAKE or ARENA_DROP */
} ArenaCube;

/* The rules. Every function takes the game itself first, and may be called from any thread. */
typedef struct ArenaGame ArenaGame;
struct ArenaGame {
    const char *name; /* "backgammon" */
    const char *spec; /* the name with any options */
    size_t state_size;
    size_t most_moves; /* the room that `generate` needs */

    /* In ARENA_TO_MOVE. `generate` lists the legal moves and returns how many. `check` returns
     * NULL, or the rule that a move breaks. `apply` takes only a legal move. In the position
     * where the player is to move, the first two know of moves that the history forbids too. */
    size_t (*generate)(const ArenaGame *game, const ArenaState *state, ArenaMove *moves);
    const char *(*check)(const ArenaGame *game, const ArenaState *state, ArenaMove move);
    void (*apply)(const ArenaGame *game, ArenaState *state, ArenaMove move);

    /* In ARENA_TO_ROLL: lists the possible rolls and returns how many; and makes one. */
    size_t (*rolls)(const ArenaGame *game, const ArenaState *state,
                    ArenaRoll rolls[ARENA_ROLLS_MAX]);
    void (*roll)(const ArenaGame *game, ArenaState *state, ArenaRoll roll);

    /* In ARENA_OVER: what `side` has won; negative if it lost, 0 for a draw. */
    int (*points)(const ArenaGame *game, const ArenaState *state, int side);

    /* Before then: how good arena's own heuristic finds it for `side`, strictly within +-10000. */
    int (*value)(const ArenaGame *game, const ArenaState *state, int side);

    /* The notation of `arena moves`. */
    void (*format_state)(const ArenaGame *game, const ArenaState *state,
                         char text[ARENA_TEXT_SIZE]);
    void (*format_move)(const ArenaGame *game, const ArenaState *state, ArenaMove move,
                        char text[ARENA_TEXT_SIZE]);
    bool (*parse_move)(const ArenaGame *game, const ArenaState *state, const char *text,
                       ArenaMove *move);

    /* NULL but in backgammon: the checkers of `side` on its own points 1..24, borne off at 0, and
     * on the bar at 25. The counts lie within `state`. */
    const uint8_t *(*checkers)(const ArenaGame *game, const ArenaState *state, int side);

    /* A long search asks this now and then. Once it is true, any move will do. */
    bool (*cancelled)(const ArenaGame *game);

    /* NULL unless the game has a doubling cube and the plugin sets `knows_cube`. */
    ArenaCube (*cube)(const ArenaGame *game, const ArenaState *state);
};

static inline void arena_copy(const ArenaGame *game, ArenaState *to, const ArenaState *from) {
    memcpy(to, from, 64);
    if (game->state_size > 64)
        memcpy(to, from, game->state_size);
}

/* A move, or if `is_roll` a roll, of `side`. */
typedef struct {
    ArenaMove move;
    ArenaRoll roll; /* its weight is not set */
    uint8_t side;
    bool is_roll;
} ArenaStep;

/* A side's time control as it stands. Times are seconds, and what is 0 sets no limit. */
typedef struct {
    double left, increment;
    double move_time;
    uint64_t nodes;
    uint32_t depth;
    uint32_t moves_to_go; /* until more time is added, counting this one */
} ArenaClock;

/* It lasts until `think` returns. */
typedef struct {
    const ArenaState *state; /* in ARENA_TO_MOVE */
    const ArenaState *start; /* of the game, from which the steps led to `state` */
    const ArenaStep *steps;
    size_t step_count;
    ArenaClock own, opponent;
} ArenaRequest;

/* It is given zeroed. The score and the depth are stored with the move. */
typedef struct {
    ArenaMove move;
    int32_t score; /* if `scored`: how well it stands, as --resign and --draw read it */
    int16_t depth;
    bool scored;
    bool resigns; /* in place of a move */
} ArenaReply;

typedef struct ArenaPlugin {
    uint32_t version; /* ARENA_PLUGIN_VERSION */
    const char *game; /* the only game that it plays, or NULL */

    /* Returns `self`, or NULL on failure. `game` outlives the player. */
    void *(*create)(const ArenaGame *game);

    /* Optional. A player whose randomness all comes from `seed` plays repeatable matches. */
    void (*start_game)(void *self, int side, uint64_t seed);

    /* `state` is in ARENA_TO_MOVE. An illegal move forfeits the game. */
    ArenaMove (*turn)(void *self, const ArenaState *state);

    /* Optional. `points` are the player's own. After a forfeit `state` is not a finished game. */
    void (*end_game)(void *self, const ArenaState *state, int points);

    /* Optional. */
    void (*destroy)(void *self);

    /* Optional, in place of `turn`: for a player that wants the history or the clocks, or has more
     * to say than a move. */
    void (*think)(void *self, const ArenaRequest *request, ArenaReply *reply);

    /* Optional, between games: takes a value of --option, or returns false if it cannot. */
    bool (*set_option)(void *self, const char *name, const char *value);

    /* It makes its own cube decisions. Otherwise it sees the game without a cube, never doubles and
     * always takes. */
    bool knows_cube;
} ArenaPlugin;

extern __attribute__((visibility("default"))) const ArenaPlugin arena_plugin;

/* The random stream of arena's own strategies (SplitMix64), for a plugin that wants one. */
typedef struct {
    uint64_t state;
} ArenaRandom;

static inline uint64_t arena_mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

static inline ArenaRandom arena_random_seeded(uint64_t seed) {
    const ArenaRandom random = {arena_mix(seed)};
    return random;
}

/* Uniform in 0..count-1. */
static inline uint32_t arena_random_below(ArenaRandom *random, uint32_t count) {
    const uint64_t bits = arena_mix(random->state += UINT64_C(0x9E3779B97F4A7C15));
    return (uint32_t)(((bits >> 32) * count + ((bits & UINT32_MAX) * count >> 32)) >> 32);
}

#ifdef __cplusplus
}
#endif

#endif
