/* A suite's result: each game's standings, who was withdrawn, and who lost games by a fault. The
 * terminal, the exports, the report and the handouts all show this one. */
#pragma once

#include "bench/run/standings.h"
#include "bench/run/suite.h"
#include "bench/store/store.h"

typedef struct {
    const char *game;
    Standings standings;
    /* By a player's name and then by cause, {"count", "run", "game"}, the last two being of the
     * first case. Games against a withdrawn player count only for that player. */
    json_t *faults;
} GameTable;

/* `Ranking ranking = {.suite = suite}` is empty and ready. */
typedef struct {
    Suite *suite;
    GameTable *tables; /* in the suite's order; one may have only withdrawn players */
    size_t count, capacity;
    size_t unfinished; /* matches */
} Ranking;

/* Takes in an entry whose run is open. */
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

/* NULL if the suite has no such game. */
const GameTable *ranking_table(const Ranking *ranking, const char *game);
