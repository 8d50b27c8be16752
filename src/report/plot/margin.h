/* Names in a plot's right margin, each as near to the height of what it names as the rest allow. */
#pragma once

#include "report/plot/plot.h"

typedef struct {
    Lettering lettering;
    Colour colour;
    double x, y;  /* what it names, as shares of the frame from its bottom left */
    double place; /* the height in pixels that it is given */
} MarginNote;

typedef struct {
    MarginNote *notes;
    size_t count, capacity;
    double width, height; /* that they need */
} Margin;

void margin_add(Margin *margin, const char *name, Colour colour, double x, double y);

/* `frame` must be at least margin->height high. Frees the notes. */
void margin_draw(Margin *margin, Plot *plot, Box frame);
