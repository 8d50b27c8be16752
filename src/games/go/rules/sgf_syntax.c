#include "games/go/rules/sgf_syntax.h"

#include "games/go/rules/sgf.h"

#include <ctype.h>

static const char *past_blanks(const char *at, const char *end) {
    while (at < end && isspace((unsigned char)*at))
        at++;
    return at;
}

/* The ';' of the root if a game begins at `at`, or else NULL. */
static const char *find_root(const char *at, const char *end) {
    if (at == end || *at != '(')
        return NULL;
    at = past_blanks(at + 1, end);
    return at < end && *at == ';' ? at : NULL;
}

/* The ']' that closes the '[' at `at`, or NULL. */
static const char *find_value_end(const char *at, const char *end) {
    for (bool escaped = false; at < end; at++) {
        if (*at == ']' && !escaped)
            return at;
        escaped = *at == '\\' && !escaped;
    }
    return NULL;
}

/* Moves `*at` from the '(' of a game past its ')'. If it is false, `*at` is what is not closed. */
static bool skip_game(const char **at, const char *end) {
    size_t depth = 0;
    for (const char *next = *at; next < end; next++) {
        if (*next == '[') {
            const char *close = find_value_end(next, end);
            if (!close) {
                *at = next;
                return false;
            }
            next = close;
        } else if (*next == '(') {
            depth++;
        } else if (*next == ')' && --depth == 0) {
            *at = next + 1;
            return true;
        }
    }
    return false;
}

bool sgf_next_game(const char *text, size_t size, size_t *start, size_t *end) {
    size_t at = *end;
    while (at < size && !find_root(text + at, text + size))
        at++;
    if (at == size)
        return false;
    const char *stop = text + at;
    *start = at;
    *end = skip_game(&stop, text + size) ? (size_t)(stop - text) : size;
    return true;
}

bool sgf_scan_start(SgfScanner *scanner, const char *text, size_t length, Error *error) {
    const char *end = text + length;
    *scanner = (SgfScanner){.end = end, .token = past_blanks(text, end)};
    const char *root = find_root(scanner->token, end);
    if (!root)
        return FAIL_INPUT(error, "a game in SGF begins with \"(;\"");
    if (!skip_game(&scanner->token, end))
        return FAIL_INPUT(error, "a %c here is never closed; is the file cut short?",
                          *scanner->token);
    scanner->token = past_blanks(scanner->token, end);
    if (scanner->token != end)
        return FAIL_INPUT(error, "text follows the ) that ends the game");
    scanner->token = root;
    scanner->at = root + 1;
    return true;
}

/* Old files spell names out, and then only the capitals count: AddBlack is AB. */
static void scan_property(SgfScanner *scanner) {
    const char *stop = scanner->at;
    bool has_capitals = false;
    for (; stop < scanner->end && isalpha((unsigned char)*stop); stop++)
        has_capitals |= isupper((unsigned char)*stop) != 0;
    size_t length = 0;
    for (const char *at = scanner->at; at < stop && length + 1 < sizeof scanner->property; at++)
        if (!has_capitals || isupper((unsigned char)*at))
            scanner->property[length++] = (char)toupper((unsigned char)*at);
    scanner->property[length] = '\0';
    scanner->at = past_blanks(stop, scanner->end);
}

static char printable(char character) {
    return isprint((unsigned char)character) ? character : (char)'?';
}

static void scan_value(SgfScanner *scanner) {
    const char *close = find_value_end(scanner->at, scanner->end);
    size_t length = 0;
    for (const char *at = scanner->at + 1; at < close && length + 1 < sizeof scanner->value; at++)
        if (!isspace((unsigned char)*at) && *at != '\\')
            scanner->value[length++] = (char)tolower((unsigned char)printable(*at));
    scanner->value[length] = '\0';
    scanner->at = close + 1;
}

/* The main line is all that comes before the first ')', and sgf_scan_start has seen one. */
SgfToken sgf_scan(SgfScanner *scanner, Error *error) {
    scanner->token = scanner->at = past_blanks(scanner->at, scanner->end);
    while (*scanner->at == '(')
        scanner->token = scanner->at = past_blanks(scanner->at + 1, scanner->end);
    if (*scanner->at == ')')
        return SGF_END;
    if (*scanner->at == ';') {
        scanner->at++;
        scanner->property[0] = '\0';
        return SGF_NODE;
    }
    if (isalpha((unsigned char)*scanner->at))
        scan_property(scanner);
    if (*scanner->at == '[' && scanner->property[0]) {
        scan_value(scanner);
        return SGF_VALUE;
    }
    error_set(error, ERROR_INPUT,
              "expected a property such as B[dd], but found \"%c\"; a ] within a value is "
              "written \\]",
              printable(*scanner->token));
    return SGF_BROKEN;
}
