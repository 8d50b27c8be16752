/* Chess opening books: EPD, which has a position a line, and PGN, which has games. */
#pragma once

#include "engine/game/book_format.h"

/* Goes by how the text begins, since a file's name may be anything. */
const BookFormat *chess_book_format(const char *text, size_t size);
