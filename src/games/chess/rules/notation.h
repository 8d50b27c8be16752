/* Chess moves as text: UCI, which engines speak, and the standard algebraic notation of records. */
#pragma once

#include "games/chess/rules/position.h"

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
