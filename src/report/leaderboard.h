/* One game's ranking as a table: the same figures and remarks on the terminal, on a page, in CSV
 * and in JSON. */
#pragma once

#include "base/table.h"
#include "bench/stats/phrases.h"
#include "bench/suite/ranking.h"

/* ---- For people ---- */

typedef enum {
    LEADERBOARD_ELO = 1,
    LEADERBOARD_POINTS = 2, /* left out where a win is always worth 1 */
    LEADERBOARD_GAMES = 4,
    LEADERBOARD_SCORE = 8,
    LEADERBOARD_AGAINST_ALL = 16, /* left out where all met equally often */
} LeaderboardFigure;

/* Columns for the rank, the name and a set of figures. The caller may add more. */
Table leaderboard_new(const Standings *standings, unsigned figures);
void leaderboard_add(Table *table, const Standings *standings, unsigned figures,
                     const Standing *player);

Phrase leaderboard_record(Scoreline record); /* 12 – 0 – 8 */

/* One player's rank and figures, in large print. */
void leaderboard_write_player(Text *html, const Standings *standings, const Standing *player,
                              const char *rank_term);

/* Adds "lost 4 games by a forfeit or on time", their causes, and its score in
 * the games that nobody lost in that way. */
void leaderboard_write_faults(const Standing *player, Text *text);

/* A column of sentences that the ranks cannot be judged without: what they go by, and the pairings
 * that faults decided, that disputed games leave open, or in which wins and points disagree. */
Table leaderboard_remarks(const Standings *standings);

/* ---- For programs ---- */

/* A row for each player of each game, the best first, and then for each withdrawn one. */
Table leaderboard_rows(const Ranking *ranking);

/* {"game", "players"}, with each player's score against each other. */
json_t *leaderboard_json(const Standings *standings);
