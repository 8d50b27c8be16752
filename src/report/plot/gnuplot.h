/* Saves plots in a folder, has gnuplot draw them there, and takes the drawings into a page. */
#pragma once

#include "report/plot/plot.h"

/* Fails, saying what to install, unless gnuplot can be run and can draw what is wanted. */
bool gnuplot_check(bool png, Error *error);

/* Leaves NAME.gp, NAME.dat and NAME.svg for each plot, and NAME.png if `png`. The plots of an
 * earlier report are removed; other files are left alone. */
bool gnuplot_draw(const Plots *plots, const char *folder, bool png, Error *error);

/* Adds the plot's drawing from `folder` as an <svg> element, less all that the page's style sheet
 * says for it. All drawings define the same symbols, so only one of a page needs `with_symbols`. */
bool gnuplot_embed(Text *html, const Plot *plot, const char *folder, bool with_symbols,
                   Error *error);
