/* A plot of y against x. There is no key: names stand in the right margin, each level with the end
 * of its series or joined to it, and the plot grows until all have room. */
#pragma once

#include "report/plot/plot.h"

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

    Series *series;
    size_t series_count, series_capacity;
    CurvesPoint *points;
    size_t point_count, point_capacity;
} Curves;

void curves_add_series(Curves *curves, const char *name, Colour colour, Stroke stroke);

/* These add to the latest series. A point that the axes cannot show is left out. A bar of counts
 * covers the whole numbers from `x` to `x_end`. */
void curves_add_point(Curves *curves, double x, Estimate y);
void curves_add_bar(Curves *curves, double x, double x_end, double y);

/* Frees the series and points. A plot of no points has no data. */
Plot curves_plot(Curves *curves);
