/* The referee plays the numbered games of a match between entrants A and B.
 *
 * Games 2k and 2k+1 are a pair: the same opening and dice, with A as side 0 in the first and as
 * side 1 in the second. Opening and dice depend only on (seed, pair), and a player's own
 * randomness only on (seed, game, side), or with paired seeds (seed, pair, side). So any referee
 * can play any game. */
#pragma once

#include "engine/referee/adjudication.h"
#include "engine/referee/builtin.h"
#include "engine/referee/guard.h"
#include "engine/referee/opening.h"

typedef enum { ROLE_A, ROLE_B, ROLE_NONE } Role;

typedef struct GameResult {
    uint64_t hash;  /* of the start, the rolls, the moves and how it ended; no score, and no time */
    uint32_t moves; /* how many were played */
    int16_t points; /* won by A */
    uint16_t stake; /* the highest that the stakes went; 0 in a game without any */
    Role forfeiter;
    bool ignored_stakes[2]; /* by Role */
    uint16_t bad_pvs[2];    /* by Role: replies with `bad_pv` */
    Ending ending;
    bool unconfirmed;  /* a player that did not win was asked for its own count, and gave none */
    float margin;      /* A's lead, if a game with a margin was played to its end; or NAN */
    float opinions[2]; /* by Role: the same by that player's own count, or NAN */
} GameResult;

/* Whether a player's own count names another winner than the referee's. */
static inline bool result_is_disputed_by(const GameResult *result, Role role) {
    const float opinion = result->opinions[role];
    return !isnan(opinion) &&
           (opinion > 0) - (opinion < 0) != (result->margin > 0) - (result->margin < 0);
}

static inline bool result_is_disputed(const GameResult *result) {
    return result_is_disputed_by(result, ROLE_A) || result_is_disputed_by(result, ROLE_B);
}

/* Watches a game. `state` is the position before the reply's legal move. If `timed`, or under a
 * time control, the reply has its time. */
typedef struct {
    void (*on_move)(void *context, const State *state, Role role, const Reply *reply);
    void *context;
    bool timed;
} Observer;

typedef struct Referee {
    GameRecord record; /* of the latest game; it has a history unless that game was plain */
    Request request;   /* which points into the referee, so a Referee must not move */
    const Rules *rules;
    uint64_t seed;
    uint64_t pair;                 /* that the record was started for */
    const Entrant *entrants[2];    /* by Role */
    const PlayerOptions *tuned[2]; /* likewise, for each GameStart; its user's to set */
    Guard guards[2];
    Guard *
        twins; /* NULL, or by Role: the idle process of each confined player, in a game of chance */
    uint64_t twins_seat; /* A's in the games that `guards` play */
    bool plain; /* no history, clocks, resigning or adjudication: a game is only its positions */
    bool is_seated;      /* for the next game */
    bool waits;          /* in the middle of a game, for a reply that is pending */
    bool keeps_start;    /* the next pair differs from `pair` only in its dice */
    uint16_t bad_pvs[2]; /* by Role, in this game */
    void (*play_plain)(struct Referee *referee, uint64_t index);
    /* NULL unless both players are `random`: see referee_play_random_game. It leaves no record. */
    bool (*play_random)(struct Referee *referee, uint64_t index, GameResult *result);
    Clocks clocks;
    Streaks streaks;
    Move *moves;
    Role loser;          /* who resigned, ran out of time, or lost by adjudication */
    Role culprit;        /* by whom the game was forfeited or abandoned, */
    Violation violation; /* and why */
} Referee;

/* Players are created when they are first needed, and go to their entrants' reserves in the end. */
void referee_init(Referee *referee, const Entrant *a, const Entrant *b, uint64_t seed);
void referee_free(Referee *referee);

/* The next game gets new ones. */
void referee_drop_players(Referee *referee);

/* Games start by these rules from now on: the entrants' own, but with other openings. */
void referee_use_rules(Referee *referee, const Rules *rules);

/* The first pair starts from exactly this position, with no deal or opening. */
void referee_start_from(Referee *referee, const State *start);

/* The first part of referee_play, for a caller that must hear from the players before it. */
void referee_seat_players(Referee *referee, uint64_t index);

/* Plays game number `index`; `observer` may be NULL. An outside player that breaks the contract
 * loses the most that the game allows, as does one that resigns or runs out of time; a loss by
 * adjudication costs one point. Returns false if the game has no result: a player would not start,
 * play was cancelled, the machine ran short, or the book, the game or arena itself is at fault.
 * It does too if it `waits`, and then goes on when it is called again. */
bool referee_play(Referee *referee, uint64_t index, const Observer *observer, GameResult *result);

/* Puts the latest game's violation into `error`, with the culprit's name. Returns false. */
bool referee_explain(const Referee *referee, Error *error);

/* Starts `record` as game `index` starts. `moves` is scratch space from game_new_moves. */
bool referee_deal(const Rules *rules, uint64_t seed, uint64_t index, Move *moves,
                  GameRecord *record, Error *error);

static inline Role referee_role(uint64_t index, unsigned side) {
    return (Role)((index ^ side) & 1);
}

