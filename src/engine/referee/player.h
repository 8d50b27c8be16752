/* What a player must provide. Strategies, people and outside programs all stand behind this, and
 * callers reach it only through a Guard, which enforces the contract (engine/referee/guard.h).
 *
 * A player may assume nothing beyond that contract: two `turn` calls need not be one move apart,
 * nor `end_game` follow from the last turn. */
#pragma once

#include "engine/game/game.h"

enum { PLAYER_NAME_SIZE = 256 };

typedef enum {
    /* The player loses the game. */
    CAUSE_ILLEGAL_MOVE,
    CAUSE_BAD_REPLY, /* garbage, the wrong shape, or too long */
    CAUSE_TIMEOUT,
    CAUSE_CRASH, /* it exited or hung up */
    CAUSE_NAME_CHANGED,
    /* The game has no result. */
    CAUSE_NO_START, /* the player never came to life */
    CAUSE_SEQUENCE, /* the caller sent a message out of order */
    CAUSE_INTERNAL, /* a bug in arena */
    CAUSE_CANCELLED,
    CAUSE_SHORTAGE, /* of processes, descriptors, memory or cores, which is no player's fault */
} Cause;

/* Why a player was stopped. Texts that do not apply are empty. */
typedef struct {
    Cause cause;
    char reason[512];
    char position[STATE_TEXT_SIZE]; /* where it was to move, with the dice */
    char reply[512];
    char log[1024]; /* the end of its stderr */
} Violation;

typedef struct {
    int side;
    const char *opponent;
    uint64_t seed; /* all the randomness that the player may use in this game */
} GameStart;

typedef struct Player Player;

/* Each message returns false (NULL for `name`) after filling `violation` with violation_set. */
typedef struct {
    /* The result lasts until the next message. */
    const char *(*name)(Player *player, Violation *violation);
    bool (*start_game)(Player *player, const GameStart *start, Violation *violation);
    bool (*turn)(Player *player, const State *state, Move *move, Violation *violation);
    /* `points` are the player's own. After a forfeit `state` is not a finished game. */
    bool (*end_game)(Player *player, const State *state, int points, Violation *violation);
    /* Optional: adds what only the player knows, `reply` and `log`, after any violation. */
    void (*add_evidence)(Player *player, Violation *violation);
    void (*destroy)(Player *player);
} PlayerMethods;

/* The first member of every kind of player. */
struct Player {
    const PlayerMethods *methods;
};

/* Clears `violation`, and sets its cause and reason. */
PRINTF_LIKE(3) void violation_set(Violation *violation, Cause cause, const char *format, ...);

PRINTF_LIKE(2) void violation_append(Violation *violation, const char *format, ...);

/* Appends ": " and the reason to the message, with whatever evidence there is. */
void violation_describe(const Violation *violation, Error *error);

/* False, for `return FAIL_VIOLATION(violation, CAUSE_CRASH, "...")`. */
#define FAIL_VIOLATION(violation, ...) (violation_set(violation, __VA_ARGS__), false)

static inline bool cause_forfeits(Cause cause) {
    return cause <= CAUSE_NAME_CHANGED;
}

/* As stored and shown: "illegal move", "timeout", ... */
const char *cause_name(Cause cause);
