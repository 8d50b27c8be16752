/* A suite's result: each game's standings, who was withdrawn, and who lost games by a fault. The
 * terminal, the exports, the report and the handouts all show this one. */
#pragma once

#include "bench/run/standings.h"
#include "bench/run/suite.h"
#include "bench/store/store.h"

/* `Ranking ranking = {.suite = suite}` is empty and ready. */
typedef struct {
    Suite *suite;
    bool owns_suite;
    VECTOR(Standings) tables; /* in the suite's order; one may have only withdrawn players */
    size_t unfinished;        /* matches */
    Verdict worst;            /* of their tests */
    bool any_done, any_test, any_lost;
} Ranking;

/* Ranks the suite's runs, and on the way shows each to `visit`, unless that is NULL. */
typedef bool EntryVisitor(void *context, const SuiteEntry *entry, Error *error);
bool ranking_gather(Ranking *ranking, Store *store, EntryVisitor *visit, void *context,
                    Error *error);

/* The same for the stored suite that ranking_find_suite finds. */
bool ranking_open(Ranking *ranking, Store *store, int64_t id, const char *label, Error *error);
void ranking_free(Ranking *ranking);
CLEANUP_VALUE(Ranking, ranking_free);

/* The suite with this id, or for 0 the latest, that has the label unless it is NULL. Fails, saying
 * so, if there is none. */
bool ranking_find_suite(Store *store, int64_t id, const char *label, int64_t *found, Error *error);

/* As in a gate: a failed test outweighs one that could not be played, and that an undecided one.
 * With VERDICT_ERROR it sets `error`. */
Verdict ranking_verdict(const Ranking *ranking, Error *error);

/* Adds a run's faults to its players' versions; unless `only` is NULL, to that player's alone. In a
 * ranking, games against a withdrawn player count only for that one. */
bool ranking_count_faults(Standings *standings, Store *store, const Run *run, const char *only,
                          Error *error);

/* The evidence of the first of a player's forfeits for that cause. */
bool ranking_find_fault(Store *store, const Version *player, Cause cause, Violation *violation,
                        Error *error);

/* NULL if the suite has no such game. */
Standings *ranking_table(const Ranking *ranking, const char *game);
