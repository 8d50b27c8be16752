/* The matches that one section of a suite file calls for. */
#pragma once

#include "bench/run/suite.h"
#include "bench/runner/runner.h"
#include "bench/suite/suite_file.h"

/* Gets each match in turn, with its game and players filled in, and may change its other settings.
 * `name` is the section's, made unique among its matches. The caller adds file and line to errors.
 */
typedef bool PairingVisitor(void *context, const char *name, const Rules *rules, Plan *plan,
                            Error *error);

/* A [swiss] section has no matches yet, so each of its players is shown against the next.
 *
 * `settings` is copied for each match. A player that cannot play one of several games sits that one
 * out; one that a pattern found and that cannot play at all is withdrawn from `suite`. */
bool pairings_visit(const Runner *runner, const SuiteFile *file, const Section *section,
                    const Plan *settings, Suite *suite, PairingVisitor *visit, void *context,
                    Error *error);
