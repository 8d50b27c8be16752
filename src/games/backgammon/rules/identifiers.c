/* A backgammon position as text: GNU Backgammon's Position ID, then the dice if they are rolled.
 *
 * The ID lists the side not on roll, then the side on roll. For each, points 1..24 and the bar
 * give a 1 bit for every checker and then a 0 bit. The 80 bits, lowest first, are in Base64. It
 * does not say which colour is on roll; reading one makes that black. A Match ID is 72 bits
 * in the same code. */
#include "games/backgammon/rules/identifiers.h"
#include <stdio.h>
#include <stdlib.h>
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

/* An XGID has ten fields:
 *
 *     XGID=-b----E-C---eE---c-e----B-:0:0:1:00:6:3:1:7:10
 *          board : cube : owner : mover : dice : two scores : rule : length : limit
 *
 * The board is the top side's bar, the bottom side's points 1..24 and its bar; A is one checker of
 * the bottom side, and a one of the top. The bottom side is 1 and the top -1. The cube and its
 * limit are powers of 2. The rule is 1 in a Crawford game, and for money is odd under Jacoby. */

enum { LEVEL, OWNER, MOVER, DICE, SCORE, RULE = SCORE + 2, LENGTH, LIMIT, NUMBERS };
enum { DOUBLED = -1 }; /* for DICE */

static bool read_board(const char *board, bool top_moves, Backgammon *position, Error *error) {
    memset(position->checkers, 0, sizeof position->checkers);
    position->checkers[0][OFF] = position->checkers[1][OFF] = CHECKERS;
    for (int place = 0; place <= BAR; place++) {
        const bool top = board[place] >= 'a';
        const int count = board[place] == '-' ? 0 : board[place] - (top ? 'a' : 'A') + 1;
        const int point = top ? BAR - place : place;
        uint8_t *checkers = position->checkers[top != top_moves];
        if (count > 0 && point == OFF)
            return FAIL_INPUT(error, "it has checkers on the other side's bar");
        if (count > checkers[OFF])
            return FAIL_INPUT(error, "a side has more than 15 checkers");
        checkers[OFF] -= (uint8_t)count;
        checkers[point] += (uint8_t)count;
    }
    return true;
}

static bool read_numbers(const char **text, long numbers[NUMBERS]) {
    static const long least[NUMBERS] = {[OWNER] = -1, [MOVER] = -1};
    static const long most[NUMBERS] = {15, 1, 1, 66, INT16_MAX, INT16_MAX, 3, INT16_MAX, 15};
    for (int i = 0; i < NUMBERS; i++) {
        if (**text != ':')
            return false;
        const char *field = ++*text;
        if (i == DICE && (*field == 'D' || *field == 'd')) {
            numbers[i] = DOUBLED;
            ++*text;
            continue;
        }
        char *end = NULL;
        numbers[i] = strtol(field, &end, 10);
        *text = end;
        if (end == field || numbers[i] < least[i] || numbers[i] > most[i])
            return false;
    }
    const long dice = numbers[DICE];
    return numbers[MOVER] != 0 && (dice <= 0 || (dice > 10 && dice % 10 >= 1 && dice % 10 <= 6));
}

bool xgid_read(const char **text, Backgammon *position, MatchId *match, Error *error) {
    const char *board = *text + (strncasecmp(*text, "XGID=", 5) == 0 ? 5 : 0);
    const size_t places = strspn(board, "-ABCDEFGHIJKLMNOabcdefghijklmno");
    long numbers[NUMBERS];
    *text = board + places;
    if (places != BAR + 1 || !read_numbers(text, numbers))
        return FAIL_INPUT(error, "an XGID is a board of 26 letters and nine more fields, as in "
                                 "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10");
    const bool top_moves = numbers[MOVER] < 0;
    const bool doubled = numbers[DICE] == DOUBLED;
    const bool in_match = numbers[LENGTH] > 0;
    *match =
        (MatchId){true,
                  {[FIELD_LEVEL] = (unsigned)numbers[LEVEL],
                   [FIELD_OWNER] = numbers[OWNER] ? numbers[OWNER] == numbers[MOVER] : FIELD_CENTRE,
                   [FIELD_ROLLER] = 1,
                   [FIELD_CRAWFORD] = in_match && numbers[RULE] % 2,
                   [FIELD_STAGE] = GAME_PLAYING,
                   [FIELD_DECIDER] = !doubled,
                   [FIELD_OFFERED] = doubled,
                   [FIELD_DIE] = doubled ? 0 : (unsigned)numbers[DICE] / 10,
                   [FIELD_OTHER_DIE] = doubled ? 0 : (unsigned)numbers[DICE] % 10,
                   [FIELD_LENGTH] = (unsigned)numbers[LENGTH],
                   [FIELD_SCORE] = (unsigned)numbers[SCORE + !top_moves],
                   [FIELD_SCORE + 1] = (unsigned)numbers[SCORE + top_moves],
                   [FIELD_NO_JACOBY] = in_match || numbers[RULE] % 2 == 0}};
    return read_board(board, top_moves, position, error);
}

void xgid_write(const Cubeful *position, char text[XGID_SIZE]) {
    const Stakes *stakes = &position->stakes;
    char board[BAR + 2] = "";
    for (int place = 0; place <= BAR; place++) {
        const int bottom = place > OFF ? position->board.checkers[0][place] : 0;
        const int top = place < BAR ? position->board.checkers[1][BAR - place] : 0;
        board[place] = (char)(bottom ? 'A' - 1 + bottom : top ? 'a' - 1 + top : '-');
    }
    const char dice[] = {(char)('0' + position->board.dice.high),
                         (char)('0' + position->board.dice.low), '\0'};
    snprintf(text, XGID_SIZE, "XGID=%s:%d:%d:%d:%s:%d:%d:%d:%d:%d", board, stakes->level,
             stakes->owner == CUBE_CENTRE ? 0 : 1 - 2 * stakes->owner,
             cube_roller(position) ? -1 : 1, position->offered ? "D" : dice, stakes->score[0],
             stakes->score[1], stakes->crawford || stakes->jacoby, stakes->length,
             stakes->length ? CUBE_LEVEL_MAX : stakes->limit);
}
