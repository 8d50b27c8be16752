/* Everything that a user can say about a match. It owns its strings. Each member has a row in
 * setting_table.c, or it is neither copied nor stored. */
#pragma once

#include "bench/match/game_loader.h"
#include "bench/stats/sequential_test.h"
#include "engine/game/book.h"

#define GAMES_MAX INT64_C(1000000000000)

#define START_TIME_HELP "how long an outside program has to start (default: 5s + 5 move times)"
#define MOVE_TIME_HELP "how long an outside program has for each reply (default: 5s)"
#define OPTION_HELP "set an option of an outside player; give it once for each"

/* Begins the version that a player with a `rev` is given. */
#define VERSION_OF_COMMIT "commit:"

enum { GAMES_DEFAULT = 1000 };

typedef struct Builder Builder;

typedef struct {
    char *spec;
    char *name;      /* or NULL, for the spec */
    char *version;   /* or NULL */
    char *directory; /* or NULL, for the match's */
    char *options;   /* a NAME=VALUE on each line, or NULL */
    char *revision;  /* what is known of it beyond its fingerprint, or NULL */

    char *rev, *build; /* or NULL; see bench/match/builder.h */
    double build_time; /* 0 for the default */
    char *source;      /* the user's own folder, if `directory` is in a copy of it; or NULL */
    char *cache_entry; /* which holds that copy */

    char *time_control; /* as time_control_write spells it, or NULL */
    double time_margin, start_time;
    bool restarts; /* for each game */
    bool strict;
    char *kept_lines; /* a pattern on each line, or NULL */
    bool sandbox;
    uint64_t given; /* see SPEC_GIVEN */
} PlayerSpec;

/* How pairs take a book's lines. */
typedef enum { ORDER_FILE, ORDER_RANDOM } OpeningsOrder;

/* Enough to vary the games, and with the game's own start among them. */
#define VARIED_OPENINGS ((CountRange){0, 4})

typedef struct {
    char *game;
    /* For a user's own game, once `game` is its standard spelling: what they wrote. */
    char *game_source;
    bool held_to_list; /* that game has no checker */
    /* Borrowed, and never stored: a run that is read from a database can load nothing. */
    GameLoader *loader;
    Builder *builder;      /* likewise */
    PlayerSpec players[2]; /* by Role */
    uint64_t games;        /* 0 until chosen; for a test, the most that it may take */
    uint64_t seed;
    bool paired_seeds;
    bool own_openings; /* for each game, and not each pair */
    CountRange opening_moves;
    char *openings_path; /* or NULL */
    Book *book;          /* that file's text, so that a stored run does not depend on it */
    OpeningsOrder openings_order;
    uint64_t openings_start; /* from 1; or 0 */
    int openings_plies;      /* or 0, for whole lines */
    char *resign, *draw;     /* in their standard spellings, or NULL */
    int max_moves;           /* or 0 */
    double move_time;        /* 0 for the default */
    uint64_t memory, disk;   /* bytes; see process/sandbox.h */
    char *sandbox_read;
    SequentialTest test;
    bool pin;
    bool luck_adjust;
    bool keep_moves;
    bool summary_only; /* no row for each game */
    char *label;       /* or NULL */
    char *directory;   /* where relative paths start; NULL for the current one */
    uint64_t given;    /* see SPEC_GIVEN */
} MatchSpec;

/* A Role as it is stored, and in flags and JSON: "a", "b" or NULL. */
extern const char *const role_names[3];
/* "file" or "random" */
extern const char *const order_names[2];

/* The defaults. */
static inline MatchSpec spec_new(void) {
    return (MatchSpec){.test = {.alpha = 0.05, .beta = 0.05}};
}
