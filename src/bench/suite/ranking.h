/* A suite's result: each game's standings, who was withdrawn, and who lost games by a fault. The
 * terminal, the exports, the report and the handouts all show this one. */
#pragma once

#include "bench/run/standings.h"
#include "bench/run/suite.h"
#include "bench/store/store.h"

/* The games that a player lost by one cause, and the first of them. */
typedef struct {
    Cause cause;
    uint64_t count;
    int64_t run;
    uint64_t game;
} FaultCount;

typedef struct {
    FaultCount items[CAUSE_OUT_OF_TIME + 1]; /* in the order that they came */
    size_t count;
} Faults;

typedef struct {
    const char *game;
    Standings standings;
    Map faults; /* by a player's name. Games against a withdrawn player count only for that one */
} GameTable;

/* `Ranking ranking = {.suite = suite}` is empty and ready. */
typedef struct {
    Suite *suite;
    GameTable *tables; /* in the suite's order; one may have only withdrawn players */
    size_t count, capacity;
    size_t unfinished; /* matches */
    Verdict worst;     /* of their tests */
    bool any_done, any_test, any_lost;
} Ranking;

/* Takes in an entry whose run is open, or is lost. */
bool ranking_add(Ranking *ranking, Store *store, const SuiteEntry *entry, Error *error);
/* Once, after the last entry. */
void ranking_rate(Ranking *ranking);
void ranking_free(Ranking *ranking); /* but not its suite */

/* All of that for a stored suite of matches. Succeed or not, it needs ranking_close. */
bool ranking_open(Ranking *ranking, Store *store, int64_t suite, Error *error);
void ranking_close(Ranking *ranking);
CLEANUP_VALUE(Ranking, ranking_close);

/* The suite with this id, or for 0 the latest, that has the label unless it is NULL. Fails, saying
 * so, if there is none. */
bool ranking_find_suite(Store *store, int64_t id, const char *label, int64_t *found, Error *error);

/* As in a gate: a failed test outweighs one that could not be played, and that an undecided one.
 * With VERDICT_ERROR it sets `error`. */
Verdict ranking_verdict(const Ranking *ranking, Error *error);

/* NULL if it has none. */
static inline const Faults *ranking_faults(const GameTable *table, const char *player) {
    return map_find(&table->faults, player);
}

/* NULL if the suite has no such game. */
const GameTable *ranking_table(const Ranking *ranking, const char *game);
