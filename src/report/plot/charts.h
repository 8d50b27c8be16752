/* The kinds of plot. Each is filled in, and then turned into a Plot. */
#pragma once

#include "report/plot/plot.h"

/* ---- Curves ---- */

/* A plot of y against x. There is no key: names stand in the right margin, each level with the end
 * of its series or joined to it, and the plot grows until all have room. */

typedef enum {
    STROKE_LINE,  /* a line, inside the band of its interval */
    STROKE_DOTS,  /* joined dots, each with its interval */
    STROKE_STEPS, /* the same, joined by steps */
    STROKE_BARS,  /* from each point's x to its x_end */
    STROKE_FAINT, /* a thin line that helps the eye, and is left out of the table */
} Stroke;

typedef struct {
    double x, x_end;
    Estimate y;
} CurvesPoint;

typedef struct {
    char *name; /* or NULL */
    Colour colour;
    Stroke stroke;
    size_t first, count; /* among the points */
} Series;

/* A level to compare with. */
typedef struct {
    const char *name; /* NULL for no guide */
    double y;
    bool essential; /* shown even if the data is far from it */
} Guide;

typedef struct {
    Heading heading;
    Axis x, y;
    Guide guides[2];
    const char *const *categories; /* or NULL; names for x = 0, 1, ... */
    size_t category_count;

    VECTOR(Series) series;
    VECTOR(CurvesPoint) points;
} Curves;

void curves_add_series(Curves *curves, const char *name, Colour colour, Stroke stroke);

/* These add to the latest series. A point that the axes cannot show is left out. A bar of counts
 * covers the whole numbers from `x` to `x_end`. */
void curves_add_point(Curves *curves, double x, Estimate y);
void curves_add_bar(Curves *curves, double x, double x_end, double y);

/* Frees the series and points. A plot of no points has no data. */
Plot curves_plot(Curves *curves);

/* ---- Rows ---- */

/* A plot of one value for each of a list of names: bars, or dots with their intervals. */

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
    Row *items;        /* a vector */
    size_t count, capacity;
} Rows;

/* A value that the axis cannot show is left out. */
PRINTF_LIKE(4) void rows_add(Rows *rows, Colour colour, Estimate value, const char *format, ...);
/* The table has the interval of `value`, and the drawing that of `bar`. */
void rows_add_with_bar(Rows *rows, Colour colour, Estimate value, Estimate bar, const char *name);
PRINTF_LIKE(2) void rows_add_caption(Rows *rows, const char *format, ...);

/* Frees the rows. A plot of no values has no data. */
Plot rows_plot(Rows *rows);

/* ---- A heat map ---- */

/* A cross-table in colour: each row's score against each column. */

typedef struct {
    size_t row, column;
    uint64_t games;
    Estimate score; /* the row's */
} HeatCell;

typedef struct {
    Heading heading;
    const char *const *names; /* of the rows, and so of the columns */
    size_t size;
    const HeatCell *cells; /* at least one */
    size_t cell_count;
} HeatMap;

/* The table has each pairing once, from the side of the earlier row. */
Plot heat_map_plot(const HeatMap *map);
