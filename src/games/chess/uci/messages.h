/* The lines of UCI, which are words with any blanks between them. A turn is `position` and `go` to
 * the engine, and `info` back. Each reader of those is given what follows the line's first word,
 * and each writer adds a whole line. */
#pragma once

#include "engine/game/rules.h"
#include "engine/referee/player.h"
#include "games/chess/rules/position.h"

/* A piece of a line, with no NUL. */
typedef struct {
    const char *text;
    size_t length;
} UciWord;

/* Takes the next word off `*rest`. It is empty at the end of the line. */
static inline UciWord uci_next_word(const char **rest) {
    const char *start = *rest;
    while (*start && (unsigned char)*start <= ' ')
        start++;
    for (*rest = start; (unsigned char)**rest > ' ';)
        ++*rest;
    return (UciWord){start, (size_t)(*rest - start)};
}

static inline bool uci_word_is(UciWord word, const char *text) {
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

/* Takes the words before `keyword`, and that too, or all if it is NULL or never comes. Returns them
 * as they were spaced, to be freed. */
char *uci_next_phrase(const char **rest, const char *keyword);

/* False unless it has the form of a move, which may still be illegal. */
bool uci_read_move(UciWord word, const Chess *position, Move *move);

/* The `position` of a game so far. It is kept between turns, so that only new moves are spelt.
 * `UciPosition position = {0}` is ready. */
typedef struct {
    Text line; /* without its end */
    State start;
    Chess reached;
    VECTOR(Move) moves;
    VECTOR(uint64_t) keys; /* of the start, and of the position after each move */
} UciPosition;

void uci_write_position(UciPosition *position, const Game *game, const Request *request,
                        Text *text);
void uci_position_free(UciPosition *position);

/* Plays it into `record`. A caller may play on past a draw, and the record then starts there. */
bool uci_read_position(const char *rest, const Rules *rules, GameRecord *record, Error *error);

/* `side` is to move. Where `clocks` is NULL or sets it no limit, it gets a tenth of a second. */
void uci_write_go(const Clocks *clocks, unsigned side, Text *text);

/* Returns whether the move must be held back until `stop` or `ponderhit`. Only the sender can judge
 * a loss on time, so these clocks have a margin that never runs out. */
bool uci_read_go(const char *rest, Clocks *clocks);

/* What an engine has said of one search. It starts zeroed. */
typedef struct {
    uint64_t nodes;
    int32_t score;                  /* as in a Reply */
    int16_t depth, selective_depth; /* of that score */
    bool scored;
    bool exact; /* the score is no mere bound */
} UciSearch;

typedef struct {
    UciSearch search;  /* what this line alone says */
    bool names_score;  /* it has the word, even if no score follows */
    bool of_best_line; /* and not of a lesser one under MultiPV */
    bool kept;         /* its score is now the search's */
    const char *pv;    /* what follows that word, or "" */
} UciInfo;

/* `search` keeps the latest score of the best line, and prefers an exact one. */
UciInfo uci_read_info(const char *rest, UciSearch *search);

/* What is wrong with a principal variation. */
typedef struct {
    const char *what; /* in the words that testing frameworks look for; NULL if it is sound */
    UciWord move;     /* at fault, or empty */
    bool of_mate;     /* it can be played, but is not the mate that its score promises */
} PvFlaw;

/* `position` is as uci_write_position left it, and is left so. */
PvFlaw uci_check_pv(UciPosition *position, const UciInfo *info);

/* Whether it is like e2e4 or e7e8q, in small letters. */
bool uci_is_move(UciWord word);

/* The mate in a score, counted in the winner's moves and negative for the loser; or 0. */
int64_t uci_mate_in(int64_t score);

/* Adds nothing for a reply with no score. */
void uci_write_info(const Reply *reply, Text *text);

/* ---- The options that an engine declares, and the commands that set them ---- */

typedef enum { UCI_STRING, UCI_CHECK, UCI_SPIN, UCI_COMBO, UCI_BUTTON } UciOptionType;

typedef struct {
    char *name;
    UciOptionType type;
    double usual, low, high; /* of a spin */
    bool fractional;         /* one of those has a decimal point */
    bool names_empty;        /* its default is "<empty>", so it knows that word */
    Strings choices;         /* of a combo */
} UciOption;

enum { UCI_OPTIONS_MAX = 10000 };

typedef VECTOR(UciOption) UciOptions;

/* Takes note of what follows the word `option`, unless it has no name or there are too many. */
void uci_options_declare(UciOptions *options, const char *rest);
void uci_options_free(UciOptions *options);

/* Adds a `setoption` line for each wanted option, and for Chess960. Refuses what the engine has not
 * declared, with the nearest thing that it has. */
bool uci_options_write(const UciOptions *options, const PlayerOptions *wanted, bool is_960,
                       Text *text, Error *error);

const UciOption *uci_options_find(const UciOptions *options, const char *name);

/* How many threads the engine will think on; 0 if it does not say. */
int uci_options_threads(const UciOptions *options, const PlayerOptions *wanted);
