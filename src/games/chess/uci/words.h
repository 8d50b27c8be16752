/* A line of UCI is words with any blanks between them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A piece of a line, with no NUL. */
typedef struct {
    const char *text;
    size_t length;
} UciWord;

/* Takes the next word off `*rest`. It is empty at the end of the line. */
static inline UciWord uci_next_word(const char **rest) {
    const char *start = *rest;
    while (*start && (unsigned char)*start <= ' ')
        start++;
    for (*rest = start; (unsigned char)**rest > ' ';)
        ++*rest;
    return (UciWord){start, (size_t)(*rest - start)};
}

static inline bool uci_word_is(UciWord word, const char *text) {
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

/* Takes the next word off `*rest` only if it is a whole number. One too large is clamped. */
bool uci_next_number(const char **rest, int64_t *number);

/* Takes the words before `keyword`, and that too, or all if it is NULL or never comes. Returns them
 * as they were spaced, to be freed. */
char *uci_next_phrase(const char **rest, const char *keyword);
