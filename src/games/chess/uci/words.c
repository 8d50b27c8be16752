#include "games/chess/uci/words.h"

#include "base/str.h"

#include <stdlib.h>

bool uci_next_number(const char **rest, int64_t *number) {
    const char *after = *rest;
    const UciWord word = uci_next_word(&after);
    char *end = NULL;
    const int64_t value = strtoll(word.text, &end, 10);
    if (word.length == 0 || end != after)
        return false;
    *number = value;
    *rest = after;
    return true;
}

char *uci_next_phrase(const char **rest, const char *keyword) {
    UciWord word = uci_next_word(rest);
    const char *start = word.text;
    const char *end = start;
    for (; word.length && !(keyword && uci_word_is(word, keyword)); word = uci_next_word(rest))
        end = *rest;
    return str_format("%.*s", (int)(end - start), start);
}
