/* The options of `go:size=9,komi=7`, and the start that they describe. */
#pragma once

#include "games/go/rules/position.h"

extern const Option go_options[];

/* `values` parallel go_options. The start has its handicap stones. */
bool go_start(const OptionValue *values, Go *start, Error *error);

uint16_t go_usual_move_limit(uint8_t size);

/* The value of the option `ko` that chooses this rule. */
const char *go_ko_name(GoKo ko);
