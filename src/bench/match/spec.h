/* Everything that a user can say about a match. It owns its strings. */
#pragma once

#include "base/json.h"
#include "bench/stats/sequential_test.h"
#include "engine/game/book.h"

#define GAMES_MAX INT64_C(1000000000000)

enum { GAMES_DEFAULT = 1000 };

typedef struct {
    char *spec;
    char *name;      /* or NULL, for the spec */
    char *version;   /* or NULL */
    char *directory; /* or NULL, for the match's */
    char *revision;  /* what is known of it beyond its fingerprint, or NULL */
} PlayerSpec;

/* How pairs take a book's lines. Unless the user says, a test takes them at random. */
typedef enum { ORDER_UNSET, ORDER_FILE, ORDER_RANDOM } OpeningsOrder;

typedef struct {
    char *game;
    PlayerSpec players[2]; /* by Role */
    uint64_t games;        /* 0 until chosen; for a test, the most that it may take */
    uint64_t seed;
    bool seed_given;
    int opening_moves;
    char *openings_path; /* or NULL */
    Book *book;          /* that file's text, so that a stored run does not depend on it */
    OpeningsOrder openings_order;
    double move_time; /* 0 for the default */
    bool luck_adjust;
    SequentialTest test;
    bool keep_moves;
    bool summary_only; /* no row for each game */
    char *label;       /* or NULL */
    char *directory;   /* where relative paths start; NULL for the current one */
} MatchSpec;

/* A Role as it is stored, and in flags and JSON: "a", "b" or NULL. */
extern const char *const role_names[3];
/* NULL, "file" or "random" */
extern const char *const order_names[3];

/* The defaults. */
MatchSpec spec_new(void);
MatchSpec spec_copy(const MatchSpec *spec);
void spec_free(MatchSpec *spec);

void player_spec_assign(PlayerSpec *to, const PlayerSpec *from);
void player_spec_free(PlayerSpec *player);

/* The settings that flags and suite files share, by the name that both use: n, seed, sprt, ...
 * NULL past the last. */
const char *spec_setting_name(size_t index);

/* `key` must be one of those. An empty `value` turns a switch on. */
bool spec_set(MatchSpec *spec, const char *key, const char *value, Error *error);

/* The form that is sent to other machines, with the book's text as "openings". */
json_t *spec_to_json(const MatchSpec *spec);
/* The form that is stored, with only its hash, as "book". */
json_t *spec_to_stored_json(const MatchSpec *spec);
/* Reads either. After the second, the store finds the book, and calls run_set_book. */
bool spec_from_json(const json_t *json, MatchSpec *spec);

/* Adds the command line that plays the first `games` games of the match again. */
void spec_write_command(const MatchSpec *spec, uint64_t games, Text *command);
