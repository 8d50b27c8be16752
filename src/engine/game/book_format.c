#include "engine/game/book_format.h"

#include "base/utf8.h"
#include "engine/game/registry.h"

#include <ctype.h>

static bool starts_with(const char *text, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

bool book_next_line(const char *text, size_t size, size_t *start, size_t *end) {
    static const char byte_order_mark[] = BYTE_ORDER_MARK; /* which a mapped book still has */
    static const char empty_cell[] = "\"\"\n";             /* of a spreadsheet */
    if (*end == 0 && starts_with(text, size, byte_order_mark))
        *end = strlen(byte_order_mark);
    for (size_t at = *end;; at = *end) {
        while (at < size && isspace((unsigned char)text[at]))
            at++;
        if (at == size)
            return false;
        const char *line_end = memchr(text + at, '\n', size - at);
        *start = at;
        *end = line_end ? (size_t)(line_end - text) : size;
        if (text[at] != '#' && !starts_with(text + at, size - at, empty_cell))
            return true;
    }
}

static bool read_line(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    const char *start = entry->text;
    const char *comment = memchr(start, '#', entry->length);
    size_t length = comment ? (size_t)(comment - start) : entry->length;
    while (isspace((unsigned char)start[length - 1]))
        length--;
    const bool quoted = length >= 2 && start[0] == '"' && start[length - 1] == '"';
    Text position = {0};
    text_add_bytes(&position, start + quoted, length - 2 * (size_t)quoted);
    const bool ok =
        rules_parse_state(rules, text_string(&position), &opening->start, error) &&
        (opening->start.turn.phase != PHASE_OVER ||
         FAIL_INPUT(error, "the game is already over in \"%s\"", text_string(&position)));
    text_free(&position);
    return ok;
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
