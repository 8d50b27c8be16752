/* A strategy is a kind of player, and an Entrant is one with its options settled for one game. */
#pragma once

#include "base/exact_math.h"
#include "engine/game/rules.h"
#include "engine/referee/player.h"
#include "process/sandbox.h"
#include "process/watcher.h"

#include <math.h>

/* Seconds. */
#define MOVE_TIME_DEFAULT 5.0
#define MOVE_TIME_LEAST 0.001
#define MOVE_TIME_MOST 86400.0

struct Bot;                     /* engine/players/json/bot.h */
typedef struct Reserve Reserve; /* engine/referee/reserve.h */
typedef struct Manners Manners; /* engine/referee/player_check.h */
typedef struct Spawner Spawner; /* starts outside programs */

/* One kind of player: the `name` of a spec. */
typedef struct Strategy {
    const char *name;
    const char *summary;   /* one line */
    const char *game;      /* the only game that it plays, or NULL */
    const Option *options; /* or NULL; `noise` is added to them */
    const char *argument;  /* such as "COMMAND", if it takes the rest of the spec, not options */
    int edition;           /* of a built-in: to be raised whenever its play changes */
    bool outside;   /* not arena's code: it may forfeit, and its games may not follow from a seed */
    bool separate;  /* another process, which has time limits */
    bool networked; /* its program reaches arena over the network */
    bool remote;    /* its program is a server, which arena neither starts nor sees */
    bool may_share; /* its program may offer to play many games at once */
    bool takes_options; /* it passes `entrant->player_options` on to its program */
    bool whole_options; /* and those that are numbers can only be whole */
    bool needs_control; /* it searches for as long as it is told to, so a match must tell it */
    bool knows_stakes;  /* it decides about the stakes; the others see the game without them */

    /* Optional, and quick: refuses what it cannot play, and takes the files behind the player
     * into `entrant->fingerprint`. It starts nothing and keeps nothing. */
    bool (*inspect)(Entrant *entrant, Error *error);

    /* Optional: builds `entrant->shared`, which players may only read, and frees it. */
    bool (*prepare)(Entrant *entrant, Error *error);
    void (*release)(void *shared);

    /* Called from any thread. NULL on failure. */
    Player *(*create)(const Entrant *entrant, Error *error);

    /* Optional, for a judge of moves: what a player expects from the `move` that it has just chosen
     * in `state`, from -1 for a sure loss to 1 for a sure win; NAN if it formed no opinion. */
    double (*appraise)(Player *player, const State *state, Move move);

    /* Optional: tries its program on each part of its protocol, for `arena verify --player`. */
    bool (*try_manners)(const Entrant *entrant, Manners *manners, Error *error);
    /* Optional, for `arena bot --protocol`: speaks its protocol for a bot until the input ends. */
    bool (*serve)(struct Bot *bot, int input, int output, Error *error);
} Strategy;

/* A score as such an expectation, where one of `clear_lead` means 0.5, or 75% of the games. */
static inline double points_of_lead(double score, double clear_lead) {
    return 1 - 2 / (1 + exact_exp(fmax(-50, fmin(50, exact_log(3) * score / clear_lead))));
}

/* All optional, and all must outlive the entrant. */
typedef struct {
    const char *name;        /* what to call it, instead of its spec */
    const char *version;     /* stands for its files in the fingerprint */
    const char *directory;   /* where it runs, and where its relative paths start */
    const char *options;     /* for an outside program: a NAME=VALUE on each line */
    TimeControl control;     /* for an outside player; built-in ones are budgeted by count */
    double time_margin;      /* seconds by which it may overstep its clock */
    double move_time;        /* seconds that an outside program has for a reply; 0 if not given */
    double start_time;       /* and to come to life */
    bool restarts;           /* for each game */
    bool pinned;             /* its program runs only where the thread that starts it may */
    bool strict;             /* an engine is held to the letter of its protocol */
    bool blind;              /* it is not told its opponent's name */
    const char *kept_lines;  /* for Reply.lines: a regular expression on each line */
    Confinement confinement; /* of an outside program */
    Spawner *spawner;        /* needed by outside programs */
    Trail *trail;            /* for the files that those use */
    Reserve *reserve;        /* where those are kept between matches; or NULL */
    const atomic_bool *stop; /* once true, no more moves are wanted */
    const atomic_bool *tests_speed; /* while it is set, moves are timed with more care; or NULL */
} EntrantSettings;

struct Entrant {
    const Strategy *strategy;
    const Rules *rules;
    EntrantSettings settings;
    char *spec;     /* the standard spelling */
    char *argument; /* the rest of the spec, for a strategy that takes it */
    char name[PLAYER_NAME_SIZE];
    OptionValue options[OPTIONS_MAX]; /* parallel to the strategy's */
    PlayerOptions player_options;     /* from `settings.options` */
    int threads; /* that its program thinks on, if `prepare` has found that out; else 0 */
    bool asks_to_deliberate; /* though it is no separate process */
    double noise;
    uint64_t fingerprint;
    void *shared;
};

/* Whether it may be told the history and the clocks, resign, and give scores. */
static inline bool entrant_deliberates(const Entrant *entrant) {
    return entrant->strategy->separate || entrant->asks_to_deliberate;
}

/* Whether it is a program that is not trusted. */
static inline bool entrant_is_confined(const Entrant *entrant) {
    return entrant->settings.confinement.sandbox && entrant->strategy->argument;
}

static inline double entrant_move_time(const Entrant *entrant) {
    return entrant->settings.move_time > 0 ? entrant->settings.move_time : MOVE_TIME_DEFAULT;
}

static inline double entrant_start_time(const Entrant *entrant) {
    const double given = entrant->settings.start_time;
    return given > 0 ? given : 5 + 5 * entrant_move_time(entrant);
}

/* `path` as seen from the entrant's directory, to be freed. */
static inline char *entrant_path(const Entrant *entrant, const char *path) {
    return file_path_in(entrant->settings.directory, path);
}

/* Anything slow asks this every few milliseconds, and gives up with CAUSE_CANCELLED. */
static inline bool entrant_cancelled(const Entrant *entrant) {
    const atomic_bool *stop = entrant->settings.stop;
    return (stop && atomic_load_explicit(stop, memory_order_relaxed)) || interrupt_requested();
}
