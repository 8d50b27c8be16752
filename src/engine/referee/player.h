/* What a player must provide. Strategies, people and outside programs all stand behind this, and
 * callers reach it only through a Guard, which enforces the contract (engine/referee/guard.h).
 *
 * A player may assume nothing beyond that contract: two `turn` calls need not be one move apart,
 * nor `end_game` follow from the last turn. */
#pragma once

#include "base/vector.h"
#include "engine/referee/clock.h"
#include "engine/referee/record.h"

/* The options that --option gives to an outside program, for its protocol to pass on. */
typedef struct {
    char *name, *value; /* with no space round either */
} PlayerOption;

/* In the order given. No two names differ only in case. */
typedef VECTOR(PlayerOption) PlayerOptions;

/* Adds a NAME=VALUE from each of `lines`, which may be NULL. A later value of a name replaces the
 * earlier. Needs player_options_free whether or not it succeeds. */
bool player_options_parse(const char *lines, PlayerOptions *options, Error *error);
void player_options_free(PlayerOptions *options);

/* ---- Players ---- */

enum { PLAYER_NAME_SIZE = 256, CONCURRENCY_MAX = 50000 };

typedef enum {
    /* The player loses the game. */
    CAUSE_ILLEGAL_MOVE,
    CAUSE_BAD_REPLY, /* garbage, the wrong shape, or too long */
    CAUSE_TIMEOUT,
    CAUSE_CRASH,  /* it exited or hung up */
    CAUSE_MEMORY, /* it went over its cap */
    CAUSE_NAME_CHANGED,
    /* It loses the game too, but has broken no rule. */
    CAUSE_OUT_OF_TIME,
    /* The game has no result. */
    CAUSE_GAME_FAILED,
    CAUSE_RULES_DIFFER, /* it refused a move that is legal here, which is no player's fault */
    CAUSE_NO_START,     /* the player never came to life */
    CAUSE_SEQUENCE,     /* the caller sent a message out of order */
    CAUSE_INTERNAL,     /* a bug in arena */
    CAUSE_CANCELLED,
    CAUSE_SHORTAGE,    /* of processes, descriptors, memory or cores, which is no player's fault */
    CAUSE_UNAVAILABLE, /* nor is this: a server that it needs, or that it is, does not answer */
} Cause;

/* Why a player was stopped. Texts that do not apply are empty. */
typedef struct {
    Cause cause;
    char reason[512];
    char position[STATE_TEXT_SIZE]; /* where it was to move, with the dice */
    char reply[512];
    char log[1024];       /* the end of its stderr */
    char exchanges[2048]; /* the last lines sent to it, after "> ", and by it, after "< " */
} Violation;

typedef struct {
    int side;
    const char *opponent;
    uint64_t seed;              /* all the randomness that the player may use in this game */
    const PlayerOptions *tuned; /* new values for some of its options; NULL outside a tuning */
} GameStart;

/* What a player is told when it is to move. */
typedef struct {
    const State *state;
    const History *history; /* that led to it; NULL unless the game or a player needs it */
    const Clocks *clocks;   /* NULL without a time control */
    const Move *barred;     /* moves of the position that the history forbids */
    size_t barred_count;
} Request;

/* A player that sees a forced end scores it as SCORE_WIN less the moves, of both sides and counting
 * the one that it is making, until it has won; or the negative of that, until it has lost. So a
 * mate in 2 is SCORE_WIN - 3, and to be mated in 2 is -(SCORE_WIN - 4). Its other scores lie
 * strictly within +-SCORE_FORCED. */
enum { SCORE_WIN = 1000000, SCORE_FORCED = 900000 };

