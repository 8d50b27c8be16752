/* Users' text, made safe to store and to show. */
#pragma once

#include "base/text.h"

/* Adds `string` with each byte that is not UTF-8 replaced by U+FFFD. */
void utf8_add_valid(Text *text, const char *string);
bool utf8_is_valid(const char *string);

/* Adds `string` with control characters and stray bytes spelled out (\n, \x1b), so that it
 * stays on one line, cannot steer a terminal, and holds only characters that XML allows. */
void utf8_add_printable(Text *text, const char *string);

/* The same, with a backslash before each of the `special` characters. */
void utf8_add_escaped(Text *text, const char *string, const char *special);

/* Adds a message through `add`, which is utf8_add_printable or its like, with `line_break` in place
 * of each ERROR_QUOTE. */
void utf8_add_message(Text *text, const char *message, void (*add)(Text *, const char *),
                      const char *line_break);

/* The columns that printable text takes on a terminal. */
size_t utf8_width(const char *string);
