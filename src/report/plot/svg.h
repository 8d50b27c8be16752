/* gnuplot's SVG files, made fit to stand inside a page. */
#pragma once

#include "report/plot/plot.h"

/* Adds the plot's drawing from `folder` as an <svg> element, less all that the page's style sheet
 * says for it. All drawings define the same symbols, so only one of a page needs `with_symbols`. */
bool svg_embed(Text *html, const Plot *plot, const char *folder, bool with_symbols, Error *error);
