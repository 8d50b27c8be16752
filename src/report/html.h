/* HTML, written so that users' text cannot become markup. */
#pragma once

#include "base/str.h"

/* Adds `markup`, in which each %s stands for plain text; it knows no other conversion. The text is
 * escaped, and its control characters are spelled out as they are on the terminal. */
PRINTF_LIKE(2) void html_add(Text *html, const char *markup, ...);

/* Adds plain text whose line breaks are kept, as a <pre>. */
void html_add_lines(Text *html, const char *class_name, const char *lines);

/* Opens a table. `headings` are separated by '|', and one that starts with '>' heads numbers.
 * Each %s stands for plain text. */
PRINTF_LIKE(2) void html_begin_table(Text *html, const char *headings, ...);
void html_end_table(Text *html);

/* How each of arena's pages begins. */
#define HTML_START "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
