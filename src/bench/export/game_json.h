/* A stored game as JSON, for `arena games`, `replay` and `export`. */
#pragma once

#include "bench/store/store.h"

/* Always the same members in the same order, null where they do not apply. */
json_t *game_json(int64_t run, const StoredGame *game);

/* Adds cause, reason, position, reply and stderr; all null for NULL. */
void game_json_put_violation(json_t *json, const Violation *violation);

/* "win", "draw" or "loss" */
const char *game_result_name(int points);
