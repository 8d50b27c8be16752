/* A game with its options settled, and the positions that its games start from. */
#pragma once

#include "base/number.h"
#include "engine/game/game.h"

enum { OPENING_MOVES_MAX = 1000 };

typedef struct Book Book; /* engine/game/book.h */

typedef struct {
    int moves; /* running, by each player concerned; 0 for no such rule */
    int score;
} ScoreRule;

/* When the referee ends a game early: see engine/referee/adjudication.h. */
typedef struct {
    ScoreRule resign, draw;
    bool two_sided; /* the winner's scores must agree */
    int draw_after; /* so many moves by each side */
    int most_moves; /* by each player, or 0 */
} Adjudication;

typedef struct {
    const Game *game;
    char spec[STATE_TEXT_SIZE]; /* the standard spelling */
    const char *source;         /* of a user's own game, as they wrote it, and otherwise NULL; */
    const char *directory;      /* and where it was loaded from */
    State initial;              /* as `setup` made it */
    const Book *book;           /* of openings to start from instead; or NULL */
    const char *book_source;    /* its name in errors */
    uint64_t seed; /* for what is drawn across pairs: the order of the book, and the next */
    bool shuffled; /* the book is taken in a random order */
    uint64_t skipped_lines;   /* of the book, in that order, before the first pair's */
    int book_moves;           /* the most that are taken from a line of the book; 0 for all */
    CountRange opening_moves; /* random moves before the players take over */
    bool paired_seeds;        /* a seat has the same seed in both games of a pair */
    bool own_openings;        /* the games of a pair are dealt apart */
    Adjudication adjudication;
} Rules;

/* Reads `name[:key=value,...]`, for a built-in game. */
bool rules_parse(const char *spec, Rules *rules, Error *error);

/* The spec from which the same rules can be had again. */
static inline const char *rules_source(const Rules *rules) {
    return rules->source ? rules->source : rules->spec;
}

/* Fails, with what the game said, if it has failed. Ask before trusting any result of it. */
bool rules_are_sound(const Rules *rules, Error *error);

/* The game as a player sees it that ignores the stakes. */
Rules rules_without_stakes(const Rules *rules);

/* Reads a position, with or without spaces around it. */
bool rules_parse_state(const Rules *rules, const char *text, State *state, Error *error);

/* A start without a book or random moves: `initial`, after the game's own deal if it has one. */
static inline void rules_deal(const Rules *rules, Rng *rng, State *state) {
    game_copy(rules->game, state, &rules->initial);
    if (rules->game->deal)
        rules->game->deal(rules->game, state, rng);
}
