/* The cube as text. A position is POSITION-ID:MATCH-ID, which is followed by "roll" once its side
 * has chosen not to double: neither ID has a way to say that. */
#include "base/str.h"
#include "games/backgammon/rules/identifiers.h"

#include <stdio.h>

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
    const MatchId match = {
        .of = {[FIELD_LEVEL] = stakes->level,
               [FIELD_OWNER] = stakes->owner == CUBE_CENTRE ? FIELD_CENTRE : !stakes->owner,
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
               [FIELD_NO_JACOBY] = !stakes->jacoby}};
    char board[POSITION_ID_LENGTH + 1];
    char rest[MATCH_ID_LENGTH + 1];
    backgammon_position_id(&position->board, cube_roller(position), board);
    match_id_write(&match, rest);
    const bool declined = state->turn.phase == PHASE_ROLL && !position->board.opening &&
                          stakes_allow_double(stakes, state->turn.side);
    snprintf(text, STATE_TEXT_SIZE, "%s:%s%s", board, rest, declined ? " roll" : "");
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

static bool stands_at_start(const Backgammon *position) {
    Backgammon start;
    backgammon_start(&start);
    return memcmp(start.checkers, position->checkers, sizeof start.checkers) == 0;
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
        position->board.opening =
            match.of[FIELD_STAGE] == GAME_UNSTARTED && stands_at_start(&position->board);
        if (!position->board.opening)
            cube_begin_turn(position);
    }
    if (!*text || (state->turn.phase == PHASE_ROLL && str_same_name(text, "roll")))
        return true;
    Roll roll = 0;
    if (!cube_parse_roll(game, state, text, &roll, error))
        return false;
    if (state->turn.phase != PHASE_OVER)
        game->roll(game, state, roll);
    return true;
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
    char xgid[XGID_SIZE];
    xgid_write(position, xgid);
    text_format(picture, "\n%s\n", xgid);
}
