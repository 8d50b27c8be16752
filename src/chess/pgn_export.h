/* Stored games as PGN, for `arena export`. */
#pragma once

#include "bench/export/records.h"

extern const RecordFormat pgn_format;
