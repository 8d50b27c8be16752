/* What a command is: a table of flags, from which come its parser, --help, completion and the
 * manual page, and a function that parses, calls the library and prints. */
#pragma once

#include "bench/runner/runner.h"

typedef enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,    /* a test failed */
    STATUS_USAGE = 2,     /* bad usage or input; nothing was run or stored */
    STATUS_UNDECIDED = 3, /* a test reached its game limit */
    STATUS_FAULT = 4,     /* could not finish */
    STATUS_SKIP = 125,    /* these two are only for git bisect; see cli/main.c */
    STATUS_ABORT = 128,
    STATUS_INTERRUPTED = 130,
    STATUS_UNREAD = 141, /* the reader of the output has left, as `head` does */
} Status;

/* Flags come in groups that end with {0}, so that commands can share them. */
typedef struct {
    const char *name;
    const char *value; /* GAME, PLAYER, FILE, DIR, N, ...; NULL for a switch */
    const char *help;  /* NULL as for a SettingForm */
} Flag;

/* clang-format off */
#define FLAG_JSON {"json", NULL, "print the result as JSON"}
#define FLAG_QUIET {"quiet", NULL, "show no progress"}
#define FLAG_TRUST {"trust", NULL, "run what a stored run names, even if you did not play it here"}
#define FLAG_DB {"db", "FILE", "the database (default: $ARENA_DB, else results/arena.db)"}
#define FLAG_SEED {"seed", "N", "the seed (default: a fresh one)"}
#define FLAG_MOVE_TIME {"move-time", "TIME", MOVE_TIME_HELP}
#define FLAG_START_TIME {"start-time", "TIME", START_TIME_HELP}
#define FLAG_OPTION {"option", "NAME=VALUE", OPTION_HELP}
#define FLAG_LOG {"log", "FILE", "add to FILE all that is said to and by outside players"}
/* clang-format on */

enum { FLAG_GROUPS_MAX = 4, FLAGS_MAX = SETTING_FORMS_MAX + 32 };

/* The headings of --help. */
typedef enum {
    TO_COMPARE,
    TO_IMPROVE,
    TO_SEE,
    TO_KEEP,
    TO_TRY,
    TO_SERVE,
    COMMAND_GROUPS
} CommandGroup;

typedef struct Args Args;

typedef struct Command {
    const char *name;
    const char *operands; /* such as "RUN GAME", "[FILE]" or "FILE..."; NULL for none */
    CommandGroup group;
    const char *summary; /* one line */
    const char *example; /* a whole command line */
    const Flag *flags[FLAG_GROUPS_MAX];
    /* If its operands are another program's flags, which it parses: each in turn, then NULL. */
    const char *(*foreign_flag_at)(size_t index);
    SettingPlace settings; /* those of a match that it has as flags too, or 0 */
    bool seats_players;    /* it may start outside programs, and so its Runner has a Spawner */
    bool survives_games;   /* a game that fails is for it to report */
    bool spreads;          /* under an MPI launcher, it plays on every rank */

    /* `error` starts as ERROR_NONE; main prints it if it is set on return. */
    Status (*run)(const Args *args, Error *error);
    /* Optional: `arena resume` has played more of a suite that it made from these words. */
    bool (*resumed)(Store *store, int64_t suite, const json_t *words, Error *error);
} Command;

/* A parsed command line. It points into itself, so it cannot be copied. */
struct Args {
    const Command *command;
    SettingForms settings;
    Flag flags[FLAGS_MAX];
    const char *headings[FLAGS_MAX]; /* for a flag that begins a group; else NULL */
    size_t flag_count;
    Flags line;   /* what was given; the value of a switch is "", or "off" */
    Text options; /* the value of each --option, on a line of its own */
    char *const *operands;
    size_t operand_count;
    Runner *runner; /* open, but not begun */
};

/* For those that play matches: --threads, --db, --log, --json and --quiet. */
extern const Flag runner_flags[];

/* Every command, heading by heading, and then NULL. */
extern const Command *command_registry[];

/* The exit status for a failure. */
static inline Status status_of(const Error *error) {
    if (error->kind == ERROR_INTERRUPTED)
        return STATUS_INTERRUPTED;
    return error->kind == ERROR_INPUT ? STATUS_USAGE : STATUS_FAULT;
}

/* The exit status for a test. */
static inline Status status_of_verdict(Verdict verdict) {
    static const Status statuses[] = {[VERDICT_NONE] = STATUS_DONE,
                                      [VERDICT_PASS] = STATUS_DONE,
                                      [VERDICT_UNDECIDED] = STATUS_UNDECIDED,
                                      [VERDICT_ERROR] = STATUS_FAULT,
                                      [VERDICT_FAIL] = STATUS_FAILED};
    return statuses[verdict];
}

/* Lists the command's flags, the common ones first, with none given. */
void args_start(const Command *command, Args *args);

/* `argv[0]` is skipped. Needs args_free whether or not it succeeds. */
bool args_parse(const Command *command, int argc, char **argv, Args *args, Error *error);
void args_free(Args *args);
CLEANUP_VALUE(Args, args_free);

/* Its last value, or NULL if the flag was not given. */
const char *args_text(const Args *args, const char *flag);

/* Whether it was given, and if it is a switch, not last as --no-FLAG. */
bool args_switch(const Args *args, const char *flag, bool fallback);

static inline bool args_has(const Args *args, const char *flag) {
    return args_switch(args, flag, false);
}

static inline const char *args_text_or(const Args *args, const char *flag, const char *fallback) {
    return args_has(args, flag) ? args_text(args, flag) : fallback;
}

/* The first of `flags`, which end with NULL, that was given; or NULL. */
const char *args_first_given(const Args *args, const char *const *flags);

/* NULL, with an error, if the flag was not given. */
const char *args_required(const Args *args, const char *flag, Error *error);

/* These leave `*value`, the default, alone if the flag was not given. */
bool args_integer(const Args *args, const char *flag, int64_t low, int64_t high, int64_t *value,
                  Error *error);
bool args_count(const Args *args, const char *flag, int64_t low, int64_t high, uint64_t *value,
                Error *error);
bool args_real(const Args *args, const char *flag, double low, double high, double *value,
               Error *error);
bool args_seconds(const Args *args, const char *flag, double low, double high, double *value,
                  Error *error);

/* Operand number `index`, which must be there; `name` is for the error. */
bool args_operand_integer(const Args *args, size_t index, const char *name, int64_t low,
                          int64_t *value, Error *error);

/* The game `spec`, which may be one of the user's own. */
bool args_rules(const Args *args, const char *spec, Rules *rules, Error *error);

/* --seed, or else a fresh one. */
bool args_seed(const Args *args, uint64_t *seed, Error *error);

/* --db, else $ARENA_DB, else results/arena.db. */
const char *args_database(const Args *args);

/* --threads, or else the cores that are available; fewer, with a warning, if so many cannot be
 * started. Call it once. */
bool args_threads(const Args *args, int *threads, Error *error);

/* Begins the runner with those threads. */
bool args_begin(const Args *args, StoreMode mode, Error *error);

/* Opens the database, to warn of whatever it skips. NULL on failure. */
Store *args_open_store(const Args *args, StoreMode mode, Error *error);

/* --help, on stdout. */
void help_print_overview(void);
void help_print_command(const Args *args);
