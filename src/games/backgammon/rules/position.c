/* Backgammon positions as text, by the identifiers that programs pass round: GNU Backgammon's
 * Position ID with its Match ID, and eXtreme Gammon's XGID. */
#include "games/backgammon/rules/cube.h"

#include <stdio.h>
#include <strings.h>

enum { MATCH_ID_LENGTH = 12 };

/* The fields of a Match ID, in its order. Its player 1 is side 0, as is an XGID's bottom side. */
typedef enum {
    FIELD_LEVEL,
    FIELD_OWNER, /* a player, or FIELD_CENTRE */
    FIELD_ROLLER,
    FIELD_CRAWFORD,
    FIELD_STAGE,
    FIELD_DECIDER,
    FIELD_OFFERED,
    FIELD_RESIGNATION,
    FIELD_DIE,
    FIELD_OTHER_DIE,
    FIELD_LENGTH,
    FIELD_SCORE, /* of player 0, and then of player 1 */
    FIELD_NO_JACOBY = FIELD_SCORE + 2,
    FIELD_UNUSED,
    FIELDS
} MatchField;

enum { FIELD_CENTRE = 3 };
enum { GAME_UNSTARTED, GAME_PLAYING, GAME_OVER, GAME_RESIGNED, GAME_DROPPED }; /* FIELD_STAGE */

typedef struct {
    bool given;
    unsigned of[FIELDS];
} MatchId;

/* Without the cube a position is its Position ID, then the dice if they are rolled.
 *
 * The ID lists the side not on roll, then the side on roll. For each, points 1..24 and the bar
 * give a 1 bit for every checker and then a 0 bit. The 80 bits, lowest first, are in Base64. It
 * does not say which colour is on roll; reading one makes that black. A Match ID is 72 bits
 * in the same code. */

enum { ID_BITS = 80 };

static const uint8_t field_widths[FIELDS] = {4, 2, 1, 1, 3, 1, 1, 2, 3, 3, 15, 15, 15, 1, 5};

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

__extension__ typedef unsigned __int128 IdBits;

/* A byte's lowest bit is the last of it to be coded. Returns the end. */
static char *write_base64(IdBits bits, size_t length, char *text) {
    bits =
        (IdBits)__builtin_bswap64((uint64_t)bits) << 64 | __builtin_bswap64((uint64_t)(bits >> 64));
    for (; length > 0; length--, bits <<= 6)
        *text++ = base64[bits >> 122];
    *text = '\0';
    return text;
}

static unsigned bit_at(const char *id, unsigned at) {
    return (unsigned)(strchr(base64, id[(at ^ 7) / 6]) - base64) >> (5 - (at ^ 7) % 6) & 1;
}

/* Writes the Position ID, and unless `fields` is NULL the Match ID. Returns the end. */
static char *write_ids(const Backgammon *position, unsigned on_roll, const unsigned *fields,
                       char *text) {
    uint64_t sides[2] = {0};
    for (int point = BAR; point > OFF; point--)
        for (int side = 0; side < 2; side++)
            sides[side] = ((2 * sides[side] + 1) << position->checkers[side][point]) - 1;
    const int first_bits = BAR + CHECKERS - position->checkers[!on_roll][OFF];
    text = write_base64((IdBits)sides[on_roll] << first_bits | sides[!on_roll], POSITION_ID_LENGTH,
                        text);
    IdBits match = 0;
    for (unsigned field = FIELDS; fields && field-- > 0;)
        match = match << field_widths[field] | (fields[field] & ((1U << field_widths[field]) - 1));
    return fields ? write_base64(match, MATCH_ID_LENGTH, stpcpy(text, ":")) : text;
}

/* Fails on fields with values that mean nothing. */
static bool read_match_id(const char *id, MatchId *match) {
    if (strspn(id, base64) != MATCH_ID_LENGTH)
        return false;
    unsigned *of = match->of;
    for (unsigned field = 0, at = 0; field < FIELDS; field++)
        for (unsigned bit = 0; bit < field_widths[field]; bit++)
            of[field] |= bit_at(id, at++) << bit;
    match->given = true;
    return of[FIELD_OWNER] != 2 && of[FIELD_STAGE] <= GAME_DROPPED && of[FIELD_DIE] <= 6 &&
           of[FIELD_OTHER_DIE] <= 6 && !of[FIELD_DIE] == !of[FIELD_OTHER_DIE] && !of[FIELD_UNUSED];
}

