#include "games/chess/rules/notation.h"

#include <ctype.h>
#include <strings.h>

enum { ANY = -1, SAN_LETTERS_MAX = 7 };

static const char piece_letters[] = "PNBRQK";
static const char files[] = "abcdefgh";
static const char ranks[] = "12345678";
static const char promotion_letters[] = "?QNRB";

/* Where `letter` is in `letters`, whatever its case; or ANY. */
static int place_in(const char *letters, char letter) {
    const int folded =
        *letters == 'a' ? tolower((unsigned char)letter) : toupper((unsigned char)letter);
    const char *found = letter ? strchr(letters, folded) : NULL;
    return found ? (int)(found - letters) : ANY;
}

static Promotion promotion_named(char letter) {
    const int place = place_in(promotion_letters, letter);
    return place == ANY ? PROMOTION_NONE : (Promotion)place;
}

static bool is_castling(const Chess *position, Move move) {
    const uint64_t own = position->sides[position->turn.side];
    return own & chess_kings(position) & chess_bit(chess_move_from(move)) &&
           own & position->straights & ~position->diagonals & chess_bit(chess_move_to(move));
}

/* The square that UCI names as the end of a move. */
static unsigned shown_end(const Chess *position, Move move) {
    const unsigned side = position->turn.side;
    const unsigned to = chess_move_to(move);
    if (position->is_960 || chess_move_from(move) != chess_home(side, FILE_E) ||
        !is_castling(position, move))
        return to;
    return to == chess_home(side, FILE_H)   ? chess_home(side, FILE_G)
           : to == chess_home(side, FILE_A) ? chess_home(side, FILE_C)
                                            : to;
}

size_t notation_format_uci(const Chess *position, Move move, char text[NOTATION_SIZE]) {
    const uint64_t promotion = chess_move_promotion(move);
    const unsigned to = shown_end(position, move);
    char *at = text;
    *at++ = files[chess_move_from(move) % 8];
    *at++ = ranks[chess_move_from(move) / 8];
    *at++ = files[to % 8];
    *at++ = ranks[to / 8];
    if (promotion)
        *at++ = (char)tolower(promotion_letters[promotion <= PROMOTION_BISHOP ? promotion : 0]);
    *at = '\0';
    return (size_t)(at - text);
}

static int square_named(const char *text) {
    const int file = place_in(files, text[0]);
    const int rank = file == ANY ? ANY : place_in(ranks, text[1]);
    return rank == ANY ? ANY : 8 * rank + file;
}

bool notation_parse_uci(const Chess *position, const char *text, Move *move) {
    const int from = square_named(text);
    const int to = from == ANY ? ANY : square_named(text + 2);
    if (to == ANY)
        return false;
    const Promotion promotion = promotion_named(text[4]);
    if (text[promotion ? 5 : 4])
        return false;
    const unsigned corner = chess_home(position->turn.side, to > from ? FILE_H : FILE_A);
    const Move castling = chess_move((unsigned)from, corner, promotion);
    *move = shown_end(position, castling) == (unsigned)to
                ? castling
                : chess_move((unsigned)from, (unsigned)to, promotion);
    return true;
}

/* As much of the first square as tells the move from those of like pieces to the same square. */
static char *write_origin(const Chess *position, Move move, char *at) {
    const unsigned from = chess_move_from(move);
    const Piece piece = chess_piece_on(position, from);
    Move moves[CHESS_MOVES_MAX];
    uint64_t rivals = 0;
    for (size_t i = chess_generate(position, moves); i-- > 0;)
        if (moves[i] != move && chess_move_to(moves[i]) == chess_move_to(move) &&
            chess_piece_on(position, chess_move_from(moves[i])) == piece)
            rivals |= chess_bit(chess_move_from(moves[i]));
    const bool shares_file = rivals & CHESS_FILE_A << from % 8;
    const bool shares_rank = rivals >> (from & 56) & 0xFF;
    if (rivals && (!shares_file || shares_rank))
        *at++ = files[from % 8];
    if (shares_file)
        *at++ = ranks[from / 8];
    return at;
}

static char *write_plain_move(const Chess *position, Move move, char *at) {
    const unsigned from = chess_move_from(move);
    const unsigned to = chess_move_to(move);
    const Piece piece = chess_piece_on(position, from);
    const bool captures =
        piece == PAWN ? from % 8 != to % 8 : chess_piece_on(position, to) != NO_PIECE;
    if (piece != PAWN) {
        *at++ = piece_letters[piece];
        at = write_origin(position, move, at);
    } else if (captures) {
        *at++ = files[from % 8];
    }
    if (captures)
        *at++ = 'x';
    *at++ = files[to % 8];
    *at++ = ranks[to / 8];
    if (chess_move_promotion(move)) {
        *at++ = '=';
        *at++ = promotion_letters[chess_move_promotion(move)];
    }
    return at;
}

