/* Forgiving readers for positions and moves. Each skips blanks and ignores letter case, and moves
 * `*at` past what it has read only if it succeeds. */
#pragma once

#include "base/error.h"

#include <stdint.h>

const char *scan_past_blanks(const char *at);

bool scan_word(const char **at, const char *word);

/* Any one of `characters`. */
bool scan_any(const char **at, const char *characters);

/* Decimal digits that make a number in low..high. */
bool scan_number(const char **at, unsigned low, unsigned high, unsigned *number);

/* Whether only blanks are left. */
bool scan_end(const char *at);

/* The end of a position: "p1" or "p2" for the side to move, or nothing, which keeps `*side`. */
bool scan_mover(const char *at, uint8_t *side, Error *error);

/* A whole text that is one number in 1..count, as the move 0..count-1. `noun` is what it names. */
bool scan_numbered_move(const char *text, const char *noun, unsigned count, uint64_t *move,
                        Error *error);
