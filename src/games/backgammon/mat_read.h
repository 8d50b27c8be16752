/* Reads a Jellyfish .mat file, as sites and programs write them. */
#pragma once

#include "bench/analysis/analysis.h"

/* A RecordReader. Each game of a match is a transcript of its own, and A is the left player. */
bool mat_read(const char *text, const char *game_spec, RecordedGames *games, Error *error);
