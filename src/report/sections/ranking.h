/* One game's ranking, on a card. */
#pragma once

#include "report/survey.h"

/* Adds nothing if no player is rated. Returns whether it shows a tie. */
bool ranking_add(Text *html, const Survey *survey, const SurveyGame *game);
