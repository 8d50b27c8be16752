#include "engine/game/book.h"

#include "base/file.h"
#include "base/str.h"
#include <stdlib.h>

struct Book {
    size_t holders;
    char *text;
    size_t lines;
    uint64_t hash;
    uint64_t latest_start, latest_hash;
    Rules *parsed; /* for each game that has asked */
    size_t parsed_count, parsed_capacity;
};

static size_t count_positions(const char *text) {
    size_t count = 0;
    for (const char *at = text; *(at += strspn(at, " \t\n\v\f\r")); at = strchrnul(at, '\n'))
        count += *at != '#';
    return count;
}

Book *book_new(char *text) {
    const uint64_t hash = hash_string(0, text);
    const Book book = {.holders = 1,
                       .text = text,
                       .lines = count_positions(text),
                       .hash = hash,
                       .latest_hash = hash};
    return memory_copy(&book, sizeof book);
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
    for (size_t i = 0; i < book->parsed_count; i++)
        rules_free(&book->parsed[i]);
    free(book->parsed);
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

bool book_lend(Book *book, const char *source, Rules *rules, Error *error) {
    size_t index = 0;
    while (index < book->parsed_count && !str_equal(book->parsed[index].spec, rules->spec))
        index++;
    if (index == book->parsed_count) {
        Rules own = *rules;
        if (!rules_set_openings(&own, book->text, source, error))
            return false;
        book->parsed = memory_reserve(book->parsed, &book->parsed_capacity, index + 1, sizeof own);
        book->parsed[book->parsed_count++] = own;
    }
    rules->openings = book->parsed[index].openings;
    rules->opening_count = book->parsed[index].opening_count;
    return true;
}
