/* Strings: small services on those that end in NUL, and Text, which grows. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include <stdint.h>
#include <string.h>

/* A copy to be freed; NULL for NULL. */
char *str_copy(const char *string);

/* Frees `*owned` and puts a copy of `string`, which may be NULL, in its place. */
void str_replace(char **owned, const char *string);

NEVER_NULL PRINTF_LIKE(1) char *str_format(const char *format, ...);

/* A few words, returned by value so that their `text` can be an argument. */
typedef struct {
    char text[96];
} Phrase;

PRINTF_LIKE(1) Phrase phrase_format(const char *format, ...);

/* Copies as much of `string` as fits in `size` bytes, without cutting a UTF-8 character. */
void str_fit(char *buffer, size_t size, const char *string);

/* Cuts white space off both ends, in place, and returns the new start. */
char *str_trim(char *string);

/* Puts a space for each zero among `size` bytes, so that a string can hold them all. */
void str_blank_zeros(char *bytes, size_t size);

/* How many of `size` bytes are `character`. */
size_t str_count(const char *bytes, size_t size, char character);

/* How many bytes at its start are printable ASCII other than a quote or a backslash. */
size_t str_plain_length(const char *string);

/* NULL equals only NULL. */
bool str_equal(const char *a, const char *b);

/* Equality as people mean it for names and keys: case is ignored, and '_' and ' ' are '-'. */
bool str_same_name(const char *a, const char *b);

/* ---- Text ---- */

/* A growing string, which may also hold raw bytes. `Text text = {0}` is empty and ready. */

typedef struct {
    char *bytes; /* NUL-terminated, or NULL before the first addition */
    size_t length;
    size_t capacity;
} Text;

/* Lengthens `text` and returns where the new bytes go. */
static inline char *text_extend(Text *text, size_t length) {
    if (!text->bytes || text->length + length >= text->capacity)
        text->bytes = memory_reserve(text->bytes, &text->capacity, text->length + length + 1, 1);
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

static inline void text_add_bytes(Text *text, const void *bytes, size_t length) {
    char *end = text_extend(text, length);
    if (length)
        memcpy(end, bytes, length);
}

static inline void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

static inline void text_add_char(Text *text, char character) {
    *text_extend(text, 1) = character;
}

void text_add_integer(Text *text, int64_t number); /* quicker than text_format */
void text_repeat(Text *text, const char *string, size_t times);
PRINTF_LIKE(2) void text_format(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_format_list(Text *text, const char *format,
                                                            va_list arguments);

/* As text_format_list, but each %s, which takes no width, is added through `quote`. */
__attribute__((format(printf, 3, 0))) void text_format_quoted(Text *text,
                                                              void (*quote)(Text *, const char *),
                                                              const char *format,
                                                              va_list arguments);

/* Adds to a list of clauses, after a semicolon if need be; an empty one adds nothing. */
PRINTF_LIKE(2) void text_add_clause(Text *text, const char *format, ...);

/* Adds `word` so that a POSIX shell reads it back as one word, quoted only if it must be. */
void text_add_shell_word(Text *text, const char *word);

static inline const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

/* Keeps only the first `length` bytes. */
void text_truncate(Text *text, size_t length);

/* Removes the first `count` bytes. */
void text_drop_front(Text *text, size_t count);

/* Empties `text` but keeps its memory. */
void text_clear(Text *text);

/* Hands the string to the caller, who frees it, and leaves `text` empty. */
NEVER_NULL char *text_take(Text *text);
void text_free(Text *text);
CLEANUP_VALUE(Text, text_free);
