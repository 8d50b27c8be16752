/* A backgammon run as a Jellyfish .mat file: one money session, with A on the left. */
#pragma once

#include "bench/store/store.h"

/* Fails for a run that the format cannot hold. */
bool mat_accepts(const Run *run, Error *error);

/* Writes the games of `run` that `filter` picks. A forfeit is written as a resignation. */
bool mat_write(Store *store, const Run *run, const GameFilter *filter, FILE *out, Error *error);
