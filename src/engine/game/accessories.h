/* What only some games have, beyond their rules. General code asks game_accessories for these, and
 * never tests which game it has. Any member of Accessories but the first may be left out. */
#pragma once

#include "engine/game/game.h"

/* Measures the luck of each roll, for --luck-adjust. An open meter is for one thread. */
typedef struct {
    void *(*open)(Error *error); /* NULL on failure */
    void (*close)(void *meter);
    /* In points, for the side to move, of the roll that led to this PHASE_MOVE state. Its
     * expectation must be exactly zero, and it must be the same on every CPU. */
    double (*of_roll)(void *meter, const State *rolled);
} LuckMeter;

enum { OUTCOMES_MAX = 8 };

/* An analyser's opinion of a move, for the side that made it. */
typedef struct {
    Roll roll;                    /* that the move was made with, in a game of chance; else 0 */
    bool forced;                  /* there was no other move */
    double equity;                /* the points to expect after it, or NAN */
    double chances[OUTCOMES_MAX]; /* of the analyser's `outcomes`, after it */
    Move best;                    /* the move itself, if nothing better was found */
    double best_win_chance;
    double cost;         /* in points, against the best move */
    double luck;         /* of the roll, as a LuckMeter has it; only in a game with stakes */
    const char *verdict; /* what players call a move of that cost; NULL for a fair one */
} MoveReview;

/* Each of the last three is the least cost that earns its name. */
static inline const char *verdict_of_cost(double cost, double doubtful, double error,
                                          double blunder) {
    return cost >= blunder    ? "blunder"
           : cost >= error    ? "error"
           : cost >= doubtful ? "doubtful"
                              : NULL;
}

/* Reviews moves more closely than a player can be made to. */
typedef struct {
    void *(*open)(Error *error); /* NULL on failure */
    void (*close)(void *analyser);
    MoveReview (*review)(void *analyser, const State *state, Move legal_move);
    const char *player;                 /* the spec of the one that always plays its best move */
    const char *outcomes[OUTCOMES_MAX]; /* JSON keys, of which the first is "win" */
} Analyser;

typedef struct {
    Move move;
    int depth; /* to which it was followed */
    double equity;
    double chances[OUTCOMES_MAX]; /* of the analyser's `outcomes` */
} RankedMove;

/* These are defined by the layers that use them. */
struct ArenaGame;
struct ArenaPlugin;                         /* arena/plugin.h */
typedef struct BookFormat BookFormat;       /* engine/game/book.h */
typedef struct JsonFormat JsonFormat;       /* engine/players/json/format.h */
typedef struct RecordedGames RecordedGames; /* bench/analysis/analysis.h */
typedef struct RecordFormat RecordFormat;   /* bench/export/exporter.h */

typedef struct {
    const Game *game;
    const JsonFormat *json_format;     /* for outside players, in place of the game's own text */
    const RecordFormat *record_format; /* for `arena export` */
    /* Reads the games in a file's text, for `arena analyse`. `game_spec` may be NULL. */
    bool (*read_games)(const char *text, const char *game_spec, RecordedGames *games, Error *error);
    /* The format of a book with this text, which has no NUL after it; NULL for the plain one. */
    const BookFormat *(*book_format)(const char *text, size_t size);
    const LuckMeter *luck_meter;
    /* JavaScript that draws a position for a web page; report/viewer/viewer.js says how. */
    const char *script;
    /* The player that judges moves, unless `perfect` can. A large game must name an engine, or
     * none. */
    const char *judge;
    const Analyser *analyser; /* stands in for that player */
    /* For `arena moves --rank`: fills in an entry for each legal move, the best first. */
    bool (*rank)(const Game *game, const State *state, RankedMove *ranked, Error *error);
    int clear_lead; /* about the `value` at which the leader wins three games in four */
    const char *stakes_name, *play_name; /* for moves about the stakes, and for the others */
    const char *double_win, *triple_win; /* what wins of 2 and 3 points are called */
    /* An opening book of positions that players often get wrong, for `arena verify --player`. Side
     * 0 is to move in each. */
    const char *traps;
    const char *expert; /* the player that gives hints in `arena play`, and is its usual opponent */
    /* For what arena/plugin.h has for this game alone: fills in those functions, and says whether a
     * plugin decides about the stakes. */
    void (*show_to_plugin)(const Game *game, struct ArenaGame *shown);
    bool (*plugin_knows_stakes)(const struct ArenaPlugin *plugin);

    bool pasted_results; /* its programmers quote pair counts and normalized Elo */
    bool trained;        /* the trainings in a database are of this game */
} Accessories;
