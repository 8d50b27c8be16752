/* One game's ranking, on a card. */
#pragma once

#include "report/report_data.h"

/* Adds nothing if no player is rated. Returns whether it shows a tie. */
bool ranking_add(Text *html, const ReportData *data, const ReportGame *game);
