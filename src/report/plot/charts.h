/* The kinds of plot. Each is filled in, and then turned into a Plot. */
#pragma once

#include "bench/run/run.h"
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
    Strings categories; /* borrowed: names for x = 0, 1, ..., if there are any */

    VECTOR(Series) series;
    VECTOR(CurvesPoint) points;
} Curves;

void curves_add_series(Curves *curves, const char *name, Colour colour, Stroke stroke);

/* Adds to the latest series. A point that the axes cannot show is left out. */
void curves_add_point(Curves *curves, double x, Estimate y);

/* Adds a series of bars, equally wide on the x axis. Its unit is `ticks` of the histogram's. */
void curves_add_histogram(Curves *curves, const Histogram *histogram, double ticks);

/* The course of a run: its score in its band, or else its test's ratio between the bounds. Points
 * before one `span`th of its games are left out, since their wide band would flatten the rest. */
Curves curves_of_run(const Run *run, bool of_score, Colour colour, uint64_t span);

/* Frees the series and points. A plot of no points has no data. */
Plot curves_plot(Curves *curves);

/* ---- Rows ---- */

/* A plot of one value for each of a list of names: bars, or dots with their intervals. */

typedef struct {
    char *name;
    Colour colour;
    Estimate value; /* NAN for a caption, which heads the rows below it */
    Estimate bar;   /* the interval as it is drawn, which starts as that of `value` */
} Row;

typedef struct {
    Heading heading;
    const char *subject; /* what the names are, for the table */
    Axis axis;           /* bars are drawn if it is from_zero */
    double total;        /* if not 0, each value is also given as a share of this */

    Row *items; /* a vector */
    size_t count, capacity;
} Rows;

/* Leaves out a value that the axis cannot show, and returns the row or NULL. */
PRINTF_LIKE(4) Row *rows_add(Rows *rows, Colour colour, Estimate value, const char *format, ...);
PRINTF_LIKE(2) void rows_add_caption(Rows *rows, const char *format, ...);

/* Frees the rows. A plot of no values has no data. */
Plot rows_plot(Rows *rows);

/* ---- A grid ---- */

/* A score or a time for each row in each column, as a table or in colour. */

enum { GRID_SIZE_DRAWN = 60 }; /* rows, and columns */

typedef struct {
    Estimate value; /* NAN for a gap */
    uint64_t games;
} GridCell;

typedef VECTOR(const char *) GridNames;

typedef struct {
    Heading heading;
    Unit unit;
    const char *subject; /* what the rows are */
    bool is_square;      /* its rows play its columns, which are the same players */
    GridNames rows, columns;
    VECTOR(GridCell) cells; /* row by row */
} Grid;

/* Each of these frees the grid. */
Table grid_table(Grid *grid);
Plot grid_plot(Grid *grid);
