/* Saves plots in a folder, and has gnuplot draw them there. */
#pragma once

#include "report/plot/plot.h"

/* Fails, saying what to install, unless gnuplot can be run and can draw what is wanted. */
bool gnuplot_check(bool png, Error *error);

/* Leaves NAME.gp, NAME.dat and NAME.svg for each plot, and NAME.png if `png`. The plots of an
 * earlier report are removed; other files are left alone. */
bool gnuplot_draw(const Plot *plots, size_t count, const char *folder, bool png, Error *error);
