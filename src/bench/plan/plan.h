/* A Plan is what is to be played: every setting of a match, and who its players are. It owns its
 * strings. A member that is stored, or that users can set, has a row in setting_table.c. */
#pragma once

#include "base/field.h"
#include "base/ini.h"
#include "bench/stats/sequential_test.h"
#include "engine/game/book.h"

#define GAMES_MAX INT64_C(1000000000000)

#define START_TIME_HELP "how long an outside program has to start (default: 5s + 5 move times)"
#define MOVE_TIME_HELP "how long an outside program has for each reply (default: 5s)"
#define OPTION_HELP "set an option of an outside player; give it once for each"

enum { GAMES_DEFAULT = 1000 };

typedef struct {
    char *spec;
    char *name;           /* or NULL, for the spec */
    char *version;        /* or NULL */
    char *directory;      /* or NULL, for the match's */
    char *options;        /* a NAME=VALUE on each line, or NULL */
    uint64_t fingerprint; /* of its spec and its files; 0 until it is settled */
    char *revision;       /* what 2.0.0 noted in place of a manifest, or NULL */

    char *rev, *build; /* or NULL; see bench/build/builder.h */
    double build_time; /* 0 for the default */
    char *source;      /* the user's own folder, if `directory` is in a copy of it; or NULL */
    char *cache_entry; /* which holds that copy */

    char *time_control; /* as time_control_write spells it, or NULL */
    double time_margin, start_time;
    bool restarts; /* for each game */
    bool strict;
    char *kept_lines; /* a pattern on each line, or NULL */
    bool sandbox;
    bool blind;     /* it is not told its opponent's name, which its handout could show */
    bool in_folder; /* which a pattern found, and is someone else's; not stored */
    uint64_t given; /* see PLAN_GIVEN */
} PlayerPlan;

/* How pairs take a book's lines. */
typedef enum { ORDER_FILE, ORDER_RANDOM } OpeningsOrder;

/* Enough to vary the games, and with the game's own start among them. */
#define VARIED_OPENINGS ((CountRange){0, 4})

typedef struct {
    char *game;
    /* For a user's own game, once `game` is its standard spelling: what they wrote. */
    char *game_source;
    int most_points;      /* the game's */
    bool game_is_guessed; /* 2.0.0 guessed at its files, so only its games can vouch for it */
    bool held_to_list;    /* that game has no checker */

    PlayerPlan players[2]; /* by Role */
    uint64_t games;        /* for a test, the most that it may take */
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
    int concurrency; /* 0 for the players' own */
    bool pin;
    bool luck_adjust;
    bool keep_moves;
    bool summary_only; /* no row for each game */
    char *label;       /* or NULL */
    char *directory;   /* where relative paths start; NULL for the current one */
    uint64_t given;    /* see PLAN_GIVEN */
} Plan;

/* A Role as it is stored, and in flags and JSON: "a", "b" or NULL. */
extern const char *const role_names[3];
/* "file" or "random" */
extern const char *const order_names[2];

/* The defaults. */
static inline Plan plan_new(void) {
    return (Plan){.test = {.alpha = 0.05, .beta = 0.05}};
}

Plan plan_copy(const Plan *plan);
void plan_free(Plan *plan);
CLEANUP_VALUE(Plan, plan_free);

void player_plan_assign(PlayerPlan *to, const PlayerPlan *from);
/* Takes from `defaults` what the player does not set itself. */
void player_plan_inherit(PlayerPlan *player, const PlayerPlan *defaults);
void player_plan_free(PlayerPlan *player);
CLEANUP_VALUE(PlayerPlan, player_plan_free);
json_t *player_plan_to_json(const PlayerPlan *player);
/* Whether its folder matters to it, as it does not to most built-in players. */
bool player_plan_has_files(const PlayerPlan *player);

/* The name that the user gave it, or else its spec. */
static inline const char *player_plan_name(const PlayerPlan *player) {
    return player->name ? player->name : player->spec;
}

/* Whether `spec` names one of arena's own players. */
bool spec_is_built_in(const char *spec);

/* Where the player runs. */
const char *plan_folder_of(const Plan *plan, const PlayerPlan *player);

/* Names the game in its standard spelling. */
void plan_set_game(Plan *plan, const Rules *rules);

static inline uint64_t plan_skipped_lines(const Plan *plan) {
    return plan->openings_start ? plan->openings_start - 1 : 0;
}

/* Where a setting is written, which decides its forms. */
typedef enum {
    IN_MATCH = 1,  /* NAME, a-NAME and b-NAME: arena match, and a section with an A and a B */
    IN_SUITE = 2,  /* NAME: arena run, and other sections */
    IN_GATE = 4,   /* NAME, new-NAME and old-NAME */
    IN_PLAYER = 8, /* NAME, if it is by player: [player NAME] */
    IN_TUNE = 16,  /* NAME: arena tune, and its file */
} SettingPlace;

/* Applies the settings that `section` has, in their forms for `place`, and passes over its other
 * keys. `ini` is its file, or NULL for flags. `books`, which may be NULL, has a Book * for each
 * path that has been read, so that plans share them. */
bool plan_apply(Plan *plan, SettingPlace place, const Section *section, const Ini *ini, Map *books,
                Error *error);

/* A command line, which has the last word on settings. */
typedef struct {
    Section given;
    SettingPlace place;
} Flags;

static inline bool plan_apply_flags(Plan *plan, const Flags *flags, Map *books, Error *error) {
    return !flags || plan_apply(plan, flags->place, &flags->given, NULL, books, error);
}

/* `key` is a flag of a match, without its dashes. An empty `value` turns a switch on. */
bool plan_set(Plan *plan, const char *key, const char *value, Error *error);