/* Takes checkers from those that are off, which at first are all. */
static bool place_checkers(uint8_t *checkers, int point, int count, Error *error) {
    if (count > checkers[OFF])
        return FAIL_INPUT(error, "a side has more than 15 checkers");
    checkers[OFF] -= (uint8_t)count;
    checkers[point] += (uint8_t)count;
    return true;
}

static bool read_gnu_ids(const char **text, Backgammon *position, MatchId *match, Error *error) {
    if (strspn(*text, base64) != POSITION_ID_LENGTH)
        return FAIL_INPUT(error, "a Position ID has 14 characters, such as 4HPwATDgc/ABMA");
    for (unsigned at = 0, place = 0; at < ID_BITS; at++) {
        if (!bit_at(*text, at))
            place++;
        else if (place >= 2 * BAR)
            return FAIL_INPUT(error, "it has checkers beyond the last point");
        else if (!place_checkers(position->checkers[place < BAR], 1 + (int)place % BAR, 1, error))
            return false;
    }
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

/* Its mover becomes player 1. */
static bool xgid_read(const char **text, Backgammon *position, MatchId *match, Error *error) {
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
    for (int place = 0; place <= BAR; place++) {
        const bool top = board[place] >= 'a';
        const int count = board[place] == '-' ? 0 : board[place] - (top ? 'a' : 'A') + 1;
        const int point = top ? BAR - place : place;
        if (count > 0 && point == OFF)
            return FAIL_INPUT(error, "it has checkers on the other side's bar");
        if (!place_checkers(position->checkers[top != top_moves], point, count, error))
            return false;
    }
    return true;
}

static void xgid_write(const Cubeful *position, Text *text) {
    const Stakes *stakes = &position->stakes;
    char board[BAR + 2] = "";
    for (int place = 0; place <= BAR; place++) {
        const int bottom = place > OFF ? position->board.checkers[0][place] : 0;
        const int top = place < BAR ? position->board.checkers[1][BAR - place] : 0;
        board[place] = (char)(bottom ? 'A' - 1 + bottom : top ? 'a' - 1 + top : '-');
    }
    const char dice[] = {(char)('0' + position->board.dice.high),
                         (char)('0' + position->board.dice.low), '\0'};
    text_format(text, "XGID=%s:%d:%d:%d:%s:%d:%d:%d:%d:%d\n", board, stakes->level,
                stakes->owner == CUBE_CENTRE ? 0 : 1 - 2 * stakes->owner,
                cube_roller(position) ? -1 : 1, position->offered ? "D" : dice, stakes->score[0],
                stakes->score[1], stakes->crawford || stakes->jacoby, stakes->length,
                stakes->length ? CUBE_LEVEL_MAX : stakes->limit);
}

/* Reads the identifier at `*text`, and steps past it. The checkers go into `position`, with side 0
 * to roll, and all else into `match`. */
static bool identifier_read(const char **text, Backgammon *position, MatchId *match, Error *error) {
    *match = (MatchId){0};
    memset(position->checkers, 0, sizeof position->checkers);
    position->checkers[0][OFF] = position->checkers[1][OFF] = CHECKERS;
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
    char *end = write_ids(position, position->turn.side, NULL, text);
    if (position->turn.phase == PHASE_MOVE)
        backgammon_format_roll(game, dice_as_roll(position->dice), stpcpy(end, " "));
}

/* The dice that may end a position. */
static bool read_dice(const Game *game, const char *text, State *state, Error *error) {
    Roll roll = 0;
    const bool ok = game->parse_roll(game, state, text, &roll, error);
    if (ok && state->turn.phase != PHASE_OVER)
        game->roll(game, state, roll);
    return ok;
}

bool backgammon_parse_state(const Game *game, const char *text, State *state, Error *error) {
    MatchId ignored; /* the cube and the score do not matter here */
    return identifier_read(&text, (Backgammon *)state, &ignored, error) &&
           (!*text || read_dice(game, text, state, error));
}

/* The cube as text. A position is POSITION-ID:MATCH-ID, which is followed by "roll" once its side
 * has chosen not to double: neither ID has a way to say that. */

static const char *const action_names[] = {NULL, "roll", "double", "take", "drop"};

void cube_format_move(const Game *game, const State *state, Move move, char text[MOVE_TEXT_SIZE]) {
    if (move >= CUBE_ROLL && move <= CUBE_DROP)
        str_fit(text, MOVE_TEXT_SIZE, action_names[move]);
    else
        backgammon_format_move(&backgammon_game, state, move, text);
}

bool cube_parse_move(const Game *game, const State *state, const char *text, Move *move,
                     Error *error) {
    const Cubeful *position = cubeful(state);
    char copy[MOVE_TEXT_SIZE];
    str_fit(copy, sizeof copy, text);
    const char *word = str_trim(copy);
    if (str_same_name(word, "no double"))
        word = "roll";
    else if (str_same_name(word, "redouble"))
        word = "double";
    else if (str_same_name(word, "pass") && position->offered)
        word = "drop";
    for (*move = CUBE_ROLL; *move <= CUBE_DROP; ++*move)
        if (str_same_name(word, action_names[*move]))
            return true;
    if (cube_is_in_question(position))
        return FAIL_INPUT(error, "\"%.60s\" is not a cube decision; write %s", text,
                          position->offered ? "take or drop" : "roll or double");
    return backgammon_parse_move(&backgammon_game, state, text, move, error);
}

bool cube_parse_roll(const Game *game, const State *state, const char *text, Roll *roll,
                     Error *error) {
    if (cubeful(state)->offered)
        return FAIL_INPUT(error, "the double must be answered before the dice are rolled");
    if (!backgammon_parse_roll(game, state, text, roll, error))
        return false;
    const Dice dice = dice_of_roll(*roll);
    if (cube_throws_for_start(cubeful(state)) && text[strspn(text, " ")] != '0' + dice.high)
        *roll = dice_as_roll((Dice){dice.low, dice.high});
    return true;
}

static unsigned stage_of(const Cubeful *position) {
    if (position->board.turn.phase == PHASE_OVER)
        return position->dropped ? GAME_DROPPED : GAME_OVER;
    return position->board.opening && !position->board.dice.high ? GAME_UNSTARTED : GAME_PLAYING;
}

void cube_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    const Cubeful *position = cubeful(state);
    const Stakes *stakes = &position->stakes;
    const unsigned fields[FIELDS] = {[FIELD_LEVEL] = stakes->level,
                                     [FIELD_OWNER] = stakes->owner == CUBE_CENTRE ? FIELD_CENTRE
                                                                                  : !stakes->owner,
                                     [FIELD_ROLLER] = !cube_roller(position),
                                     [FIELD_CRAWFORD] = stakes->crawford,
                                     [FIELD_STAGE] = stage_of(position),
                                     [FIELD_DECIDER] = !state->turn.side,
                                     [FIELD_OFFERED] = position->offered,
                                     [FIELD_DIE] = position->board.dice.high,
                                     [FIELD_OTHER_DIE] = position->board.dice.low,
                                     [FIELD_LENGTH] = stakes->length,
                                     [FIELD_SCORE] = stakes->score[1],
                                     [FIELD_SCORE + 1] = stakes->score[0],
                                     [FIELD_NO_JACOBY] = !stakes->jacoby};
    char *end = write_ids(&position->board, cube_roller(position), fields, text);
    if (state->turn.phase == PHASE_ROLL && !position->board.opening &&
        stakes_allow_double(stakes, state->turn.side))
        memcpy(end, " roll", sizeof " roll");
}

