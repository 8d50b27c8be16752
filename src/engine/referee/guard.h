/* The guard stands between a player and its caller, and holds both to the contract:
 *
 *   - no second start_game before an end_game, and no turn or end_game outside a game;
 *   - the name, asked before every game, never changes;
 *   - every move is legal;
 *   - after any violation the player gets no further message.
 *
 * A call that returns false has left the guard broken, with the story in `violation`. */
#pragma once

#include "engine/referee/entrant.h"

typedef enum { GUARD_IDLE, GUARD_PLAYING, GUARD_BROKEN } GuardPhase;

typedef struct {
    Player *player;
    const Game *game;
    GuardPhase phase;
    bool named;
    char name[PLAYER_NAME_SIZE];
    Violation violation;
    History seen; /* by a player that ignores the stakes */
} Guard;

/* Takes over `player`. */
void guard_init(Guard *guard, Player *player, const Game *game);

/* Destroys the player. Accepts a zeroed guard, and leaves one. */
void guard_free(Guard *guard);
CLEANUP_VALUE(Guard, guard_free);

/* The slow halves of the calls below, which are inline because small games make millions of them.
 * All but the first return false. `rule` is NULL when the player reported its own failure. */
RARELY_CALLED bool guard_judge_name(Guard *guard, const char *name);
RARELY_CALLED bool guard_refuse(Guard *guard, const char *reason);
RARELY_CALLED bool guard_convict(Guard *guard);
RARELY_CALLED bool guard_fail_turn(Guard *guard, const State *state, const Move *move,
                                   const char *rule);

/* Asks for the name, which is then in `guard->name`. */
static inline bool guard_name(Guard *guard) {
    if (guard->phase == GUARD_BROKEN)
        return false;
    const char *name = guard->player->methods->name(guard->player, &guard->violation);
    return (name && guard->named && strcmp(name, guard->name) == 0) ||
           guard_judge_name(guard, name);
}

static inline bool guard_start_game(Guard *guard, const GameStart *start) {
    if (guard->phase != GUARD_IDLE)
        return guard_refuse(guard, "start-game came before the last game's end-game");
    guard->phase = GUARD_PLAYING;
    return guard->player->methods->start_game(guard->player, start, &guard->violation) ||
           guard_convict(guard);
}

/* A turn of a player that ignores the stakes: it never raises, always accepts, and hears of
 * neither. */
bool guard_ask_without_stakes(Guard *guard, const Request *request, Reply *reply);

/* The guard's half of a turn. `game` is the guard's, which the caller may know as a constant. */
static ALWAYS_INLINE bool guard_check_move(Guard *guard, const Game *game, const State *state,
                                           Move move) {
    const char *rule = game_check(game, state, move);
    if (rule)
        guard_fail_turn(guard, state, &(Move){move}, rule);
    return !rule;
}

/* On success the reply's move, if it has one, has passed the game's rule checker. */
static ALWAYS_INLINE bool guard_turn_in(Guard *guard, const Game *game, const Request *request,
                                        Reply *reply) {
    const State *state = request->state;
    *reply = (Reply){0};
    if (guard->phase != GUARD_PLAYING)
        return guard_refuse(guard, "take-turn came outside a game");
    if (state->turn.phase != PHASE_MOVE)
        return guard_refuse(guard, "take-turn came with no move to make");
    if (!(game->unstaked && guard->player->ignores_stakes
              ? guard_ask_without_stakes(guard, request, reply)
              : guard->player->methods->turn(guard->player, request, reply, &guard->violation)))
        return guard_fail_turn(guard, state, &reply->move, NULL);
    if (reply->resigns || reply->takes_back || reply->pending)
        return true;
    const char *rule = request->barred_count
                           ? barred_check(request->barred, request->barred_count, reply->move)
                           : NULL;
    return rule ? guard_fail_turn(guard, state, &reply->move, rule)
                : guard_check_move(guard, game, state, reply->move);
}

static inline bool guard_turn(Guard *guard, const Request *request, Reply *reply) {
    return guard_turn_in(guard, guard->game, request, reply);
}

/* For a player that has the method `count`. */
bool guard_count(Guard *guard, const Request *request, double *margin);

static inline bool guard_end_game(Guard *guard, const State *state, int points) {
    if (guard->phase != GUARD_PLAYING)
        return guard_refuse(guard, "end-game came outside a game");
    guard->phase = GUARD_IDLE;
    return guard->player->methods->end_game(guard->player, state, points, &guard->violation) ||
           guard_convict(guard);
}

/* ---- For a caller that is not a Referee: a protocol peer, a driver, a terminal ----
 * Where the guard leaves a Violation, these functions give an Error. */

/* Replaces the guard's player, if it has one, with a new one, and asks that its name. */
bool guard_open(Guard *guard, const Entrant *entrant, Error *error);

typedef struct {
    Entrant *entrant;
    Guard guard;
} LonePlayer;

/* Prepares the player and asks its name. Needs lone_player_close whether or not it succeeds. */
bool lone_player_open(LonePlayer *seat, const char *spec, const Rules *rules,
                      const EntrantSettings *settings, Error *error);
void lone_player_close(LonePlayer *seat); /* accepts a zeroed seat, and leaves one */
CLEANUP_VALUE(LonePlayer, lone_player_close);

/* Puts its guard's violation into `error`. Returns false. */
bool lone_player_explain(const LonePlayer *seat, Error *error);

/* Its move in a position that belongs to no game of its own. */
bool lone_player_advise(LonePlayer *seat, const Request *request, uint64_t seed, Move *move,
                        Error *error);

/* The same with the whole reply, which may be a resignation. */
bool lone_player_ask(LonePlayer *seat, const Request *request, uint64_t seed, Reply *reply,
                     Error *error);
