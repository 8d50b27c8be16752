/* Stored games as PGN, for `arena export` and `arena fastchess`. */
#pragma once

#include "bench/export/records.h"

extern const RecordFormat pgn_format;

/* What a move's comment gives beyond its score, depth and time. */
typedef struct {
    bool nodes, selective_depth;
} PgnDetail;

/* Adds the game that `replay` has just followed to `pgn`, and its outcome, such as
 * "1-0 {White mates}", to `outcome`. Either may be NULL. */
void pgn_export_game(const Replay *replay, const StoredGame *stored, PgnDetail detail, Text *pgn,
                     Text *outcome);
