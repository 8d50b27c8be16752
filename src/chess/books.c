#include "chess/books.h"

#include "engine/games/chess/fen.h"
#include "engine/games/chess/pgn.h"
#include "engine/games/chess/span.h"

static bool read_epd(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    return fen_parse_epd(entry->text, entry->length, chess(&rules->initial)->is_960,
                         (Chess *)&opening->start, error);
}

static bool read_pgn(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    PgnLine line = {0};
    const bool ok = pgn_read(entry->text, entry->length, chess(&rules->initial)->is_960,
                             entry->most_moves, &line, &entry->lines_before, error);
    *(Chess *)&opening->start = line.start;
    opening->moves = line.moves;
    opening->count = line.count;
    return ok;
}

const BookFormat *chess_book_format(const char *text, size_t size) {
    static const BookFormat epd = {book_next_line, read_epd};
    static const BookFormat pgn = {pgn_next_game, read_pgn};
    Span rest = {text, text + size};
    span_skip_blanks(&rest);
    const char *const beginnings[] = {"[", "{", ";", "%", "1."};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++)
        if (span_skip(&rest, beginnings[i]))
            return &pgn;
    return &epd;
}
