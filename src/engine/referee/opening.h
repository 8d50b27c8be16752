/* How a pair of games starts: from a line of the book or the game's own deal, and then perhaps some
 * random moves. */
#pragma once

#include "engine/game/book.h"
#include "engine/referee/record.h"

/* The random streams of a pair, under the match's seed. The last four are for its seats. */
enum { STREAM_DICE, STREAM_COUNTS, STREAM_SEATS = 4, PAIR_STREAMS = 8 };

/* Games start from `book`, which must outlive the rules, as must `source`, its name in errors.
 * Fails unless each line leaves a game to play. Of a mapped book only the first lines are checked
 * now, and the others as they are played. */
bool opening_use_book(Rules *rules, Book *book, const char *source, Error *error);

/* What games start from, before any deal or random moves: the book's lines, or one position. */
size_t opening_root_count(const Rules *rules);
bool opening_root(const Rules *rules, size_t index, State *state, Error *error);

/* Starts `record` as pair number `pair` starts, drawing on `rng`, whose rest are the dice. The
 * book's lines are taken in turn, over and over. `moves` is scratch space from game_new_moves. */
bool opening_deal(const Rules *rules, uint64_t pair, Rng rng, Move *moves, GameRecord *record,
                  Error *error);

/* Whether the game's own deal or dice make one pair differ from the next. */
bool opening_varies(const Rules *rules);

/* Whether every pair starts from the same position. */
static inline bool opening_is_fixed(const Rules *rules) {
    return !rules->book && !rules->game->deal && rules->opening_moves.most == 0;
}
