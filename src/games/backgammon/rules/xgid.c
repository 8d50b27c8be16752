/* An XGID has ten fields:
 *
 *     XGID=-b----E-C---eE---c-e----B-:0:0:1:00:6:3:1:7:10
 *          board : cube : owner : mover : dice : two scores : rule : length : limit
 *
 * The board is the top side's bar, the bottom side's points 1..24 and its bar; A is one checker of
 * the bottom side, and a one of the top. The bottom side is 1 and the top -1. The cube and its
 * limit are powers of 2. The rule is 1 in a Crawford game, and for money is odd under Jacoby. */
#include "games/backgammon/rules/identifiers.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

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