/* The game's options have the last word, so a position from another kind of game is refused. */
static bool check_kind(const unsigned *fields, const Stakes *stakes, Error *error) {
    const unsigned length = fields[FIELD_LENGTH];
    const bool jacoby = !fields[FIELD_NO_JACOBY];
    if (length > MATCH_LENGTH_MAX)
        return FAIL_INPUT(error, "it is from a match to %u, and the longest that arena plays is %d",
                          length, MATCH_LENGTH_MAX);
    if (length > 0 && length != stakes->length)
        return FAIL_INPUT(error, "it is from a match to %u; give the game backgammon:match=%u",
                          length, length);
    if (length == 0 &&
        (stakes->length > 0 || (jacoby != stakes->jacoby && fields[FIELD_OWNER] == FIELD_CENTRE)))
        return FAIL_INPUT(error,
                          "it is from money play %s the Jacoby rule; give the game "
                          "backgammon:cube=on%s",
                          jacoby ? "with" : "without", jacoby ? ",jacoby=on" : "");
    return fields[FIELD_LEVEL] <= stakes->limit ||
           FAIL_INPUT(error, "its cube shows %d, and the game's cube-limit is %d",
                      1 << fields[FIELD_LEVEL], 1 << stakes->limit);
}

static bool take_score(const unsigned *fields, Cubeful *position, Error *error) {
    Stakes *stakes = &position->stakes;
    const unsigned scores[] = {fields[FIELD_SCORE + 1], fields[FIELD_SCORE]};
    const unsigned lead = scores[0] > scores[1] ? scores[0] : scores[1];
    if (lead > UINT8_MAX || (lead >= stakes->length) != (position->board.turn.phase == PHASE_OVER))
        return FAIL_INPUT(error, "its %s is over, but not its %s",
                          lead < stakes->length ? "game" : "match",
                          lead < stakes->length ? "match" : "game");
    stakes->score[0] = (uint8_t)scores[0];
    stakes->score[1] = (uint8_t)scores[1];
    stakes->crawford = fields[FIELD_CRAWFORD];
    return !stakes->crawford || lead + 1 >= stakes->length ||
           FAIL_INPUT(error, "it is marked as the Crawford game, but nobody needs just one point");
}

