/* Fits text into a width. gnuplot cannot measure text for an SVG, so layouts rest on these
 * estimates, which err on the wide side for Arial and the fonts that share its metrics. */
#pragma once

#include <stddef.h>

enum { LETTERING_LINES_MAX = 3, LETTERING_LINE_SIZE = 400 };

typedef struct {
    char lines[LETTERING_LINES_MAX][LETTERING_LINE_SIZE]; /* printable */
    size_t count;
    double width; /* of the widest line, in pixels */
} Lettering;

/* Breaks any text into at most `lines` lines of `size` pixels high and `width` wide. What is still
 * too long loses its middle to an ellipsis, because names tend to differ at their ends. */
Lettering lettering_fit(const char *text, double size, double width, size_t lines);

/* The width of any text on one line. */
double lettering_width(const char *text, double size);
