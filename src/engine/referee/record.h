/* A game in progress: its position, the way there, and the rules that depend on that way. Whatever
 * plays a game, or follows one, goes through these functions.
 *
 *     record_start(&record, &start, dice);
 *     while (record_roll_if_due(&record))
 *         record_play(&record, a move that passes record_check);
 */
#pragma once

#include "engine/game/game.h"

/* How a game ended. The numbers go into games' hashes, and the names are stored. */
typedef enum __attribute__((packed)) {
    ENDING_RULES, /* the position is finished, in a game that does not say how */
    ENDING_FORFEIT,
    ENDING_REPETITION,
    ENDING_RESIGNATION,
    ENDING_TIME,
    ENDING_ADJUDICATED_LOSS,
    ENDING_ADJUDICATED_DRAW,
    ENDING_LENGTH,
    ENDING_OWN = 8, /* and up: the position is finished, in one of the ways that the game names */
    ENDINGS = 16,
} Ending;

/* Whether the game stopped in a position that is not finished. */
static inline bool ending_is_early(Ending ending) {
    return ending != ENDING_RULES && ending < ENDING_OWN;
}

/* "rules", "time", "checkmate", ...; NULL if the game, which may be NULL, has no such ending. */
const char *ending_name(const Game *game, Ending ending);

/* ENDING_RULES for NULL, or a name that it does not know. */
Ending ending_named(const Game *game, const char *name);

/* ---- The record ---- */

typedef struct {
    union {
        Move move;
        Roll roll;
    };
    bool is_roll;
    uint8_t side; /* whose turn it was */
} Step;

typedef struct {
    State start;
    Step *steps;
    size_t count, capacity;
    size_t opening; /* how many of the steps are from before the players took over */
} History;

/* Rewrites `seen` as what a player knows of `history` that ignores the stakes: the rolls and
 * other moves since the board was last set up anew. Its `steps` are to be freed. */
void history_without_stakes(const Game *game, const History *history, History *seen);

typedef struct {
    State state;
    const Game *game;
    Rng dice;
    uint64_t hash;  /* of the start, the rolls and the moves */
    uint32_t moves; /* since the opening */
    Ending ending;  /* ENDING_RULES until something other than its position ends the game */

    History history;
    State opened;           /* after the opening, if that has steps */
    uint32_t earlier_moves; /* those of the opening that count for repetition and adjudication */
    Rng start_dice;
    uint64_t start_hash;
    /* If the game minds repetition: each position's key so far, and the moves that they bar. */
    uint64_t *keys;
    size_t key_capacity;
    uint64_t key_filter[64]; /* a bit for each key, so that few are searched for */
    Move *barred;
    size_t barred_count;
} GameRecord;

/* A record is for any number of games, one after another. */
GameRecord record_new(const Game *game);
void record_free(GameRecord *record); /* accepts a zeroed one */
CLEANUP_VALUE(GameRecord, record_free);

void record_start(GameRecord *record, const State *start, Rng dice);

/* Makes the steps so far the game's opening: they stay in its history, but the game starts, and
 * starts again, from here and with the dice as they are now. */
void record_end_opening(GameRecord *record);

/* Applies the game's rule of repetition to the position that has just been reached. */
void record_judge_repetition(GameRecord *record);

/* Starts the same game again. This and the other inline functions are on the path of every move. */
static inline void record_restart(GameRecord *record) {
    const History *history = &record->history;
    game_copy(record->game, &record->state, history->opening ? &record->opened : &history->start);
    record->dice = record->start_dice;
    record->hash = record->start_hash;
    record->moves = 0;
    record->ending = ENDING_RULES;
    record->history.count = history->opening;
    if (record->game->repetition != REPETITION_FREE)
        record_judge_repetition(record);
}

static inline bool record_is_over(const GameRecord *record) {
    return record->state.turn.phase == PHASE_OVER || record->ending != ENDING_RULES;
}

/* In PHASE_ROLL: makes this roll. */
void record_roll(GameRecord *record, Roll roll);

/* Rolls the dice for as long as it is their turn. Returns whether a move is due. */
bool record_roll_if_due(GameRecord *record);

/* In PHASE_MOVE: game_check, and game_generate, with the history taken into account. */
const char *record_check(const GameRecord *record, Move move);
size_t record_legal_moves(const GameRecord *record, Move *moves);

void record_play(GameRecord *record, Move move);

/* record_roll and record_play without the history, for a game that does not mind repetition. `game`
 * is the record's, which the caller may know as a constant. */
static inline void record_advance_by_roll(GameRecord *record, const Game *game, Roll roll) {
    game->roll(game, &record->state, roll);
    record->hash = hash_add(record->hash, roll);
}

static inline void record_advance(GameRecord *record, const Game *game, Move move) {
    game_apply(game, &record->state, move);
    record->hash = hash_add(record->hash, move);
    record->moves++;
}

/* Goes back to just after the first `moves` moves. The dice will fall as they did. */
void record_rewind(GameRecord *record, uint32_t moves);

/* Of a game that is over: how it ended; and, unless a player lost it early, what side 0 has won. */
static inline Ending record_ending(const GameRecord *record) {
    const Game *game = record->game;
    if (record->ending != ENDING_RULES || !game->ending)
        return record->ending;
    return (Ending)(ENDING_OWN + game->ending(game, &record->state));
}

static inline int record_points(const GameRecord *record) {
    return record->ending == ENDING_RULES ? game_points_for(record->game, &record->state, 0) : 0;
}

/* The part of record_check and record_legal_moves that a player can do with its Request. */
const char *barred_check(const Move *barred, size_t barred_count, Move move);
size_t barred_remove(const Move *barred, size_t barred_count, Move *moves, size_t count);
