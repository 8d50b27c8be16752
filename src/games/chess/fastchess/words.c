#include "games/chess/fastchess/words.h"

#include "base/number.h"
#include "base/str.h"
#include "base/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_flag(const char *word) {
    return word[0] == '-' && !isdigit((unsigned char)word[1]);
}

Words words_take_values(Words *rest) {
    Words values = {rest->items, 0};
    while (values.count < rest->count && !is_flag(rest->items[values.count]))
        values.count++;
    *rest = (Words){rest->items + values.count, rest->count - values.count};
    return values;
}

const char *words_value(Words words, const char *key, const char *fallback) {
    const size_t length = strlen(key);
    for (size_t i = words.count; i-- > 0;)
        if (strncmp(words.items[i], key, length) == 0 && words.items[i][length] == '=')
            return words.items[i] + length + 1;
    return fallback;
}

bool words_choose(const char *word, const char *const *choices, size_t *index, Error *error) {
    Suggestion suggestion = {.typed = word};
    for (size_t i = 0; choices[i]; i++) {
        if (index)
            *index = i;
        if (str_equal(word, choices[i]))
            return true;
        suggest_offer(&suggestion, choices[i]);
    }
    return FAIL_SUGGESTING(&suggestion, error, "arena cannot honour \"%.60s\"", word);
}

bool words_check_keys(Words words, const char *const *keys, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < words.count; i++) {
        const char *word = words.items[i];
        if (!strchr(word, '='))
            return FAIL_INPUT(error, "\"%.60s\" is not KEY=VALUE; put one with spaces in quotes",
                              word);
        const size_t length = strcspn(word, ".=");
        char *key = str_format("%.*s", (int)(length + (word[length] == '.')), word);
        ok = words_choose(key, keys, NULL, error);
        free(key);
    }
    return ok;
}

bool words_switch(Words words, const char *key, bool *value, Error *error) {
    const char *text = words_value(words, key, NULL);
    return !text || number_parse_switch(text, value, error) || FAIL_WITHIN(error, "%s: ", key);
}
