#include "games/common/scan.h"

#include <ctype.h>
#include <stdlib.h>

const char *scan_past_blanks(const char *at) {
    while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
        at++;
    return at;
}

/* Not tolower, which is a call for each character of each position that a bot reads. */
static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool scan_word(const char **at, const char *word) {
    const char *next = scan_past_blanks(*at);
    for (; *word; word++, next++)
        if (folded(*next) != folded(*word))
            return false;
    *at = next;
    return true;
}

bool scan_any(const char **at, const char *characters) {
    const char *next = scan_past_blanks(*at);
    while (*characters && folded(*characters) != folded(*next))
        characters++;
    if (*characters)
        *at = next + 1;
    return *characters != '\0';
}

bool scan_number(const char **at, unsigned low, unsigned high, unsigned *number) {
    const char *start = scan_past_blanks(*at);
    if (!isdigit((unsigned char)*start))
        return false;
    char *end = NULL;
    const unsigned long value = strtoul(start, &end, 10);
    if (value < low || value > high)
        return false;
    *number = (unsigned)value;
    *at = end;
    return true;
}

bool scan_end(const char *at) {
    return *scan_past_blanks(at) == '\0';
}

bool scan_mover(const char *at, uint8_t *side, Error *error) {
    scan_any(&at, ",;/");
    if (scan_word(&at, "p1"))
        *side = 0;
    else if (scan_word(&at, "p2"))
        *side = 1;
    return scan_end(at) ||
           FAIL_INPUT(error, "\"%.20s\" is left over; only p1 or p2, the side to move, may follow",
                      scan_past_blanks(at));
}

bool scan_numbered_move(const char *text, const char *noun, unsigned count, uint64_t *move,
                        Error *error) {
    const char *at = text;
    unsigned number = 0;
    if (!scan_number(&at, 1, count, &number) || !scan_end(at))
        return FAIL_INPUT(error, "\"%.60s\" is not a move; write a %s from 1 to %u", text, noun,
                          count);
    *move = number - 1;
    return true;
}
