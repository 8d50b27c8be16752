/* A page for each entrant of a suite, to hand back. */
#pragma once

#include "report/handouts/handout.h"

/* Returns an array of {"player", "page"}, or NULL. */
json_t *handouts_write(const HandoutsRequest *request, Error *error);