size_t notation_format_san(const Chess *position, Move move, char text[NOTATION_SIZE]) {
    char *at = is_castling(position, move)
                   ? stpcpy(text, chess_move_to(move) > chess_move_from(move) ? "O-O" : "O-O-O")
                   : write_plain_move(position, move, text);
    Chess after = *position;
    chess_apply(&after, move);
    if (chess_in_check(&after))
        *at++ = chess_ending(&after) == CHESS_CHECKMATE ? '#' : '+';
    *at = '\0';
    return (size_t)(at - text);
}

/* What a text says of a move. A number that it leaves open is ANY. */
typedef struct {
    enum { CASTLING_NONE, CASTLING_SHORT, CASTLING_LONG } castling;
    int piece, from_file, from_rank, to;
    Promotion promotion;
} Description;

/* Copies the letters and digits that say something, and returns how many; 0 if too many. */
static size_t strip_marks(const char *text, char letters[SAN_LETTERS_MAX + 1]) {
    size_t length = 0;
    for (; *text; text++) {
        if (strncasecmp(text, "e.p.", 4) == 0)
            text += 3;
        else if (strchr("xX:-=()/+#!? \t\r\n", *text))
            continue;
        else if (length == SAN_LETTERS_MAX)
            return 0;
        else
            letters[length++] = *text;
    }
    letters[length] = '\0';
    return length;
}

static bool describe(const char *text, Description *said) {
    *said = (Description){CASTLING_NONE, ANY, ANY, ANY, ANY, PROMOTION_NONE};
    char letters[SAN_LETTERS_MAX + 1] = "";
    size_t length = strip_marks(text, letters);
    if (length < 2)
        return false;
    if (length <= 3 && strspn(letters, "Oo0") == length) {
        said->castling = length == 2 ? CASTLING_SHORT : CASTLING_LONG;
        return true;
    }
    said->promotion = promotion_named(letters[length - 1]);
    length -= said->promotion != PROMOTION_NONE;
    if (length < 2 || (said->to = square_named(letters + length - 2)) == ANY)
        return false;
    letters[length - 2] = '\0';
    const char *at = letters;
    if (*at != 'b')
        at += (said->piece = place_in(piece_letters, *at)) != ANY;
    at += (said->from_file = place_in(files, *at)) != ANY;
    at += (said->from_rank = place_in(ranks, *at)) != ANY;
    if (said->piece == ANY && (said->from_file == ANY || said->from_rank == ANY))
        said->piece = PAWN;
    if (said->piece == PAWN && said->from_file == ANY)
        said->from_file = said->to % 8;
    return !*at;
}

static bool allows(int said, unsigned actual) {
    return said == ANY || said == (int)actual;
}

static bool fits(const Description *said, const Chess *position, Move move) {
    const unsigned from = chess_move_from(move);
    unsigned to = chess_move_to(move);
    if (is_castling(position, move)) {
        if (said->piece != ANY || said->castling)
            return said->castling == (to > from ? CASTLING_SHORT : CASTLING_LONG);
        if (!allows(said->to, to))
            to = shown_end(position, move);
    }
    return said->to == (int)to && allows(said->piece, chess_piece_on(position, from)) &&
           allows(said->from_file, from % 8) && allows(said->from_rank, from / 8) &&
           (!said->promotion || said->promotion == chess_move_promotion(move));
}

bool notation_parse_san(const Chess *position, const char *text, Move *move, Error *error) {
    Description said;
    if (!describe(text, &said))
        return FAIL_INPUT(error,
                          "\"%.40s\" is not a move; write it as e2e4 or e7e8q, or as Nf3 "
                          "or O-O",
                          text);
    Move moves[CHESS_MOVES_MAX];
    size_t matches = 0;
    for (size_t i = chess_generate(position, moves); i-- > 0;)
        if (fits(&said, position, moves[i])) {
            *move = moves[i];
            matches++;
        }
    if (matches == 0)
        return FAIL_INPUT(error, "\"%.40s\" is not a legal move for %s", text,
                          chess_side_name(position->turn.side));
    if (matches > 1 && chess_move_promotion(*move))
        return FAIL_INPUT(error, "\"%.40s\" must say what the pawn becomes, as in e8=Q", text);
    return matches == 1 || FAIL_INPUT(error,
                                      "\"%.40s\" fits %zu moves; add the file or the rank "
                                      "that the piece leaves",
                                      text, matches);
}

bool notation_parse(const Chess *position, const char *text, Move *move, Error *error) {
    /* B1c3 is a bishop's move. */
    return (*text != 'B' && notation_parse_uci(position, text, move)) ||
           notation_parse_san(position, text, move, error);
}