/* The form that is sent to other machines, with book_to_json of its book as "openings". */
json_t *plan_to_json(const Plan *plan);
/* The form that is stored, with only its hash, as "book". */
json_t *plan_to_stored_json(const Plan *plan);
/* Reads either. After the second, the store finds the book, and calls run_set_book. */
bool plan_from_json(const json_t *json, Plan *plan);

/* Adds the command line that plays the first `games` games of the match again. */
void plan_write_command(const Plan *plan, uint64_t games, Text *command);

/* `files`, which stands for a player's code, with its time control and its adjudication. */
uint64_t plan_player_identity(const Plan *plan, Role role, uint64_t files);

/* A hash of what shapes the games apart from the players and the seed: rules and openings. */
uint64_t plan_conditions(const Plan *plan);

/* ---- Time controls, which only an outside player can have ---- */

/* Zeroed if the player has none. */
TimeControl player_plan_control(const PlayerPlan *player);

/* Its margin; unless that is given, none on a clock, and some for a time a move, which a player is
 * meant to use to the full. */
double player_plan_margin(const PlayerPlan *player);

/* Whether either player can lose on time, so that the games need not repeat. */
bool plan_is_timed(const Plan *plan);

/* What running the match's command again does: "reproduce", unless the games need not repeat. */
static inline const char *plan_rerun_verb(const Plan *plan) {
    return plan_is_timed(plan) ? "retry" : "reproduce";
}

/* Takes the controls off the built-in players. Returns whether there was one to take. */
bool plan_drop_idle_controls(Plan *plan);

static inline bool plan_has_controls(const Plan *plan) {
    return plan->players[ROLE_A].time_control || plan->players[ROLE_B].time_control;
}

/* For when all the controls were idle. Returns false. */
bool plan_refuse_idle_controls(Error *error);

/* As they stand at the start of game number `index`. */
Clocks plan_clocks(const Plan *plan, uint64_t index);

/* ---- Settings ----
 * A setting of a match is a member of Plan or PlayerPlan, and a row of `setting_table`. From
 * the row come its flags, help, suite keys, JSON, part in the repeat command and test for reuse.
 * Its owner's `given` has a bit for each row that was set, be that to zero. */

/* Its heading in --help and the manual page. The common ones come first, under none. */
typedef enum {
    GROUP_COMMON,
    GROUP_GAMES,
    GROUP_OPENINGS,
    GROUP_TEST,
    GROUP_PLAYERS,
    GROUP_STORAGE,
    GROUP_ONE_PLAYER
} SettingGroup;

/* What a stored run must have, to stand in for a planned one. */
typedef enum { REUSE_SAME, REUSE_AT_LEAST, REUSE_AT_MOST, REUSE_ANY } SettingReuse;

typedef struct {
    const char *name;      /* of its flag and suite key; NULL if users do not set it */
    const char *value;     /* as --help shows it; NULL for a switch */
    const char *help;      /* one line */
    const char *gate_help; /* or NULL, for the same */
    const char *key;       /* in JSON; NULL if it is only a way to set another row's member */
    Field field;
    SettingGroup group;
    SettingReuse reuse;
    const char *difference; /* why a run cannot be reused, or NULL for plain words */

    /* Checks the text further, or sets what follows from it. Only FIELD_OTHER needs one. */
    bool (*then)(Plan *plan, const char *text, Error *error);
    unsigned not_in; /* SettingPlaces */
    bool is_path;    /* a string that is taken from the plan's directory */
    bool repeats;    /* a string to which each value adds a line */
    bool by_player;  /* a member of PlayerPlan */
    bool personal;   /* and with no form for both players at once */
    bool always;     /* the repeat command gives it even if it is 0 */
} Setting;

/* In the order of the stored JSON. Ends with a row of size 0. */
extern const Setting setting_table[];

/* The bit in `given` of the first row for the member at that offset. */
uint64_t setting_bit(bool by_player, size_t offset);

#define PLAN_BIT(owner, member)                                                                    \
    setting_bit(_Generic(*(owner), PlayerPlan                                                      \
                         : true, default                                                           \
                         : false),                                                                 \
                offsetof(__typeof__(*(owner)), member))

/* Whether the user set this member of a Plan or a PlayerPlan; and setting it as they would. */
#define PLAN_GIVEN(owner, member) (((owner)->given & PLAN_BIT(owner, member)) != 0)
#define PLAN_GIVE(owner, member, value)                                                            \
    ((owner)->member = (value), (owner)->given |= PLAN_BIT(owner, member))

/* Sets it only if they did not. */
#define PLAN_DEFAULT(owner, member, value)                                                         \
    ((owner)->member = PLAN_GIVEN(owner, member) ? (owner)->member : (value))

/* One way to write a setting. */
typedef struct {
    char name[32];
    const char *help; /* NULL if it only applies the form before it to another player, or to one */
    const Setting *setting;
    Role role; /* ROLE_NONE for the match, or both players */
} SettingForm;

enum { SETTING_FORMS_MAX = 128 };

typedef struct {
    SettingForm items[SETTING_FORMS_MAX];
    size_t count;
} SettingForms;

/* In the order to apply them: the form for both players comes first. */
void setting_forms(SettingPlace place, SettingForms *forms);
/* NULL if there is none. */
const SettingForm *setting_find(const SettingForms *forms, const char *name);
/* Adds to `reasons`, after a semicolon if need be, each setting by which `have` cannot stand in for
 * `want`. They are Plans, or if `player` is their name, PlayerPlans. */
void settings_compare(const void *have, const void *want, const char *player, Text *reasons);
