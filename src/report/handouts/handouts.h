/* A page for each entrant of a suite, to hand back. */
#pragma once

#include "bench/match/game_loader.h"
#include "report/selection.h"

typedef struct {
    ReportRequest report; /* its filter may name the suite, a label and one player */
    bool anonymous;       /* classmates go by numbers */
    GameLoader *loader;
    bool trusts; /* a game that this user has not played here may be loaded */
} HandoutsRequest;

/* Returns an array of {"player", "page"}, or NULL. */
json_t *handouts_write(const HandoutsRequest *request, Error *error);
