#include "engine/game/book_format.h"

#include "base/utf8.h"
#include "engine/game/registry.h"

#include <ctype.h>

static bool starts_with(const char *text, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* Books get joined, so a byte order mark may come anywhere, and it begins a line. */
bool book_next_line(const char *text, size_t size, size_t *start, size_t *end) {
    static const char mark[] = BYTE_ORDER_MARK;
    static const char empty_cell[] = "\"\"\n"; /* of a spreadsheet */
    for (size_t at = *end; at < size; at = *end) {
        const bool at_mark = starts_with(text + at, size - at, mark);
        if (at_mark || isspace((unsigned char)text[at])) {
            *end = at + (at_mark ? strlen(mark) : 1);
            continue;
        }
        const char *line_end = memchr(text + at, '\n', size - at);
        const size_t length = line_end ? (size_t)(line_end - text) - at : size - at;
        const char *joint =
            memchr(text + at, *mark, length) ? memmem(text + at, length, mark, strlen(mark)) : NULL;
        *start = at;
        *end = joint ? (size_t)(joint - text) : at + length;
        if (text[at] != '#' && !starts_with(text + at, size - at, empty_cell))
            return true;
    }
    return false;
}

static bool read_line(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    const char *start = entry->text;
    const char *comment = memchr(start, '#', entry->length);
    size_t length = comment ? (size_t)(comment - start) : entry->length;
    while (isspace((unsigned char)start[length - 1]))
        length--;
    const bool quoted = length >= 2 && start[0] == '"' && start[length - 1] == '"';
    AUTO(Text) position = {0};
    text_add_bytes(&position, start + quoted, length - 2 * (size_t)quoted);
    return rules_parse_state(rules, text_string(&position), &opening->start, error) &&
           (opening->start.turn.phase != PHASE_OVER ||
            FAIL_INPUT(error, "the game is already over in \"%s\"", text_string(&position)));
}

const BookFormat *book_format_for(const char *game, const char *text, size_t size) {
    static const BookFormat plain = {book_next_line, read_line};
    const Accessories *accessories = game_accessories_by_spec(game);
    const BookFormat *own = accessories->book_format ? accessories->book_format(text, size) : NULL;
    return own ? own : &plain;
}

void book_cut_for(Book *book, const char *game) {
    if (!book_text(book))
        return;
    const BookFormat *format = book_format_for(game, book_text(book), book_size(book));
    book_cut(book, format, format->next_entry);
}
