/* Two games made for the tests, to be copied and varied.
 *
 * The walk: one token on a ring of four cells. A player steps it either way, or stops and loses a
 * point. It is drawn after 40 moves, which are counted in the last of the state's 512 bytes.
 *
 * The gamble: a player throws, and with weights 1, 2 and 5 loses a point, throws again, or is to
 * move. Its move hands the die over, or keeps it. */
#pragma once

#include "engine/game/game.h"

#include <stdio.h>

enum { FORWARD = 1, BACK, STOP };
enum { HAND_OVER = 1, KEEP };
enum { BUST, AGAIN, SAFE };
enum { CELLS = 4, WALK_LENGTH = 40 };

/* Which bytes of a State hold what. */
enum { CELL = sizeof(Turn), LOSER /* its side + 1, or 0 */, MOVES_MADE = STATE_SIZE_MAX - 1 };

static inline void toy_lose(State *state) {
    state->bytes[LOSER] = state->turn.side + 1;
    state->turn.phase = PHASE_OVER;
}

static inline int toy_points(const Game *game, const State *state) {
    return state->bytes[LOSER] == 0 ? 0 : state->bytes[LOSER] == 1 ? -1 : 1;
}

static inline void toy_format_state(const Game *game, const State *state,
                                    char text[STATE_TEXT_SIZE]) {
    snprintf(text, STATE_TEXT_SIZE, "%d p%d", state->bytes[CELL], state->turn.side + 1);
}

static inline void toy_format_move(const Game *game, const State *state, Move move,
                                   char text[MOVE_TEXT_SIZE]) {
    snprintf(text, MOVE_TEXT_SIZE, "%d", (int)move);
}

static inline size_t toy_generate(const Game *game, const State *state, Move *moves) {
    for (size_t i = 0; i < game->most_moves; i++)
        moves[i] = i + 1;
    return game->most_moves;
}

static inline const char *toy_check(const Game *game, const State *state, Move move) {
    return move >= 1 && move <= game->most_moves ? NULL : "there is no such move";
}

static inline void walk_apply(const Game *game, State *state, Move move) {
    if (move == STOP) {
        toy_lose(state);
        return;
    }
    state->bytes[CELL] = (state->bytes[CELL] + (move == FORWARD ? 1 : CELLS - 1)) % CELLS;
    state->turn.side ^= 1;
    if (++state->bytes[MOVES_MADE] == WALK_LENGTH)
        state->turn.phase = PHASE_OVER;
}

static inline uint64_t walk_key(const Game *game, const State *state) {
    return state->bytes[CELL];
}

static inline size_t walk_barred(const Game *game, const State *state, const uint64_t *keys,
                                 size_t key_count, Move *moves) {
    size_t count = 0;
    for (Move move = FORWARD; move <= BACK; move++) {
        State after;
        game_after(game, &after, state, move);
        bool seen = false;
        for (size_t i = 0; i < key_count; i++)
            seen |= keys[i] == walk_key(game, &after);
        if (seen)
            moves[count++] = move;
    }
    return count;
}

static inline Game walk_game(Repetition repetition) {
    return (Game){
        .name = "walk",
        .state_size = STATE_SIZE_MAX,
        .most_moves = 3,
        .most_points = 3,
        .generate = toy_generate,
        .check = toy_check,
        .apply = walk_apply,
        .points = toy_points,
        .repetition = repetition,
        .key = walk_key,
        .barred = walk_barred,
        .format_state = toy_format_state,
        .format_move = toy_format_move,
    };
}

static inline size_t gamble_chances(const Game *game, const State *state,
                                    Chance chances[CHANCES_MAX]) {
    chances[0] = (Chance){BUST, 1};
    chances[1] = (Chance){AGAIN, 2};
    chances[2] = (Chance){SAFE, 5};
    return 3;
}

static inline void gamble_roll(const Game *game, State *state, Roll roll) {
    if (roll == BUST)
        toy_lose(state);
    else if (roll == SAFE)
        state->turn.phase = PHASE_MOVE;
}

static inline void gamble_apply(const Game *game, State *state, Move move) {
    state->turn = (Turn){(uint8_t)(state->turn.side ^ (move == HAND_OVER)), PHASE_ROLL};
}

static inline Game gamble_game(void) {
    return (Game){
        .name = "gamble",
        .state_size = LOSER + 1,
        .most_moves = 2,
        .most_points = 1,
        .chances = gamble_chances,
        .roll = gamble_roll,
        .generate = toy_generate,
        .check = toy_check,
        .apply = gamble_apply,
        .points = toy_points,
        .format_state = toy_format_state,
        .format_move = toy_format_move,
    };
}

static inline State toy_start(const Game *game) {
    State start = {.bytes = {0}};
    start.turn.phase = game->roll ? PHASE_ROLL : PHASE_MOVE;
    return start;
}
