/* One game's ranking, on a card. */
#pragma once

#include "report/report_data.h"

/* Returns whether it has a tie. */
bool ranking_add_card(Text *html, const ReportData *data, const ReportGame *game);

/* A card of the withdrawals and forfeits in brief, if there are any. */
void ranking_add_troubles(Text *html, const ReportData *data);
