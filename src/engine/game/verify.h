/* Checks a move generator against brute force: a match judges only the moves that are played, so
 * it would never notice a legal move that the generator leaves out. */
#pragma once

#include "engine/game/rules.h"

typedef enum {
    FLAW_MISSING,   /* legal, but not generated */
    FLAW_EXTRA,     /* generated, but not legal */
    FLAW_DUPLICATE, /* generated twice */
} FlawKind;

typedef struct {
    FlawKind kind;
    State state;
    Move move;
} Flaw;

enum { FLAWS_KEPT = 10 };

typedef struct {
    uint64_t positions;
    uint64_t moves;
    uint64_t flaw_count;
    Flaw flaws[FLAWS_KEPT]; /* the first ones */
} Verification;

/* Compares the generated set with the checker's in one position, and adds to `result`. */
void verify_position(const Game *game, const State *state, Verification *result);

/* The same over `positions` positions from seeded random play. */
Verification verify_game(const Rules *rules, uint64_t seed, uint64_t positions);
