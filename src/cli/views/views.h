/* Results on the terminal, or as JSON. */
#pragma once

#include "bench/run/suite.h"
#include "bench/store/store.h"
#include "bench/suite/planner.h"
#include "cli/command.h"
#include "report/leaderboard.h"
#include "report/overall.h"

/* ---- Matches ---- */

bool summary_print(Store *store, const Run *run, const char *database, Error *error);

/* The position, the reply and the stderr of a violation, as far as it has them. */
void summary_print_evidence(const Violation *violation, const char *indent);

/* The same after its reason. */
void summary_print_violation(const Violation *violation, const char *indent);

/* Elo and nElo, LOS, the games, the pairs, and for a test its ratio, in the lines of fastchess,
 * which programmers paste into pull requests and read with scripts. What the games do not give is
 * "n/a". */
void summary_print_pasted(const Run *run);

/* ---- Suites ---- */

/* What would be played, with the `reasons` of reuse_runs, or NULL, and how long it would take. */
void suite_view_plan(const Args *args, const Suite *suite, const Strings *reasons,
                     Forecast forecast);

/* The tables of a suite of matches. */
Status suite_view_results(const Args *args, Suite *suite, Error *error);

/* ---- Rankings ---- */

/* Where it spans games, each strategy in each; then each game's ranks, with every pairing's score
 * if `crossed`, unless there are too many players for that, and else with each player's. */
void ranking_view(const Ranking *ranking, bool crossed);
void ranking_view_withdrawals(const Suite *suite);

/* ---- Gates ---- */

/* --junit and --markdown, and a check that they overwrite nothing that matters. */
extern const Flag gate_view_flags[];
bool gate_view_check_files(const Args *args, Error *error);

/* A line for each of an entry's checks; and if one did not pass, how to see that again. */
void gate_view_check(Store *store, const Suite *gate, const SuiteEntry *entry);

/* The last line or the JSON, and the files that --junit and --markdown ask for. */
Status gate_view_verdict(const Args *args, const Suite *gate, Error *error);

/* For a gate that could not be planned. Unless the usage was wrong, those files say why. */
Status gate_view_unplanned(const Args *args, const Error *error);

/* `arena verify --player`: plays a few games, and says what the player got wrong. */
Status verify_player(const Args *args, Error *error);
