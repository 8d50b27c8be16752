/* Checkers' positions, moves and board as text. */
#include "base/bits.h"
#include "games/checkers/checkers.h"
#include "games/common/scan.h"

#include <stdio.h>
#include <stdlib.h>

static const char colours[] = "BW";

void checkers_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    const Checkers *position = checkers(state);
    size_t length = 0;
    text[length++] = colours[state->turn.side];
    for (int side = 1; side >= 0; side--) {
        length += (size_t)snprintf(text + length, STATE_TEXT_SIZE - length, ":%c", colours[side]);
        for (uint64_t rest = position->pieces[side]; rest; rest &= rest - 1)
            length += (size_t)snprintf(text + length, STATE_TEXT_SIZE - length, "%s%u%s",
                                       position->kings & rest & -rest ? "K" : "",
                                       checkers_square_of(bits_lowest(rest)),
                                       rest & (rest - 1) ? "," : "");
    }
    if (position->quiet)
        snprintf(text + length, STATE_TEXT_SIZE - length, ":H%d", position->quiet);
}

static bool scan_colour(const char **at, uint8_t *side) {
    *side = scan_word(at, "W");
    return *side || scan_word(at, "B");
}

static bool place(Checkers *position, unsigned side, unsigned square, bool king, Error *error) {
    const uint64_t piece = UINT64_C(1) << checkers_bit_of(square);
    if ((position->pieces[0] | position->pieces[1]) & piece)
        return FAIL_INPUT(error, "square %u is given twice", square);
    if (!king && piece & checkers_crown_row(side))
        return FAIL_INPUT(error, "a man on %u would have been crowned; write K%u", square, square);
    position->pieces[side] |= piece;
    position->kings |= king ? piece : 0;
    return bits_count(position->pieces[side]) <= PIECES_MAX ||
           FAIL_INPUT(error, "%s has more than %d pieces", side ? "White" : "Black", PIECES_MAX);
}

/* Reads a list such as "1-4,K10,12", which may be empty. */
static bool scan_pieces(const char **at, Checkers *position, unsigned side, Error *error) {
    for (const char *ahead = *at; scan_any(&ahead, "K0123456789"); ahead = *at) {
        const bool king = scan_word(at, "K");
        unsigned first = 0;
        const bool ok = scan_number(at, 1, SQUARES, &first);
        unsigned last = first;
        if (!ok || (scan_word(at, "-") && !scan_number(at, first, SQUARES, &last)))
            return FAIL_INPUT(error, "the squares are 1 to 32");
        for (unsigned square = first; square <= last; square++)
            if (!place(position, side, square, king, error))
                return false;
        scan_word(at, ",");
    }
    return true;
}

bool checkers_parse_state(const Game *game, const char *text, State *state, Error *error) {
    Checkers *position = (Checkers *)state;
    position->pieces[0] = position->pieces[1] = 0;
    const bool tagged = scan_word(&text, "[FEN") && scan_word(&text, "\"");
    bool ok = scan_colour(&text, &position->turn.side);
    unsigned given = 0;
    for (int list = 0; ok && list < 2; list++) {
        uint8_t side = 0;
        ok = scan_word(&text, ":") && scan_colour(&text, &side);
        if (ok && !scan_pieces(&text, position, side, error))
            return false;
        given |= 1U << side;
    }
    unsigned quiet = 0;
    if (ok && scan_word(&text, ":") &&
        !(scan_word(&text, "H") && scan_number(&text, 0, QUIET_LIMIT, &quiet)))
        return FAIL_INPUT(error, "only the quiet moves, :H0 to :H80, may follow the pieces");
    scan_word(&text, ".");
    if (!ok || given != 3 || (tagged && !scan_word(&text, "\"]")) || !scan_end(text))
        return FAIL_INPUT(error, "write the side to move and each colour's squares, with K for a "
                                 "king, as B:W21-32:B1-11,K15");
    position->quiet = (uint8_t)quiet;
    checkers_settle(position);
    return true;
}

static bool is_jump(Move path) {
    return abs((int)checkers_path_head(path) - (int)checkers_path_head(path >> PATH_BITS)) > 5;
}

void checkers_format_move(const Game *game, const State *state, Move move,
                          char text[MOVE_TEXT_SIZE]) {
    size_t length = 0;
    do {
        length += (size_t)snprintf(text + length, MOVE_TEXT_SIZE - length, "%u",
                                   checkers_square_of(checkers_path_head(move)));
        if (move >> PATH_BITS)
            text[length++] = is_jump(move) ? 'x' : '-';
        move >>= PATH_BITS;
    } while (move);
}

static Move ends_of(Move path) {
    return checkers_path_head(path) | path >> bits_highest(path) / PATH_BITS * PATH_BITS
                                                  << PATH_BITS;
}

/* Game records often give only the ends of a multiple jump: 9x27 for 9x18x27. */
static bool fill_in_path(const State *state, const char *text, Move *move, Error *error) {
    Move moves[CHECKERS_MOVES_MAX];
    const size_t count = checkers_generate(&checkers_game, state, moves);
    const Move ends = *move;
    unsigned matches = 0;
    for (size_t i = 0; i < count; i++)
        if (ends_of(moves[i]) == ends) {
            *move = moves[i];
            matches++;
        }
    return matches < 2 || FAIL_INPUT(error, "\"%.60s\" can be played in %u ways; give every square",
                                     text, matches);
}

bool checkers_parse_move(const Game *game, const State *state, const char *text, Move *move,
                         Error *error) {
    const char *at = text;
    unsigned length = 0;
    unsigned square = 0;
    *move = 0;
    while (length < PATH_MAX_SQUARES) {
        const char *next = at;
        if (length > 0)
            scan_any(&next, "-x:");
        if (!scan_number(&next, 1, SQUARES, &square))
            break;
        *move |= (Move)checkers_bit_of(square) << PATH_BITS * length++;
        at = next;
    }
    if (length < 2 || !scan_end(at))
        return FAIL_INPUT(error,
                          "\"%.60s\" is not a move; write squares from 1 to 32, as 11-15 or "
                          "9x18x27",
                          text);
    return length > 2 || !checkers_check(game, state, *move) ||
           fill_in_path(state, text, move, error);
}

static char symbol_on(const Checkers *position, unsigned square) {
    const unsigned bit = checkers_bit_of(square);
    for (int side = 0; side < 2; side++)
        if (position->pieces[side] >> bit & 1)
            return (position->kings >> bit & 1 ? colours : "bw")[side];
    return '.';
}

/* The board, and its square numbers beside it. */
void checkers_draw(const Game *game, const State *state, Text *picture) {
    for (unsigned row = 0; row < 8; row++) {
        const int indent = row % 2 ? 0 : 2;
        text_format(picture, "| %*s", indent, "");
        for (unsigned square = 4 * row + 1; square <= 4 * row + 4; square++)
            text_format(picture, "%c%s", symbol_on(checkers(state), square),
                        square % 4 ? "   " : "");
        text_format(picture, "%*s |  %*s", 2 - indent, "", indent, "");
        for (unsigned square = 4 * row + 1; square <= 4 * row + 4; square++)
            text_format(picture, "%4u", square);
        text_add_char(picture, '\n');
    }
}
