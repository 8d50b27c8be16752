/* What a user's own game has, be it a program or a library: a Game that cannot be trusted.
 *
 * Every answer is held to the limits here. The first that breaks one is the game's failure, and
 * from then on its functions give harmless answers that end any game at its next move. */
#pragma once

#include "engine/game/game.h"
#include "engine/game/verify.h"

#include "process/watcher.h"

enum {
    LOADED_NAME_MAX = 40,
    LOADED_TEXT_MAX = 500, /* bytes of a position */
    LOADED_MOVES_MAX = 4096,
    LOADED_STEPS_MAX = 10000, /* moves and rolls in one game */
    LOADED_ROLLS_MAX = 64,    /* with no move between them */
};

/* What a failed game lists, since a position must have a move. */
#define MOVE_NONE UINT64_MAX

/* Faults that are found in more than one place. */
#define LOADED_NO_MOVE "it lists no move, but the game is not over; add a pass"
#define LOADED_TOO_MANY "it lists %zu moves, and the limit is 4,096"
#define LOADED_TWICE "it lists the move \"%s\" twice"
#define LOADED_REFUSES_LISTED "it lists the move \"%s\", which its checker refuses: %.200s"
#define LOADED_ALLOWS_UNLISTED "its checker allows the move \"%s\", which it does not list"
#define LOADED_CHANGING                                                                            \
    "it gave two different answers to one question; all that it needs must be in the position"

typedef struct Spawner Spawner;

/* Where a game comes from. All of it must outlive the game. */
typedef struct {
    const char *spec;      /* as the user wrote it */
    const char *argument;  /* the command, or the library's path */
    const char *directory; /* where it runs, and where a relative path starts */
    Spawner *spawner;
    /* Asked before a program is started once more, since that reads its files again. */
    bool (*is_unchanged)(const void *context);
    const void *context;
    Trail *trail; /* for the files that a program uses */
} LoadedSource;

typedef enum {
    FAULT_NONE,
    FAULT_RULES,     /* its answer was understood, and cannot be right */
    FAULT_BREAKDOWN, /* it crashed, hung or talked nonsense */
} GameFault;

/* How far a game has gone. It lies just past `state_size`, where it is copied with a State but
 * never compared or hashed, so that it also bounds the games that a search plays out. */
typedef struct {
    uint16_t steps;
    uint16_t rolls; /* since the last move */
} Odometer;

typedef struct LoadedGame LoadedGame;
struct LoadedGame {
    Game game; /* its options are settled by one call of `setup` */
    _Atomic GameFault fault;
    bool has_checker;
    bool slow; /* an answer takes microseconds, not nanoseconds */
    const LoadedSource *source;

    /* Only a program's: drops this thread's remembered answers, and if asked its process too. */
    void (*forget)(const Game *game, bool process);
    void (*close)(LoadedGame *loaded);

    char name[LOADED_NAME_MAX + 1];
    Text instructions;
    Option options[OPTIONS_MAX + 1];
    char usual[OPTIONS_MAX][24];       /* the defaults of those that are numbers */
    const char **choices[OPTIONS_MAX]; /* of those that have some; to be freed */
    _Atomic uint64_t shape;            /* the bytes of its first board's */
    atomic_flag failing;
    char failure[1536];
};

/* The Game is const to its callers, but the failure and the caches behind it are not. */
static inline LoadedGame *loaded_of(const Game *game) {
    return (LoadedGame *)(uintptr_t)game; // NOLINT(performance-no-int-to-ptr)
}

/* `plugin:PATH`: a shared library, written against include/arena/game.h. NULL on failure. */
LoadedGame *library_open(const LoadedSource *source, Error *error);

/* `cmd:COMMAND`: starts a program, and asks what it is. NULL on failure. */
LoadedGame *program_open(const LoadedSource *source, Error *error);

/* `arena verify`, which stops at the first fault. That is then the game's failure. */
Verification examine_game(const Rules *rules, uint64_t seed, uint64_t positions);

/* Fills in the common part of a zeroed game, whose `source` is set. `instructions` may be NULL and
 * `most_points` 0, and `state_size` counts the Turn. */
bool loaded_introduce(LoadedGame *loaded, const char *name, const char *instructions,
                      int64_t most_points, size_t state_size, Error *error);

/* Adds an option, whose strings must outlive the game. One with no `fallback` takes `usual`. */
bool loaded_add_option(LoadedGame *loaded, Option option, int64_t usual, Error *error);

void loaded_close(LoadedGame *loaded); /* accepts NULL */
CLEANUP_POINTER(LoadedGame, loaded_close);

static inline bool loaded_has_failed(const LoadedGame *loaded) {
    return atomic_load_explicit(&loaded->fault, memory_order_relaxed) != FAULT_NONE;
}

/* Keeps the first failure. `position` is text, or NULL. */
RARELY_CALLED PRINTF_LIKE(4) void loaded_fail(LoadedGame *loaded, GameFault fault,
                                              const char *position, const char *format, ...);

/* The same, in the position `state`. */
RARELY_CALLED PRINTF_LIKE(3) void loaded_fail_at(const Game *game, const State *state,
                                                 const char *format, ...);

RARELY_CALLED void loaded_fail_endless(const Game *game, State *state);

/* Counts a move or a roll that has just led to `state`, and ends a game that has had too many. */
static inline void loaded_count_step(const Game *game, State *state, bool is_roll) {
    Odometer *odometer = (Odometer *)(state->bytes + game->state_size);
    odometer->rolls = is_roll ? odometer->rolls + 1 : 0;
    if (++odometer->steps >= LOADED_STEPS_MAX ||
        (odometer->rolls >= LOADED_ROLLS_MAX && state->turn.phase == PHASE_ROLL))
        loaded_fail_endless(game, state);
}

/* NULL if `text` will do as a position or a move of at most `most` bytes, or else its flaw. */
const char *loaded_judge_text(const char *text, size_t most);

/* `check` for a game with no checker, given its list. */
const char *loaded_check_listed(const Move *moves, size_t count, Move move);

/* Adds a game's drawing, or else its position's text, as whole lines that are safe to print. */
void loaded_add_drawing(const Game *game, const State *state, const char *drawing, Text *picture);

/* The `shape` that a game has given its board, if that will do; else that of one zeroed cell. */
BoardShape loaded_judge_board(const Game *game, const State *state, BoardShape shape,
                              int8_t *cells);
