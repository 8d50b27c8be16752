#include "engine/game/book.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/str.h"
#include <ctype.h>
#include <stdlib.h>

struct Book {
    size_t holders;
    char *text;
    size_t *starts; /* of its positions */
    size_t lines, capacity;
    uint64_t hash;
    uint64_t latest_start, latest_hash;
    json_t *checked; /* a set of specs */
};

Book *book_new(char *text) {
    Book *book = memory_new(1, sizeof *book);
    *book =
        (Book){.holders = 1, .text = text, .hash = hash_string(0, text), .checked = json_object()};
    book->latest_hash = book->hash;
    for (const char *at = text; *(at += strspn(at, " \t\n\v\f\r")); at = strchrnul(at, '\n')) {
        if (*at == '#' || strncmp(at, "\"\"\n", 3) == 0) /* an empty cell of a spreadsheet */
            continue;
        book->starts =
            memory_reserve(book->starts, &book->capacity, book->lines + 1, sizeof(size_t));
        book->starts[book->lines++] = (size_t)(at - text);
    }
    return book;
}

Book *book_read(const char *path, Error *error) {
    char *text = file_read_text(path, BOOK_SIZE_MAX, error);
    return text ? book_new(text) : NULL;
}

Book *book_share(Book *book) {
    if (book)
        book->holders++;
    return book;
}

void book_release(Book *book) {
    if (!book || --book->holders > 0)
        return;
    json_decref(book->checked);
    free(book->starts);
    free(book->text);
    free(book);
}

const char *book_text(const Book *book) {
    return book->text;
}

uint64_t book_hash(const Book *book) {
    return book->hash;
}

size_t book_lines(const Book *book) {
    return book->lines;
}

uint64_t book_hash_from(Book *book, uint64_t hash) {
    if (book->latest_start != hash)
        book->latest_hash = hash_string(hash, book->text);
    book->latest_start = hash;
    return book->latest_hash;
}

char *book_position(const Book *book, size_t index) {
    const char *start = book->text + book->starts[index];
    size_t length = strcspn(start, "#\n");
    while (isspace((unsigned char)start[length - 1]))
        length--;
    const bool quoted = length >= 2 && start[0] == '"' && start[length - 1] == '"';
    Text position = {0};
    text_add_bytes(&position, start + quoted, length - 2 * (size_t)quoted);
    return text_take(&position);
}

size_t book_line_number(const Book *book, size_t index) {
    size_t number = 1;
    for (size_t at = 0; at < book->starts[index]; at++)
        number += book->text[at] == '\n';
    return number;
}

bool book_is_checked(const Book *book, const char *game) {
    return json_object_get(book->checked, game) != NULL;
}

void book_mark_checked(Book *book, const char *game) {
    json_put(book->checked, game, json_true());
}