/* Its answer, which it is given zeroed. */
typedef struct {
    Move move;
    uint64_t nanoseconds; /* that it took; left at 0, the referee's own reading counts */
    int32_t score;        /* if `scored`: its opinion of its own chances, on its own scale */
    int16_t depth, selective_depth; /* of its search, or 0 */
    uint64_t nodes;                 /* likewise */
    /* NULL, or what is to be stored of its output: the line of its score, which may be empty, and
     * any others, each after a line feed. It lasts until the next message. */
    const char *lines;
    const char *info; /* NULL, or a JSON object of its own, which lasts likewise */
    bool pending;     /* it has no answer yet, and is to be asked again when it has */
    bool scored;
    bool bad_pv; /* it gave a principal variation that cannot be played, or that it did not begin */
    bool resigns;        /* in place of a move */
    uint32_t takes_back; /* so many moves, in place of making one; only a person may */
} Reply;

/* For the side that is to move in `record`, with no clocks. */
static inline Request request_of_record(const GameRecord *record) {
    return (Request){.state = &record->state,
                     .history = &record->history,
                     .barred = record->barred,
                     .barred_count = record->barred_count};
}

/* The moves that it may make. `moves` is from game_new_moves. */
static inline size_t request_legal_moves(const Request *request, const Game *game, Move *moves) {
    const size_t count = game_generate(game, request->state, moves);
    return request->barred_count
               ? barred_remove(request->barred, request->barred_count, moves, count)
               : count;
}

typedef struct Player Player;
typedef struct Entrant Entrant;

/* Each message returns false (NULL for `name`) after filling `violation` with violation_set. */
typedef struct {
    /* The result lasts until the next message. */
    const char *(*name)(Player *player, Violation *violation);
    bool (*start_game)(Player *player, const GameStart *start, Violation *violation);
    bool (*turn)(Player *player, const Request *request, Reply *reply, Violation *violation);
    /* `points` are the player's own. After an early ending `state` is not a finished game. */
    bool (*end_game)(Player *player, const State *state, int points, Violation *violation);
    /* Optional: adds what only the player knows, such as its `reply`, after any violation. */
    void (*add_evidence)(Player *player, Violation *violation);
    void (*destroy)(Player *player);
    /* Optional, before end_game, if a game with a margin is finished: side 0's lead by the player's
     * own count, or NAN. */
    bool (*count)(Player *player, const Request *request, double *margin, Violation *violation);
    /* Optional, for a program that can be kept between matches: it is `entrant`'s from now on.
     * Returns false if it has ended. */
    bool (*move_to)(Player *player, const Entrant *entrant);
} PlayerMethods;

/* Where in a match a player is, for the log of a program's talk. */
typedef struct {
    uint64_t game;
    uint32_t move; /* the latest that it was asked for, counting both sides' from 1; or 0 */
    char role;     /* 'A' or 'B'; 0 outside a match */
} Whereabouts;

/* The first member of every kind of player. */
struct Player {
    const PlayerMethods *methods;
    Whereabouts whereabouts; /* the referee's to set */
    bool ignores_stakes;     /* so its guard never raises and always accepts; settled by `name` */
};

/* Clears `violation`, and sets its cause and reason. */
PRINTF_LIKE(3) void violation_set(Violation *violation, Cause cause, const char *format, ...);

PRINTF_LIKE(2) void violation_append(Violation *violation, const char *format, ...);

#define VIOLATION_STDERR "; its stderr ends \""
enum { VIOLATION_STDERR_SHOWN = 300 };

/* Appends ": " and the reason to the message, with whatever evidence there is. The end of the
 * program's stderr comes last, after those words and in so many bytes at most. */
void violation_describe(const Violation *violation, Error *error);

/* Tells the whole story of a violation by the player called `name`. Returns false. */
bool violation_to_error(const Violation *violation, const char *name, Error *error);

/* False, for `return FAIL_VIOLATION(violation, CAUSE_CRASH, "...")`. */
#define FAIL_VIOLATION(violation, ...) (violation_set(violation, __VA_ARGS__), false)

static inline bool cause_forfeits(Cause cause) {
    return cause <= CAUSE_NAME_CHANGED;
}

/* As stored and shown: "illegal move", "timeout", ... */
const char *cause_name(Cause cause);
