/* Brings back the moves of a run's games: the stored ones, or else by playing from the seed. */
#pragma once

#include "bench/run/moves.h"
#include "bench/runner/match.h"
#include "bench/store/store.h"

typedef struct {
    State before; /* with its dice */
    Role role;
    Move move;
    MoveNote note;
    uint32_t line; /* of the file that it was read from, or 0 */
} Ply;

typedef struct {
    Ply *plies;
    size_t count, capacity;
    const History *history; /* whose `opening` steps come before the plies */
    State end;
    GameResult result;
} Transcript;

/* The moves before the plies: as a list of strings, and as one, to be freed. */
json_t *transcript_opening(const Game *game, const Transcript *transcript);
NEVER_NULL char *transcript_opening_words(const Game *game, const Transcript *transcript);

typedef struct {
    const Runner *runner;
    const Run *run;
    Rules rules;
    Match *match; /* opened for the first game that has to be played again */
    Referee referee;
    GameRecord record;     /* for following stored moves */
    Transcript transcript; /* of the latest game, */
    StoredGame game;       /* and after replay_load its row, without the moves */
    bool checked;          /* as by replay_reproduces, for a run that kept no games */
} Replay;

/* With a NULL `runner` no game is loaded, and with any other only one that the user trusts. */
bool replay_open(Replay *replay, const Runner *runner, const Run *run, Error *error);
void replay_close(Replay *replay);
CLEANUP_VALUE(Replay, replay_close);

/* Fills `replay->transcript`. Fails if this build does not reproduce the game that was stored. */
bool replay_stored_game(Replay *replay, const StoredGame *game, Error *error);

/* The same for a game by its number, which also fills `replay->game`. */
bool replay_load(Replay *replay, Store *store, uint64_t index, Error *error);

/* Plays the run's latest games again, fewer if they are slow, and fails if one differs. */
bool replay_reproduces(const Runner *runner, const Run *run, Error *error);

/* ---- Resuming ----
 * Whether a stored run may be continued by this build, with the players as they are now. */

/* Holds its players to what they were in this run, which may be another of their suite. */
void resume_recall(const Runner *runner, const Run *run);

/* Fails, with the reason, if the run is still going, if a player has changed, or if its latest
 * games come out differently when they are played again. */
bool resume_check(const Runner *runner, const Run *run, Error *error);
