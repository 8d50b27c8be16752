/* Chess positions as text: FEN, a line of an EPD file, and a picture. */
#pragma once

#include "games/chess/rules/position.h"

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

/* Whether a line of a book holds nothing but blanks and a byte order mark. */
bool fen_is_blank(const char *line, size_t length);

/* The board for a terminal, from White's side. */
void fen_draw(const Chess *position, Text *picture);
