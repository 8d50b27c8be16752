/* Stored games as SGF, for `arena export`. */
#pragma once

#include "bench/export/records.h"

extern const RecordFormat sgf_format;
