#include "games/chess/rules/notation.h"

#include "engine/game/span.h"
#include "games/chess/rules/attacks.h"

#include <ctype.h>
#include <stdio.h>

static const char piece_letters[2][KING + 2] = {"PNBRQK", "pnbrqk"};
static const char *const right_letters[] = {"ABCDEFGHQK", "abcdefghqk"};

static char letter_on(const Chess *position, unsigned square) {
    const Piece piece = chess_piece_on(position, square);
    return piece_letters[position->sides[BLACK] >> square & 1][piece];
}

/* The files of the rooks on the back rank of `side`, to the east or the west of its king. */
static uint64_t rooks_on_wing(const Chess *position, unsigned side, bool east) {
    const uint64_t rooks = position->sides[side] & position->straights & ~position->diagonals;
    const uint64_t west_files = chess_bit(chess_king_square(position, side) % 8) - 1;
    return rooks >> chess_home(side, FILE_A) & (east ? 0xFF ^ west_files : west_files);
}

static unsigned outermost(uint64_t files, bool east) {
    return east ? bits_highest(files) : bits_lowest(files);
}

static char *write_castling(const Chess *position, FenStyle style, char *at) {
    if (!(position->castling[WHITE] | position->castling[BLACK]))
        *at++ = '-';
    for (unsigned side = WHITE; side <= BLACK; side++)
        for (unsigned file = 8; file-- > 0;) {
            if (!(position->castling[side] >> file & 1))
                continue;
            const bool east = file > chess_king_square(position, side) % 8;
            const bool by_wing = (style == FEN_X || !position->is_960) &&
                                 file == outermost(rooks_on_wing(position, side, east), east);
            *at++ = right_letters[side][by_wing ? 8U + east : file];
        }
    return at;
}

void fen_format(const Chess *position, FenStyle style, char text[FEN_SIZE]) {
    char *at = text;
    for (unsigned rank = 8; rank-- > 0;) {
        for (unsigned file = FILE_A; file <= FILE_H; file++) {
            const char letter = letter_on(position, 8 * rank + file);
            if (!letter && file > FILE_A && isdigit((unsigned char)at[-1]))
                at[-1]++;
            else
                *at++ = (char)(letter ? letter : '1');
        }
        *at++ = rank > 0 ? '/' : ' ';
    }
    *at++ = "wb"[position->turn.side];
    *at++ = ' ';
    at = write_castling(position, style, at);
    const char square[] = {(char)('a' + position->en_passant % 8),
                           (char)('1' + position->en_passant / 8), '\0'};
    snprintf(at, (size_t)(text + FEN_SIZE - at), " %s %d %d", position->en_passant ? square : "-",
             position->quiet, position->move_number);
}

/* The next word, which is empty at a semicolon and at the end. */
static Span take_field(Span *rest) {
    span_skip_blanks(rest);
    const char *start = rest->at;
    while (rest->at < rest->end && (unsigned char)*rest->at > ' ' && *rest->at != ';')
        rest->at++;
    return (Span){start, rest->at};
}

static bool read_rank(Span *board, unsigned rank, Chess *position, Error *error) {
    size_t file = 0;
    for (; board->at < board->end && *board->at != '/'; board->at++) {
        const char letter = *board->at;
        const unsigned side = islower((unsigned char)letter) ? BLACK : WHITE;
        const char *found = strchr(piece_letters[side], letter);
        if (letter >= '1' && letter <= '8')
            file += (size_t)(letter - '0');
        else if (!found)
            return FAIL_INPUT(error,
                              "rank %u may hold only the pieces PNBRQK and pnbrqk and the "
                              "digits 1 to 8, not \"%.*s\"",
                              rank + 1, SPAN_SHOWN(*board));
        else if (file++ < 8)
            chess_place(position, side, (Piece)(found - piece_letters[side]),
                        8 * rank + (unsigned)file - 1);
    }
    return file == 8 || FAIL_INPUT(error, "rank %u has %zu squares, not 8", rank + 1, file);
}

