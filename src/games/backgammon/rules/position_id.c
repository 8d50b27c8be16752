/* A backgammon position as text: GNU Backgammon's Position ID, then the dice if they are rolled.
 *
 * The ID lists the side not on roll, then the side on roll. For each, points 1..24 and the bar
 * give a 1 bit for every checker and then a 0 bit. The 80 bits, lowest first, are in Base64. It
 * does not say which colour is on roll; reading one makes that black. A Match ID is 72 bits
 * in the same code. */
#include "games/backgammon/rules/identifiers.h"

#include <stdio.h>
#include <strings.h>

enum { ID_BITS = 80, KEY_SIZE = 12 };

static const uint8_t field_widths[FIELDS] = {4, 2, 1, 1, 3, 1, 1, 2, 3, 3, 15, 15, 15, 1, 5};

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode(const uint8_t key[KEY_SIZE], unsigned length, char *id) {
    for (unsigned i = 0; i < length; i++) {
        const unsigned two_bytes = (unsigned)key[i * 6 / 8] << 8 | key[i * 6 / 8 + 1];
        id[i] = base64[two_bytes >> (10 - i * 6 % 8) & 63];
    }
    id[length] = '\0';
}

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
    encode(key, POSITION_ID_LENGTH, id);
}

void match_id_write(const MatchId *match, char id[MATCH_ID_LENGTH + 1]) {
    uint8_t key[KEY_SIZE] = {0};
    for (unsigned field = 0, at = 0; field < FIELDS; field++)
        for (unsigned bit = 0; bit < field_widths[field]; bit++, at++)
            key[at / 8] |= (uint8_t)((match->of[field] >> bit & 1) << at % 8);
    encode(key, MATCH_ID_LENGTH, id);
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

/* Fails on fields with values that mean nothing. */
static bool read_match_id(const char *id, MatchId *match) {
    if (strspn(id, base64) != MATCH_ID_LENGTH)
        return false;
    uint8_t key[KEY_SIZE];
    decode(id, MATCH_ID_LENGTH, key);
    unsigned *of = match->of;
    for (unsigned field = 0, at = 0; field < FIELDS; field++)
        for (unsigned bit = 0; bit < field_widths[field]; bit++, at++)
            of[field] |= (unsigned)key_bit(key, at) << bit;
    match->given = true;
    return of[FIELD_OWNER] != 2 && of[FIELD_STAGE] <= GAME_DROPPED && of[FIELD_DIE] <= 6 &&
           of[FIELD_OTHER_DIE] <= 6 && !of[FIELD_DIE] == !of[FIELD_OTHER_DIE] && !of[FIELD_UNUSED];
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
    return true;
}

static bool read_gnu_ids(const char **text, Backgammon *position, MatchId *match, Error *error) {
    if (strspn(*text, base64) != POSITION_ID_LENGTH)
        return FAIL_INPUT(error, "a Position ID has 14 characters, such as 4HPwATDgc/ABMA");
    if (!read_id(*text, position, error))
        return false;
    *text += POSITION_ID_LENGTH;
    *text += strspn(*text, "=");
    if (**text != ':')
        return true;
    if (!read_match_id(++*text, match))
        return FAIL_INPUT(
            error, "\"%.20s\" after the colon is not a Match ID, such as cAkAAAAAAAAA", *text);
    *text += MATCH_ID_LENGTH;
    return true;
}

bool identifier_read(const char **text, Backgammon *position, MatchId *match, Error *error) {
    *match = (MatchId){0};
    const bool is_xgid = strncasecmp(*text, "XGID=", 5) == 0 || strcspn(*text, ": ") == BAR + 1;
    if (!(is_xgid ? xgid_read : read_gnu_ids)(text, position, match, error))
        return false;
    *text += strspn(*text, " \t");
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
    MatchId ignored; /* the cube and the score do not matter here */
    const char *rest = text;
    if (!identifier_read(&rest, (Backgammon *)state, &ignored, error))
        return false;
    if (!*rest)
        return true;
    Roll roll = 0;
    if (!backgammon_parse_roll(game, state, rest, &roll, error))
        return false;
    if (state->turn.phase == PHASE_ROLL)
        game->roll(game, state, roll);
    return true;
}
