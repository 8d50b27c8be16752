/* A tuning: a player, its parameters, and how far the search for better values has come. */
#pragma once

#include "bench/runner/runner.h"
#include "bench/tune/spsa.h"

enum { TUNING_GAMES_DEFAULT = 20000, TUNING_PARAMETERS_MAX = 500, ROUND_GAMES_MOST = 2000 };

typedef struct {
    char *player; /* its spec, in which {name} stands for the value of that parameter */
    Plan plan;    /* the other settings; `games` are those to tune with */
    Parameter *parameters;
    size_t count, capacity;
    uint64_t round_games; /* between changes of the values; this and the next are 0 until chosen */
    uint64_t test_games;

    /* From tuning_plan on. */
    uint64_t plan_hash; /* a hash of all that shapes it but the seed and the player's manifest */
    char *manifest;     /* the player's, as it is stored; or NULL */
    int64_t id;         /* 0 until stored */
    char uuid[UUID_SIZE];
    double *values;
    uint64_t games, forfeits;
    double seconds;
} Tuning;

/* The streams under a tuning's seed. */
typedef enum { STREAM_GAMES, STREAM_TRIALS, STREAM_TEST } TuningStream;

Tuning tuning_new(void);
void tuning_free(Tuning *tuning);
CLEANUP_VALUE(Tuning, tuning_free);

/* Settles what is left open, builds the player, and checks it. Nothing is played or stored. */
bool tuning_plan(const Runner *runner, Tuning *tuning, Error *error);

/* Whether the parameter is written into the player's spec. Otherwise it is one of its options. */
bool tuning_is_in_spec(const Tuning *tuning, const Parameter *parameter);

/* The player with these values, one for each parameter. Both are to be freed. The options are a
 * NAME=VALUE on each line, or NULL if there are none. */
NEVER_NULL char *tuning_spec(const Tuning *tuning, const double *values);
char *tuning_options(const Tuning *tuning, const double *values);

/* Each parameter's start, low or high, by its offset in a Parameter; to be freed. */
NEVER_NULL double *tuning_column(const Tuning *tuning, size_t offset);

/* The values so far, as a player would be given them; to be freed. */
NEVER_NULL double *tuning_result(const Tuning *tuning);

/* A match between the player with values `a` and with values `b`. */
Plan tuning_match(const Tuning *tuning, const double *a, const double *b, TuningStream stream);

/* An array with each one's name, type, start, min, max, c_end and r_end. */
json_t *tuning_parameters_json(const Tuning *tuning);

/* ---- The file ----
 * The file of `arena tune`: settings under [tune], and a line for each of the [parameters]. A file
 * with no heading is all parameters. docs/tuning.md describes it for users. */

/* Fills in a tuning from tuning_new. `flags`, which may be NULL, outweigh the file. */
bool tune_file_parse(const char *text, const char *path, const Flags *flags, Tuning *tuning,
                     Error *error);
