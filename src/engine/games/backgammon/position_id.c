/* A backgammon position as text: GNU Backgammon's Position ID, then the dice if they are rolled.
 *
 * The ID lists the side not on roll, then the side on roll. For each, points 1..24 and the bar
 * give a 1 bit for every checker and then a 0 bit. The 80 bits, lowest first, are in Base64. It
 * does not say which colour is on roll; reading one makes that black. */
#include "engine/games/backgammon/backgammon.h"

#include <stdio.h>

enum { ID_BITS = 80, KEY_SIZE = 12, MATCH_ID_LENGTH = 12 };

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void backgammon_position_id(const Backgammon *position, unsigned on_roll,
                            char id[POSITION_ID_LENGTH + 1]) {
    uint8_t key[KEY_SIZE] = {0};
    unsigned at = 0;
    for (unsigned half = 0; half < 2; half++) {
        const uint8_t *checkers = position->checkers[half ? on_roll : !on_roll];
        for (int point = 1; point <= BAR; point++, at++)
            for (int i = 0; i < checkers[point]; i++, at++)
                key[at / 8] |= (uint8_t)(1U << at % 8);
    }
    for (unsigned i = 0; i < POSITION_ID_LENGTH; i++) {
        const unsigned two_bytes = (unsigned)key[i * 6 / 8] << 8 | key[i * 6 / 8 + 1];
        id[i] = base64[two_bytes >> (10 - i * 6 % 8) & 63];
    }
    id[POSITION_ID_LENGTH] = '\0';
}

static bool key_bit(const uint8_t *key, unsigned at) {
    return at < ID_BITS && (key[at / 8] >> at % 8 & 1);
}

static void decode(const char *id, unsigned length, uint8_t key[KEY_SIZE]) {
    memset(key, 0, KEY_SIZE);
    for (unsigned i = 0; i < length; i++) {
        const unsigned two_bytes = (unsigned)(strchr(base64, id[i]) - base64) << (10 - i * 6 % 8);
        key[i * 6 / 8] |= (uint8_t)(two_bytes >> 8);
        key[i * 6 / 8 + 1] |= (uint8_t)two_bytes;
    }
}

static unsigned key_field(const uint8_t *key, unsigned at, unsigned width) {
    unsigned value = 0;
    for (unsigned i = 0; i < width; i++)
        value |= (unsigned)key_bit(key, at + i) << i;
    return value;
}

/* Looks at the fields of a Match ID that have values which mean nothing. */
static bool is_match_id(const char *id) {
    if (strspn(id, base64) != MATCH_ID_LENGTH)
        return false;
    uint8_t key[KEY_SIZE];
    decode(id, MATCH_ID_LENGTH, key);
    const unsigned cube_owner = key_field(key, 4, 2);
    const unsigned game_state = key_field(key, 8, 3);
    const unsigned dice[] = {key_field(key, 15, 3), key_field(key, 18, 3)};
    const unsigned unused = key_field(key, 67, 5);
    return cube_owner != 2 && game_state <= 4 && dice[0] <= 6 && dice[1] <= 6 &&
           !dice[0] == !dice[1] && unused == 0;
}

static bool read_id(const char *id, Backgammon *position, Error *error) {
    uint8_t key[KEY_SIZE];
    decode(id, POSITION_ID_LENGTH, key);
    memset(position->checkers, 0, sizeof position->checkers);
    unsigned at = 0;
    for (int side = 1; side >= 0; side--) {
        uint8_t *checkers = position->checkers[side];
        checkers[OFF] = CHECKERS;
        for (int point = 1; point <= BAR; point++, at++) {
            for (; key_bit(key, at); at++, checkers[point]++)
                if (checkers[OFF]-- == 0)
                    return FAIL_INPUT(error, "a side has more than 15 checkers");
        }
    }
    for (; at < ID_BITS; at++)
        if (key_bit(key, at))
            return FAIL_INPUT(error, "it has checkers beyond the last point");
    if (position->checkers[0][OFF] == CHECKERS && position->checkers[1][OFF] == CHECKERS)
        return FAIL_INPUT(error, "the board is empty");
    position->turn.side = 0;
    return backgammon_settle(position, error);
}

bool backgammon_parse_roll(const Game *game, const State *state, const char *text, Roll *roll,
                           Error *error) {
    uint8_t dice[2];
    const char *at = text;
    for (int i = 0; i < 2; i++, at++) {
        at += strspn(at, i ? " ,-" : " ");
        if (*at < '1' || *at > '6')
            return FAIL_INPUT(error, "\"%.20s\" is not two dice from 1 to 6, such as 3,1", text);
        dice[i] = (uint8_t)(*at - '0');
    }
    if (at[strspn(at, " ")])
        return FAIL_INPUT(error, "\"%.20s\" is more than two dice, such as 3,1", text);
    const bool rising = dice[0] < dice[1];
    *roll = dice_as_roll((Dice){dice[rising], dice[!rising]});
    return true;
}

void backgammon_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    const Backgammon *position = backgammon(state);
    backgammon_position_id(position, position->turn.side, text);
    if (position->turn.phase == PHASE_MOVE)
        snprintf(text + POSITION_ID_LENGTH, STATE_TEXT_SIZE - POSITION_ID_LENGTH, " %d-%d",
                 position->dice.high, position->dice.low);
}

bool backgammon_parse_state(const Game *game, const char *text, State *state, Error *error) {
    if (strspn(text, base64) != POSITION_ID_LENGTH)
        return FAIL_INPUT(error, "a Position ID has 14 characters, such as 4HPwATDgc/ABMA");
    if (!read_id(text, (Backgammon *)state, error))
        return false;
    const char *rest = text + POSITION_ID_LENGTH;
    rest += strspn(rest, "=");
    if (*rest == ':') { /* the cube and the score, which do not matter here */
        if (!is_match_id(++rest))
            return FAIL_INPUT(
                error, "\"%.20s\" after the colon is not a Match ID, such as cAkAAAAAAAAA", rest);
        rest += MATCH_ID_LENGTH;
    }
    rest += strspn(rest, " \t");
    if (!*rest)
        return true;
    Roll roll = 0;
    if (!backgammon_parse_roll(game, state, rest, &roll, error))
        return false;
    if (state->turn.phase == PHASE_ROLL)
        game->roll(game, state, roll);
    return true;
}
