/* Chess as text. A position is a FEN, a line of an EPD file or a picture. A move is in UCI, which
 * engines speak, or in the standard algebraic notation of records. */
#pragma once

#include "games/chess/rules/position.h"

/* ---- Positions ---- */

enum { FEN_SIZE = 96 };

/* How the castling rights of Chess960 are written. Standard chess always has KQkq. */
typedef enum {
    FEN_SHREDDER, /* the rooks' files: HAha */
    FEN_X,        /* KQkq for the outermost rook on a wing, and the file of any other */
} FenStyle;

/* It names an en passant square only if the capture is legal. */
void fen_format(const Chess *position, FenStyle style, char text[FEN_SIZE]);

/* Reads either style, with or without the two counters. It refuses what cannot be played by the
 * rules, but not a composed position that no game could reach. */
bool fen_parse(const char *text, bool is_960, Chess *position, Error *error);

/* The same for the `length` bytes of a line of a book, which need no NUL. Operations may follow the
 * fields; hmvc and fmvn set the counters and the others, like a comment from #, are passed over. */
bool fen_parse_epd(const char *line, size_t length, bool is_960, Chess *position, Error *error);

/* The board for a terminal, from White's side. */
void chess_game_draw(const Game *game, const State *state, Text *picture);

/* ---- Moves ---- */

enum { NOTATION_SIZE = 8 }; /* for either kind, with its NUL */

/* "e2e4" or "e7e8q". Castling is "e1g1", but in Chess960 the king takes its rook: "e1h1".
 * It takes any 64 bits, and returns the length. */
size_t notation_format_uci(const Chess *position, Move move, char text[NOTATION_SIZE]);

/* False unless the whole of `text` has that form. The move may still be illegal. */
bool notation_parse_uci(const Chess *position, const char *text, Move *move);

/* "Nbd7", "exd8=Q+" or "O-O", for a legal move. Returns the length. */
size_t notation_format_san(const Chess *position, Move move, char text[NOTATION_SIZE]);

/* Finds the one legal move that `text` describes. It also takes 0-0, e8Q, Ng1-f3, nf3 and g1f3, and
 * takes no notice of x, +, #, !, ? and "e.p.". B is always a bishop, and b a file. */
bool notation_parse_san(const Chess *position, const char *text, Move *move, Error *error);

/* Either kind. An illegal move in UCI is no error here, so that chess_check can say why it is. */
bool notation_parse(const Chess *position, const char *text, Move *move, Error *error);
