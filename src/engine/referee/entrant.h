/* An entrant is a player spec made ready for one game: checked, fingerprinted, and holding whatever
 * all of its players share (a solved table, weights, a library). Each worker then creates its own
 * Player from it, and a fresh one after a violation. */
#pragma once

#include "engine/referee/strategy.h"

/* Checks and fingerprints a spec without preparing it, which is enough to validate a plan.
 * `rules` must outlive the entrant. `settings` may be NULL. Returns NULL on failure. */
Entrant *entrant_inspect(const char *spec, const Rules *rules, const EntrantSettings *settings,
                         Error *error);

/* The same, and ready for entrant_create_player. */
Entrant *entrant_open(const char *spec, const Rules *rules, const EntrantSettings *settings,
                      Error *error);
void entrant_close(Entrant *entrant); /* accepts NULL */
CLEANUP_POINTER(Entrant, entrant_close);

/* Either of the two. */
typedef Entrant *EntrantMaker(const char *spec, const Rules *rules, const EntrantSettings *settings,
                              Error *error);

Player *entrant_create_player(const Entrant *entrant, Error *error);

/* ---- The registry ----
 * Every kind of player that a spec can name. */

/* NULL-terminated. */
extern const Strategy *strategy_registry[];

/* The strategy that a spec starts with, or NULL. */
const Strategy *strategy_of_spec(const char *spec);
