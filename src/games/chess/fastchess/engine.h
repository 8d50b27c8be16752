/* What follows -engine and -each, as a [player] of a suite. */
#pragma once

#include "bench/suite/ini.h"
#include "games/chess/fastchess/words.h"

/* Adds the section. Where both lists have a key, `shared` has the last word. */
bool fastchess_add_engine(Ini *suite, Words own, Words shared, Error *error);

/* Adds a setting of a match to `section`, unless arena would refuse its value. */
bool fastchess_set(Section *section, const char *key, const char *value, Error *error);
