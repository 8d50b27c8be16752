#include "engine/referee/referee.h"

#include "base/clock.h"
#include "base/cpu.h"

#include <stdlib.h>

void referee_init(Referee *referee, const Entrant *a, const Entrant *b, uint64_t seed) {
    *referee = (Referee){
        .seed = seed,
        .entrants = {a, b},
        .moves = game_new_moves(a->rules->game),
    };
    referee_use_rules(referee, a->rules);
}

void referee_use_rules(Referee *referee, const Rules *rules) {
    referee->rules = rules;
    referee->deal.pair = UINT64_MAX;
}

void referee_free(Referee *referee) {
    guard_free(&referee->guards[ROLE_A]);
    guard_free(&referee->guards[ROLE_B]);
    free(referee->moves);
    referee->moves = NULL;
}

/* A pair has eight stream numbers: 0 for its opening and dice, and 4..7 for its four seats. */
Rng referee_deal(const Rules *rules, uint64_t seed, uint64_t index, Move *moves, State *state) {
    Rng dice = {rng_derive(seed, index / 2 * 8)};
    rules_start(rules, index / 2, &dice, moves, state);
    return dice;
}

static void deal_pair(Referee *referee, uint64_t index) {
    Deal *deal = &referee->deal;
    deal->pair = index / 2;
    deal->dice = referee_deal(referee->rules, referee->seed, index, referee->moves, &deal->start);
    deal->hash = game_hash_state(referee->rules->game, &deal->start);
}

static uint64_t seat_seed(uint64_t seed, uint64_t index, unsigned side) {
    return rng_derive(seed, index / 2 * 8 + 4 + index % 2 * 2 + side);
}

/* Notes the broken guard of `role`. The first offence of a game is the one that counts, unless a
 * later one voids the game. */
RARELY_CALLED static void blame(Referee *referee, Role role) {
    const Violation *violation = &referee->guards[role].violation;
    if (referee->culprit == ROLE_NONE ||
        (cause_forfeits(referee->violation.cause) && !cause_forfeits(violation->cause))) {
        referee->culprit = role;
        referee->violation = *violation;
    }
    if (cause_forfeits(violation->cause) && !referee->entrants[role]->strategy->outside) {
        referee->culprit = role;
        referee->violation = *violation;
        referee->violation.cause = CAUSE_INTERNAL;
    }
}

/* A refused move that the generator lists is arena's fault, whoever played it. */
RARELY_CALLED static void blame_for_move(Referee *referee, Role role, Move move) {
    blame(referee, role);
    if (referee->violation.cause != CAUSE_ILLEGAL_MOVE)
        return;
    const size_t count = game_generate(referee->rules->game, &referee->state, referee->moves);
    for (size_t i = 0; i < count; i++)
        if (referee->moves[i] == move)
            referee->violation.cause = CAUSE_INTERNAL;
}

/* All that a built-in player needs from the system is memory. */
static Cause cause_of_absence(const Entrant *entrant, const Error *error) {
    if (error->kind == ERROR_INTERRUPTED)
        return CAUSE_CANCELLED;
    return error->kind == ERROR_SYSTEM && !entrant->strategy->outside ? CAUSE_SHORTAGE
                                                                      : CAUSE_NO_START;
}

RARELY_CALLED static bool replace_player(Referee *referee, Role role) {
    Guard *guard = &referee->guards[role];
    guard_free(guard);
    Error error;
    Player *player = entrant_create_player(referee->entrants[role], &error);
    if (player)
        guard_init(guard, player, referee->rules->game);
    else
        violation_set(&guard->violation, cause_of_absence(referee->entrants[role], &error),
                      "%.500s", error.message);
    return player != NULL;
}

static ALWAYS_INLINE bool seat_player(Referee *referee, Role role) {
    Guard *guard = &referee->guards[role];
    const bool ready = guard->player && guard->phase == GUARD_IDLE;
    if ((ready || replace_player(referee, role)) && guard_name(guard))
        return true;
    blame(referee, role);
    return false;
}

static ALWAYS_INLINE bool start_player(Referee *referee, uint64_t index, unsigned side) {
    const Role role = referee_role(index, side);
    const GameStart start = {
        .side = (int)side,
        .opponent = referee->guards[!role].name,
        .seed = seat_seed(referee->seed, index, side),
    };
    if (guard_start_game(&referee->guards[role], &start))
        return true;
    blame(referee, role);
    return false;
}

/* The loop that every move of every game goes through. Inlined twice, so that a game that nobody
 * observes pays nothing for the possibility. */
static ALWAYS_INLINE void play_moves(Referee *referee, uint64_t index, const Observer *observer,
                                     GameResult *result) {
    const Game *game = referee->rules->game;
    State *state = &referee->state;
    Rng dice = referee->deal.dice;
    uint64_t hash = referee->deal.hash;
    uint32_t moves = 0;
    for (; state->turn.phase != PHASE_OVER; moves++) {
        if (state->turn.phase == PHASE_ROLL) {
            const Roll roll = game->draw_roll(game, state, &dice);
            game->roll(game, state, roll);
            hash = hash_add(hash, roll);
        }
        const Role role = referee_role(index, state->turn.side);
        const bool timed = observer && observer->timed;
        const uint64_t asked = timed ? clock_nanoseconds() : 0;
        Move move = 0;
        if (!guard_turn(&referee->guards[role], state, &move)) {
            blame_for_move(referee, role, move);
            break;
        }
        if (observer)
            observer->on_move(observer->context, state, role, move,
                              timed ? clock_nanoseconds() - asked : 0);
        game_apply(game, state, move);
        hash = hash_add(hash, move);
    }
    result->hash = hash;
    result->moves = moves;
}

static int points_for_a(const Referee *referee, uint64_t index) {
    const Game *game = referee->rules->game;
    if (referee->culprit != ROLE_NONE)
        return referee->culprit == ROLE_A ? -game->most_points : game->most_points;
    return game_points_for(game, &referee->state, (int)(index % 2));
}

static bool abandoned(const Referee *referee) {
    return referee->culprit != ROLE_NONE && !cause_forfeits(referee->violation.cause);
}

static ALWAYS_INLINE void dismiss_player(Referee *referee, Role role, int points) {
    Guard *guard = &referee->guards[role];
    if (guard->phase == GUARD_PLAYING && !abandoned(referee) &&
        !guard_end_game(guard, &referee->state, points))
        blame(referee, role);
}

bool referee_play(Referee *referee, uint64_t index, const Observer *observer, GameResult *result) {
    if (referee->deal.pair != index / 2)
        deal_pair(referee, index);
    referee->state = referee->deal.start;
    referee->culprit = ROLE_NONE;
    *result = (GameResult){0};
    if (seat_player(referee, ROLE_A) && seat_player(referee, ROLE_B) &&
        start_player(referee, index, 0) && start_player(referee, index, 1)) {
        if (observer)
            play_moves(referee, index, observer, result);
        else
            play_moves(referee, index, NULL, result);
    }
    const int points = points_for_a(referee, index);
    dismiss_player(referee, ROLE_A, points);
    dismiss_player(referee, ROLE_B, -points);
    result->points =
        (int8_t)(referee->culprit == ROLE_NONE ? points : points_for_a(referee, index));
    result->forfeiter = referee->culprit;
    result->hash = hash_mix(hash_add(result->hash, referee->culprit));
    return !abandoned(referee);
}