static bool read_board(Span board, Chess *position, Error *error) {
    if (str_count(board.at, span_length(board), '/') != 7)
        return FAIL_INPUT(error, "a FEN starts with 8 ranks that have / between them, as "
                                 "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1");
    for (unsigned rank = 8; rank-- > 0; span_skip(&board, "/"))
        if (!read_rank(&board, rank, position, error))
            return false;
    for (unsigned side = WHITE; side <= BLACK; side++) {
        const unsigned kings = bits_count(position->sides[side] & chess_kings(position));
        if (kings != 1)
            return FAIL_INPUT(error, "%s has %u kings, not one", chess_side_name(side), kings);
        if (bits_count(position->sides[side]) > CHESS_PIECES_MAX)
            return FAIL_INPUT(error, "%s has more than %d pieces", chess_side_name(side),
                              CHESS_PIECES_MAX);
    }
    return !(position->pawns & CHESS_BACK_RANKS) ||
           FAIL_INPUT(error, "a pawn cannot stand on rank 1 or 8");
}

static bool read_mover(Span field, Chess *position, Error *error) {
    if (!span_is(field, "w") && !span_is(field, "b"))
        return FAIL_INPUT(error, "the side to move, w or b, must follow the board, not \"%.*s\"",
                          SPAN_SHOWN(field));
    const unsigned side = position->turn.side = span_is(field, "b");
    return !attack_hits(position, side, chess_king_square(position, !side),
                        chess_occupied(position)) ||
           FAIL_INPUT(error, "%s is in check, but %s is to move", chess_side_name(!side),
                      chess_side_name(side));
}

static bool read_right(char letter, Chess *position, Error *error) {
    const unsigned side = islower((unsigned char)letter) ? BLACK : WHITE;
    const unsigned king = chess_king_square(position, side);
    const int name = tolower((unsigned char)letter);
    const bool by_wing = name == 'k' || name == 'q';
    const bool east = by_wing ? name == 'k' : name > 'a' + (int)(king % 8);
    const uint64_t wing = rooks_on_wing(position, side, east);
    const uint64_t rooks = by_wing ? wing : wing & chess_bit((unsigned)(name - 'a'));
    if (king / 8 != 7 * side || !rooks)
        return FAIL_INPUT(error, "the castling right %c needs %s's king and that rook on rank %u",
                          letter, chess_side_name(side), 7 * side + 1);
    const unsigned file = outermost(rooks, east);
    if (position->castling[side] & wing)
        return FAIL_INPUT(error, "%s has two castling rights on one wing", chess_side_name(side));
    if (!position->is_960 && (king % 8 != FILE_E || file != (east ? FILE_H : FILE_A)))
        return FAIL_INPUT(error,
                          "the castling right %c needs the king on file e and the rook in "
                          "its corner; for Chess960 the game is chess:variant=960",
                          letter);
    position->castling[side] |= (uint8_t)chess_bit(file);
    return true;
}

static bool read_castling(Span field, Chess *position, Error *error) {
    if (span_is(field, "-"))
        return true;
    const char *at = field.at;
    for (; at < field.end && strchr("KQABCDEFGHkqabcdefgh", *at); at++)
        if (!read_right(*at, position, error))
            return false;
    return (at == field.end && at > field.at) ||
           FAIL_INPUT(error,
                      "the castling rights, such as KQkq, HAha or -, must follow the side "
                      "to move, not \"%.*s\"",
                      SPAN_SHOWN(field));
}

static bool read_en_passant(Span field, Chess *position, Error *error) {
    if (span_is(field, "-"))
        return true;
    const unsigned side = position->turn.side;
    const unsigned rank = side == WHITE ? 5 : 2;
    const int file = span_length(field) == 2 ? tolower((unsigned char)*field.at) - 'a' : -1;
    if (file < FILE_A || file > FILE_H || field.at[1] != '1' + (int)rank)
        return FAIL_INPUT(error,
                          "an en passant square on rank %u, or -, must follow the castling "
                          "rights, not \"%.*s\"",
                          rank + 1, SPAN_SHOWN(field));
    position->en_passant = (8 * rank + (unsigned)file) & 63;
    const uint64_t passed = chess_bit(position->en_passant);
    return (attack_ahead(!side, passed) & position->pawns & position->sides[!side] &&
            !((passed | attack_ahead(side, passed)) & chess_occupied(position))) ||
           FAIL_INPUT(error, "no pawn can just have passed the en passant square %.2s", field.at);
}

