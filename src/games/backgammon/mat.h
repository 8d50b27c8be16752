/* A backgammon run as a Jellyfish .mat file: one money session, with A on the left. A forfeit is
 * written as a resignation. */
#pragma once

#include "bench/export/records.h"

extern const RecordFormat mat_format;
