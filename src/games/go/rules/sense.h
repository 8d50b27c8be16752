/* The little that the built-in players know about Go. Their play depends on every detail of it.
 *
 * An eye is an empty point with only one side's stones next to it, unless the other side holds two
 * of its diagonals, or one on the edge. A sensible move is a legal one that is no suicide and fills
 * no eye of the mover's. `barred` are the moves that superko forbids. */
#pragma once

#include "games/go/rules/position.h"

/* A uniformly drawn sensible move, or the pass if there is none. */
Move go_random_move(const Go *position, const Move *barred, size_t barred_count, Rng *rng);

/* What a tree search should try, and how many: the sensible moves, or the pass if there is none.
 * A mover who is not behind, and could only go into atari, may also pass, which keeps a seki. */
size_t go_search_moves(const Go *position, const Move *barred, size_t barred_count,
                       Move moves[GO_MOVES_MAX]);

/* How good an unfinished position looks for Black. */
int go_value(const Go *position);
