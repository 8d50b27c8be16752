/* A cross-table in colour: each row's score against each column. */
#pragma once

#include "report/plot/plot.h"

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
