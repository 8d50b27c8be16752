/* A plot of one value for each of a list of names: bars, or dots with their intervals. */
#pragma once

#include "report/plot/plot.h"

typedef struct {
    char *name;
    Colour colour;
    Estimate value; /* NAN for a caption, which heads the rows below it */
    Estimate bar;   /* the interval as it is drawn */
} Row;

typedef struct {
    Heading heading;
    const char *subject; /* what the names are, for the table */
    Axis axis;           /* bars are drawn if it is from_zero */
    double total;        /* if not 0, each value is also given as a share of this */

    double name_width; /* the most pixels that a line of a name may take, or 0 for the usual */
    Row *rows;
    size_t count, capacity;
} Rows;

/* A value that the axis cannot show is left out. */
PRINTF_LIKE(4) void rows_add(Rows *rows, Colour colour, Estimate value, const char *format, ...);
/* The table has the interval of `value`, and the drawing that of `bar`. */
void rows_add_with_bar(Rows *rows, Colour colour, Estimate value, Estimate bar, const char *name);
PRINTF_LIKE(2) void rows_add_caption(Rows *rows, const char *format, ...);

/* Frees the rows. A plot of no values has no data. */
Plot rows_plot(Rows *rows);