/* The halfmove clock, or else the move number, for which many programs write 0. */
static bool read_counter(Span field, bool is_clock, Chess *position, Error *error) {
    const unsigned most = is_clock ? UINT8_MAX : UINT16_MAX;
    const char *at = field.at;
    unsigned number = 0;
    for (; at < field.end && isdigit((unsigned char)*at) && number <= most; at++)
        number = 10 * number + (unsigned)(*at - '0');
    if (is_clock)
        position->quiet = (uint8_t)number;
    else
        position->move_number = (uint16_t)(number ? number : 1);
    return (at == field.end && at > field.at && number <= most) ||
           FAIL_INPUT(error, "the %s must be from 0 to %u, not \"%.*s\"",
                      is_clock ? "halfmove clock" : "move number", most, SPAN_SHOWN(field));
}

/* The four fields, and whichever counters follow them. */
static bool read_fields(Span *rest, bool is_960, Chess *position, Error *error) {
    *position = (Chess){.is_960 = is_960, .move_number = 1};
    bool ok = read_board(take_field(rest), position, error) &&
              read_mover(take_field(rest), position, error) &&
              read_castling(take_field(rest), position, error) &&
              read_en_passant(take_field(rest), position, error);
    for (int counter = 0; ok && counter < 2; counter++) {
        span_skip_blanks(rest);
        if (rest->at < rest->end && (isdigit((unsigned char)*rest->at) || *rest->at == '-'))
            ok = read_counter(take_field(rest), counter == 0, position, error);
    }
    return ok;
}

bool fen_parse(const char *text, bool is_960, Chess *position, Error *error) {
    Span rest = {text, text + strlen(text)};
    if (!read_fields(&rest, is_960, position, error))
        return false;
    span_skip_blanks(&rest);
    if (rest.at < rest.end)
        return FAIL_INPUT(error, "\"%.*s\" is left over; a FEN ends with the move number",
                          SPAN_SHOWN(rest));
    chess_settle(position);
    return true;
}

static bool read_operation(Span *rest, Chess *position, Error *error) {
    const Span whole = *rest;
    const Span opcode = take_field(rest);
    if (span_is(opcode, "moves"))
        return FAIL_INPUT(error, "moves cannot follow a position in EPD; put them in a PGN book");
    bool is_name = opcode.at < opcode.end && isalpha((unsigned char)*opcode.at);
    for (const char *at = opcode.at; at < opcode.end; at++)
        is_name &= isalnum((unsigned char)*at) || *at == '_';
    if (!is_name)
        return FAIL_INPUT(error,
                          "\"%.*s\" is left over; only operations, such as id \"name\";, "
                          "may follow the position",
                          SPAN_SHOWN(whole));
    if ((span_is(opcode, "hmvc") || span_is(opcode, "fmvn")) &&
        !read_counter(take_field(rest), span_is(opcode, "hmvc"), position, error))
        return false;
    /* The operands end at a semicolon that is not in quotes. */
    for (bool quoted = false; rest->at < rest->end && (quoted || *rest->at != ';'); rest->at++)
        quoted ^= *rest->at == '"';
    return true;
}

bool fen_parse_epd(const char *line, size_t length, bool is_960, Chess *position, Error *error) {
    /* Or all the lines of a file from an old Mac would pass for the operands of the first. */
    const char *carriage = memchr(line, '\r', length);
    Span after = {carriage ? carriage : line + length, line + length};
    span_skip_blanks(&after);
    if (after.at < after.end)
        return FAIL_INPUT(
            error,
            "there is a CR inside the line; save the book as text whose lines end in LF or CRLF");
    Span rest = {line, line + length};
    if (!read_fields(&rest, is_960, position, error))
        return false;
    for (span_skip_blanks(&rest); rest.at < rest.end && *rest.at != '#'; span_skip_blanks(&rest))
        if (!span_skip(&rest, ";") && !read_operation(&rest, position, error))
            return false;
    chess_settle(position);
    return true;
}

void chess_game_draw(const Game *game, const State *state, Text *picture) {
    const Chess *position = chess(state);
    static const char edge[] = "  +-----------------+\n";
    text_add(picture, edge);
    for (unsigned rank = 8; rank-- > 0;) {
        text_format(picture, "%u |", rank + 1);
        for (unsigned file = FILE_A; file <= FILE_H; file++) {
            const char letter = letter_on(position, 8 * rank + file);
            text_format(picture, " %c", letter ? letter : '.');
        }
        text_add(picture, " |\n");
    }
    text_format(picture, "%s    a b c d e f g h\n", edge);
    if (chess_in_check(position))
        text_format(picture, "%s is in check.\n", chess_side_name(position->turn.side));
}
