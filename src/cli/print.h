/* Printing. Results go to stdout and everything else to stderr. Whatever may hold users' text goes
 * through here or through a Table, so that it cannot steer the terminal. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "bench/stats/sprt.h"

#include <stdio.h>

typedef enum { STYLE_BOLD, STYLE_GOOD, STYLE_BAD, STYLE_DOUBT } Style;

static inline Style style_of_verdict(Verdict verdict) {
    if (verdict == VERDICT_PASS)
        return STYLE_GOOD;
    return verdict == VERDICT_UNDECIDED ? STYLE_DOUBT : STYLE_BAD;
}

/* One line on stdout; control characters in it are spelled out. */
PRINTF_LIKE(1) void print_line(const char *format, ...);

/* The same, coloured if stdout is a terminal and NO_COLOR is not set. */
PRINTF_LIKE(2) void print_styled(Style style, const char *format, ...);

/* One line of progress on stderr. */
PRINTF_LIKE(1) void print_note(const char *format, ...);

/* "arena: ..." on stderr. */
PRINTF_LIKE(1) void print_warning(const char *format, ...);

/* One line of JSON on stdout. Takes over the reference. */
void print_json(json_t *value);

/* `before`, and then the same with no end to the line, for JSON that is too large to hold. */
void print_json_part(const char *before, json_t *value);

/* Whether `stream` is a terminal that can redraw a line. */
bool print_is_terminal(FILE *stream);
