/* Go's opening books: SGF, or else a position a line. */
#pragma once

#include "engine/game/book_format.h"

/* Goes by the text, since a file's name may be anything. */
const BookFormat *go_book_format(const char *text, size_t size);