/* ---- The loop that every move of every game goes through ----
 * It is here to be inlined: with and without all that a plain game does not use, and for each
 * built-in game with its table as a constant. A turn returns whether the game goes on. A full
 * one has then brought the record up to date, and a plain one leaves that to the loop. */

static inline Rng dice_of_pair(uint64_t seed, uint64_t index) {
    return (Rng){rng_derive(seed, index / 2 * PAIR_STREAMS + STREAM_DICE)};
}

bool referee_full_turn(Referee *referee, Role role, const Observer *observer, Reply *reply);
bool referee_fail_turn(Referee *referee, Role role, Move move);

/* A random move takes less time than the call that would ask for it, so the loop draws it. */
static ALWAYS_INLINE bool referee_plain_turn(Referee *referee, const Game *game, Role role,
                                             Reply *reply) {
    Guard *guard = &referee->guards[role];
    State *state = &referee->record.state;
    bool legal = false;
    if (guard->player->methods->turn == builtin_random_turn) {
        Builtin *player = (Builtin *)guard->player;
        reply->move = game_random_move(game, state, player->moves, &player->rng);
        legal = guard_check_move(guard, game, state, reply->move);
    } else {
        legal = guard_turn_in(guard, game, &referee->request, reply);
    }
    if (!legal)
        referee_fail_turn(referee, role, reply->move);
    return legal;
}

static ALWAYS_INLINE void referee_play_moves(Referee *referee, const Game *game, uint64_t index,
                                             const Observer *observer, bool plain) {
    GameRecord *record = &referee->record;
    const Turn *turn = &record->state.turn;
    while (plain ? turn->phase != PHASE_OVER : !record_is_over(record)) {
        if (game->roll && turn->phase == PHASE_ROLL) {
            const Roll roll = game_draw_roll(game, &record->state, &record->dice);
            plain ? record_advance_by_roll(record, game, roll) : record_roll(record, roll);
            continue;
        }
        const Role role = referee_role(index, turn->side);
        Reply reply;
        if (!(plain ? referee_plain_turn(referee, game, role, &reply)
                    : referee_full_turn(referee, role, observer, &reply)))
            return;
        if (plain)
            record_advance(record, game, reply.move);
    }
}

/* Starts the record, or fails with the violation. */
bool referee_deal_pair(Referee *referee, uint64_t index);

static ALWAYS_INLINE bool referee_start_record(Referee *referee, const Game *game, uint64_t index) {
    if (referee->keeps_start && referee->pair != index / 2) {
        referee->pair = index / 2;
        if (game->roll)
            referee->record.start_dice = dice_of_pair(referee->seed, index);
    }
    if (referee->pair != index / 2)
        return referee_deal_pair(referee, index);
    record_restart(&referee->record);
    return true;
}

static inline uint64_t referee_seat_seed(const Referee *referee, uint64_t index, unsigned side) {
    const uint64_t seat = (referee->rules->paired_seeds ? 0 : index % 2 * 2) + side;
    return rng_derive(referee->seed, index / 2 * PAIR_STREAMS + STREAM_SEATS + seat);
}

/* Rolls, and moves if it is the turn of `side`, which the caller knows as a constant. */
static ALWAYS_INLINE bool referee_random_turn(const Game *game, GameRecord *record, unsigned side,
                                              Rng *rng, Move *moves) {
    while (game->roll && record->state.turn.phase == PHASE_ROLL)
        record_advance_by_roll(record, game, game_draw_roll(game, &record->state, &record->dice));
    if (record->state.turn.phase == PHASE_OVER || record->state.turn.side != side)
        return true;
    const Move move = game_random_move(game, &record->state, moves, rng);
    if (__builtin_expect(game_check(game, &record->state, move) != NULL, false))
        return false;
    record_advance(record, game, move);
    return true;
}

/* A whole game between two random players, which need no messages, so that it can stay in
 * registers. It returns false if anything is amiss, such as a move that the checker refuses, for
 * referee_play to play the game again and report that. */
static ALWAYS_INLINE bool referee_play_random_game(Referee *referee, const Game *game,
                                                   uint64_t index, GameResult *result) {
    Rng first = rng_seeded(referee_seat_seed(referee, index, 0));
    Rng second = rng_seeded(referee_seat_seed(referee, index, 1));
    if (game->margin || game->unstaked || game->repetition != REPETITION_FREE ||
        !referee_start_record(referee, game, index))
        return false;
    GameRecord own; /* only the members that record_advance uses */
    game_copy(game, &own.state, &referee->record.state);
    own.hash = referee->record.hash;
    own.moves = 0;
    own.dice = referee->record.dice;
    while (own.state.turn.phase != PHASE_OVER)
        if (!referee_random_turn(game, &own, 0, &first, referee->moves) ||
            !referee_random_turn(game, &own, 1, &second, referee->moves))
            return false;
    *result = (GameResult){
        .hash = hash_mix(hash_add(own.hash, ROLE_NONE)),
        .moves = own.moves,
        .points = (int16_t)game_points_for(game, &own.state, (int)(index % 2)),
        .forfeiter = ROLE_NONE,
        .ending =
            game->ending ? (Ending)(ENDING_OWN + game->ending(game, &own.state)) : ENDING_RULES,
        .margin = NAN,
        .opinions = {NAN, NAN},
    };
    return true;
}
