/* A page for each entrant of a suite, to hand back. It has nothing that another's program wrote,
 * and names none of the teacher's folders. */
#pragma once

#include "bench/runner/runner.h"
#include "report/report_data.h"

typedef struct {
    ReportRequest report; /* its filter may name the suite, a label and one player */
    bool anonymous;       /* classmates go by numbers */
    const Runner *runner; /* which is warned of a game that cannot be shown */
} HandoutsRequest;

/* Returns an array of {"player", "page"}, or NULL. */
json_t *handouts_write(const HandoutsRequest *request, Error *error);