static bool take_fields(const unsigned *fields, Cubeful *position, Error *error) {
    Backgammon *board = &position->board;
    Stakes *stakes = &position->stakes;
    if (!check_kind(fields, stakes, error))
        return false;
    const Backgammon read = *board;
    const unsigned side = board->turn.side = !fields[FIELD_ROLLER];
    memcpy(board->checkers[side], read.checkers[0], sizeof *board->checkers);
    memcpy(board->checkers[!side], read.checkers[1], sizeof *board->checkers);
    position->highest = stakes->level = (uint8_t)fields[FIELD_LEVEL];
    stakes->owner = fields[FIELD_OWNER] == FIELD_CENTRE ? CUBE_CENTRE : !fields[FIELD_OWNER];
    position->dropped = fields[FIELD_STAGE] == GAME_DROPPED;
    if (position->dropped)
        board->turn.phase = PHASE_OVER;
    if (fields[FIELD_STAGE] >= GAME_OVER && board->turn.phase != PHASE_OVER)
        return FAIL_INPUT(error, "its game is over, and it does not say who won");
    if (stakes->length > 0 && !take_score(fields, position, error))
        return false;
    if (board->turn.phase == PHASE_OVER)
        return true;
    if (fields[FIELD_OFFERED]) {
        position->offered = true;
        board->turn = (Turn){!side, PHASE_MOVE};
        return stakes_allow_double(stakes, side) ||
               FAIL_INPUT(error, "it has a double by a side that may not double");
    }
    const uint8_t dice[] = {(uint8_t)fields[FIELD_DIE], (uint8_t)fields[FIELD_OTHER_DIE]};
    board->dice = (Dice){dice[dice[0] < dice[1]], dice[dice[0] >= dice[1]]};
    board->turn.phase = dice[0] ? PHASE_MOVE : PHASE_ROLL;
    return true;
}

bool cube_parse_state(const Game *game, const char *text, State *state, Error *error) {
    Cubeful *position = (Cubeful *)state;
    MatchId match;
    if (!identifier_read(&text, &position->board, &match, error) ||
        (match.given && !take_fields(match.of, position, error)))
        return false;
    if (state->turn.phase == PHASE_OVER && !match.given && position->stakes.length > 0)
        return FAIL_INPUT(error, "its game is over, but not its match");
    if (!*text && state->turn.phase == PHASE_ROLL) {
        Backgammon start;
        backgammon_start(&start);
        position->board.opening =
            match.of[FIELD_STAGE] == GAME_UNSTARTED &&
            memcmp(start.checkers, position->board.checkers, sizeof start.checkers) == 0;
        if (!position->board.opening)
            cube_begin_turn(position);
    }
    return !*text || (state->turn.phase == PHASE_ROLL && str_same_name(text, "roll")) ||
           read_dice(game, text, state, error);
}

void cube_draw(const Game *game, const State *state, Text *picture) {
    const Cubeful *position = cubeful(state);
    const Stakes *stakes = &position->stakes;
    State shown;
    game_copy(game, &shown, state);
    if (cube_is_in_question(position))
        shown.turn.phase = PHASE_ROLL;
    backgammon_draw(&backgammon_game, &shown, picture);
    if (stakes->length > 0)
        text_format(picture, "Match to %d: X has %d, O has %d. ", stakes->length, stakes->score[0],
                    stakes->score[1]);
    if (stakes->crawford)
        text_add(picture, "Crawford game: no cube.");
    else if (stakes->owner == CUBE_CENTRE)
        text_format(picture, "The cube is in the centre, at %d%s.", 1 << stakes->level,
                    stakes->jacoby ? "; gammons count single" : "");
    else
        text_format(picture, "%c owns the cube, at %d.", "XO"[stakes->owner], 1 << stakes->level);
    if (position->offered)
        text_format(picture, " %c doubles to %d.", "XO"[cube_roller(position)], 2 << stakes->level);
    text_add_char(picture, '\n');
    xgid_write(position, picture);
}
