#include "engine/game/book.h"

#include "engine/game/registry.h"
#include "engine/game/span.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { TEXT_PROBE = 4096 };

Book *book_in_file(const char *path, uint64_t hash, size_t lines) {
    return memory_copy(&(Book){.path = str_copy(path), .hash = hash, .lines = lines, .holders = 1},
                       sizeof(Book));
}

Book *book_new(char *text) {
    Book *book = book_in_file(NULL, hash_string(0, text), 0);
    book->text = text;
    book->size = strlen(text);
    book->latest_hash = book->hash;
    return book;
}

static bool map_file(Book *book, Error *error) {
    struct stat status;
    AUTO_CLOSE int file = open(book->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    void *text = file >= 0 && fstat(file, &status) == 0
                     ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                     : MAP_FAILED;
    if (text == MAP_FAILED)
        return FAIL_INPUT(error, "cannot read %s: %s", book->path,
                          errno == EINVAL ? "it is empty" : strerror(errno));
    book->text = text;
    book->size = (size_t)status.st_size;
    book->file = file;
    file = -1; // NOLINT(clang-analyzer-deadcode.DeadStores): so that it stays open
    book->written = status.st_mtim;
    return true;
}

static void unmap_file(Book *book) {
    munmap(book->text, book->size);
    close(book->file);
    book->text = NULL;
}

/* Such a book is entries of 16 bytes, sorted by their first 8. No text has two zeros running. */
static bool is_polyglot(const char *bytes, size_t size) {
    enum { ENTRY = 16, KEY = 8 };
    const size_t probed = size < TEXT_PROBE ? size : TEXT_PROBE;
    if (size % ENTRY != 0 || !memmem(bytes, probed, "\0\0", 2))
        return false;
    for (size_t at = ENTRY; at < probed; at += ENTRY)
        if (memcmp(bytes + at - ENTRY, bytes + at, KEY) > 0)
            return false;
    return true;
}

Book *book_read(const char *path, Error *error) {
    Error refusal;
    char *text = file_read_text(path, BOOK_SIZE_MAX, &refusal);
    if (text)
        return book_new(text);
    struct stat status;
    const bool is_plain = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    AUTO_FREE char *whole_path =
        is_plain && !database_files_include(path) ? realpath(path, NULL) : NULL;
    if (!whole_path) {
        *error = refusal;
        return NULL;
    }
    file_note_input(whole_path);
    AUTO(Book) *book = book_in_file(whole_path, 0, 0);
    if (!map_file(book, error))
        return NULL;
    if (memchr(book->text, '\0', book->size < TEXT_PROBE ? book->size : TEXT_PROBE)) {
        error_set(error, ERROR_INPUT,
                  is_polyglot(book->text, book->size)
                      ? "%s is a Polyglot book, which holds moves to choose from and no openings; "
                        "give one in PGN or EPD"
                      : "%s:1: this is not plain text; unpack it, or save it as UTF-8",
                  path);
        return NULL;
    }
    book->hash = hash_bytes(0, book->text, book->size);
    return TAKE(book);
}

json_t *book_to_json(const Book *book) {
    if (!book->path)
        return json_from_text(book->text);
    return json_pack("{so so so}", "path", json_from_text(book->path), "hash",
                     json_from_hash(book->hash), "lines", json_from_count(book->lines));
}

Book *book_from_json(const json_t *json) {
    if (json_is_string(json))
        return book_new(str_copy(json_string_value(json)));
    const char *path = json_text_at(json, "path");
    return path ? book_in_file(path, json_hash_at(json, "hash"), json_count_at(json, "lines"))
                : NULL;
}

bool book_open(Book *book, Error *error) {
    if (book->text)
        return true;
    if (map_file(book, error)) {
        if (hash_bytes(0, book->text, book->size) == book->hash)
            return true;
        unmap_file(book);
        error_set(error, ERROR_INPUT, "%s has changed", book->path);
    }
    error_append(error, "; this book is not kept with its runs, so put it back as it was");
    return FAIL_WITHIN(error, "the run's book: ");
}

Book *book_share(Book *book) {
    if (book)
        book->holders++;
    return book;
}

void book_release(Book *book) {
    if (!book || --book->holders > 0)
        return;
    if (book->path && book->text)
        unmap_file(book);
    map_free(&book->checked);
    vector_free(&book->starts);
    free(book->text);
    free(book->path);
    free(book);
}

uint64_t book_hash_from(Book *book, uint64_t hash) {
    if (book->path)
        return hash_mix(hash_add(hash, book->hash));
    if (book->latest_start != hash)
        book->latest_hash = hash_string(hash, book->text);
    book->latest_start = hash;
    return book->latest_hash;
}

/* ---- Entries ---- */

/* Books get joined, so a byte order mark may come anywhere, and it begins a line. */
bool book_next_line(const char *text, size_t size, size_t *start, size_t *end) {
    static const char mark[] = BYTE_ORDER_MARK;
    static const char empty_cell[] = "\"\"\n"; /* of a spreadsheet */
    for (size_t at = *end; at < size; at = *end) {
        Span rest = {text + at, text + size};
        if (span_skip(&rest, mark) || isspace((unsigned char)*rest.at++)) {
            *end = (size_t)(rest.at - text);
            continue;
        }
        const char *line_end = memchr(text + at, '\n', size - at);
        const size_t length = line_end ? (size_t)(line_end - text) - at : size - at;
        const char *joint =
            memchr(text + at, *mark, length) ? memmem(text + at, length, mark, strlen(mark)) : NULL;
        *start = at;
        *end = joint ? (size_t)(joint - text) : at + length;
        if (text[at] != '#' && !span_skip(&(Span){text + at, text + size}, empty_cell))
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
    const BookFormat *format = book->text ? book_format_for(game, book->text, book->size) : NULL;
    if (!format || book->format == format)
        return;
    book->format = format;
    book->starts.count = 0;
    for (size_t start = 0, end = 0; format->next_entry(book->text, book->size, &start, &end);)
        vector_add(&book->starts, start);
    book->lines = book->starts.count;
}

bool book_entry(const Book *book, size_t index, const char **text, size_t *length, Error *error) {
    /* A mapping shows what is written to its file, and to read past a new end would be fatal. */
    struct stat now;
    if (book->path && (fstat(book->file, &now) != 0 || (size_t)now.st_size != book->size ||
                       now.st_mtim.tv_sec != book->written.tv_sec ||
                       now.st_mtim.tv_nsec != book->written.tv_nsec))
        return FAIL_INPUT(error, "%s was written to while it was in use", book->path);
    size_t start = book->starts.items[index];
    size_t end = start;
    book->format->next_entry(book->text, book->size, &start, &end);
    *text = book->text + start;
    *length = end - start;
    return true;
}

size_t book_line_number(const Book *book, size_t index) {
    return 1 + str_count(book->text, book->starts.items[index], '\n');
}
