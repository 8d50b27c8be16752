/* A game with its options settled, and the positions that its games start from. */
#pragma once

#include "engine/game/game.h"

enum { OPENING_MOVES_MAX = 1000 };

typedef struct {
    const Game *game;
    char spec[STATE_TEXT_SIZE]; /* the standard spelling, such as "subtract-square:start=20" */
    State initial;              /* as `setup` made it */
    State *openings;            /* listed positions to start from instead */
    size_t opening_count;
    bool owns_openings;
    bool shuffled; /* the openings are taken in an order drawn from `shuffle_seed` */
    uint64_t shuffle_seed;
    int opening_moves; /* random moves played before the players take over */
} Rules;

/* Reads `name[:key=value,...]`. Only rules that are given openings need rules_free. */
bool rules_parse(const char *spec, Rules *rules, Error *error);
void rules_free(Rules *rules);

/* Reads a position, with or without spaces around it. */
bool rules_parse_state(const Rules *rules, const char *text, State *state, Error *error);

/* Reads one unfinished position a line; blank lines and comments from '#' on are skipped.
 * `source` names the text in errors. */
bool rules_set_openings(Rules *rules, const char *text, const char *source, Error *error);

/* The start of pair number `pair`. Listed openings are taken in turn, over and over. `moves` is
 * scratch space from game_new_moves. */
void rules_start(const Rules *rules, uint64_t pair, Rng *rng, Move *moves, State *state);
