/* The groups of flags that several commands share. */
#pragma once

#include "bench/store/upkeep.h"
#include "cli/command.h"
#include "engine/game/rules.h"
#include "engine/referee/record.h"

/* ---- A player ----
 * The flags of the commands that run one player outside a match. */

/* --player, --game, --seed, --move-time and --option. */
extern const Flag player_flags[];

/* --game, else $ARENA_GAME, which arena sets for the programs that it starts, else the default. */
const char *player_flags_game_spec(const Args *args);

/* From --move-time, --option and --name. */
bool player_flags_settings(const Args *args, EntrantSettings *settings, Error *error);

/* Returns a descriptor for what was stdout, and sends stdout to stderr from now on, so that a
 * plugin that prints cannot spoil the answers. */
int player_flags_reserve_stdout(void);

/* ---- A position ----
 * The flags that name a position: --game, --position, --after and --dice. */

/* All but --game. */
/* clang-format off */
#define FLAGS_OF_POSITION \
    {"position", "TEXT", "start from this position instead of the usual one"}, \
    {"after", "MOVES", \
     "play these first: \"11-15 22-18\"; with dice, \"3-1: 8/5 6/5; 6-4: 24/14\""}, \
    {"dice", "A,B", "the roll, in a game with dice"}
/* clang-format on */

extern const Flag position_flags[];

/* `record` is the game from --position on. Start it zeroed; it needs record_free. */
bool position_from_args(const Args *args, Rules *rules, GameRecord *record, Error *error);

/* The same in a game that is already settled. */
bool position_in_rules(const Args *args, const Rules *rules, GameRecord *record, Error *error);

/* Prints the game's picture of the board. */
void position_print(const Game *game, const State *state);

/* ---- Stored runs ----
 * The flags that pick stored runs: --game, --player, --label and --since. */

extern const Flag filter_flags[];

/* `run_filter` points into the rest, so a FilterFlags must not move. */
typedef struct {
    RunFilter run_filter;
    Rules rules;
    char since[sizeof((Origin){0}.started_at)];
} FilterFlags;

bool filter_from_args(const Args *args, FilterFlags *filter, Error *error);

/* With --run and --suite as well, for the commands that write results out. */
extern const Flag choice_flags[];

/* The runs that all those flags leave, oldest first. One that is named by itself must exist. */
bool filter_choose_runs(const Args *args, Store *store, FilterFlags *filter, RunIds *found,
                        Error *error);

/* Adds a list of runs or suites, as in 3,5,10-12, which may be NULL. `name` is for the error. */
bool ranges_add(Ranges *ranges, const char *name, const char *list, Error *error);
