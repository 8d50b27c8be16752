/* The plots of one match. */
#pragma once

#include "report/page.h"
#include "report/report_data.h"

/* `colours` are the players', by Role. */
void match_plots_add(Page *page, const Run *run, const Colour colours[2], const Text *source);
