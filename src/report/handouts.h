/* A page for each entrant of a suite, to hand back. It has nothing that another's program wrote,
 * and names none of the teacher's folders. */
#pragma once

#include "bench/runner/runner.h"
#include "report/report_data.h"

/* Returns {"handouts": [{"player", "page"}]}, or NULL. The request's filter may name the suite, a
 * label and one player. If `anonymous`, classmates go by numbers. `runner` is warned of a game that
 * cannot be shown. */
json_t *handouts_write(const ReportRequest *request, bool anonymous, const Runner *runner,
                       Error *error);
