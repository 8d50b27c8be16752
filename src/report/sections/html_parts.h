/* The parts of a page that several sections use. */
#pragma once

#include "report/plot/axis.h"
#include "report/report_data.h"

/* The player's name after a dot of its colour. */
void html_part_player(Text *html, Colour colour, const char *name);

/* A badge; "pass" and "fail" have their colours, and any other word that of doubt. */
void html_part_verdict(Text *html, const char *word);

/* Items of a <dl class=facts>. */
void html_part_fact(Text *html, const char *term, const char *value);
void html_part_record(Text *html, Scoreline record);
/* Its rank, score and record. */
void html_part_standing(Text *html, const Standings *standings, const Standing *player,
                        const char *rank_term);

/* A phrase whose interval is in small print. */
void html_part_estimate(Text *html, Phrase phrase);

/* The board of a forfeit, and what the player said. `command`, if not empty, shows the game. */
void html_part_evidence(Text *html, const char *game, const Violation *violation,
                        const char *command);

/* The seed and command of one run. */
void html_part_run_source(Text *html, const ReportRun *entry);

/* The same for all the runs of a game, or a link to them if there are many. */
void html_part_game_source(Text *html, const ReportData *data, const ReportGame *game);
