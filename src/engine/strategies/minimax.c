/* `minimax`: alpha-beta search to a fixed depth, with iterative deepening and a transposition
 * table. Where chance has its turn it takes the expectation. Of two wins it prefers the quicker,
 * and of two losses the slower. */
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"
#include "engine/strategies/evaluate.h"

enum {
    SCORE_INFINITE = 1 << 30,
    SCORE_DECIDED = SCORE_A_POINT / 2,
    DEPTH_TO_THE_END = UINT8_MAX, /* of a search that met only finished games */
    TABLE_BITS_MAX = 20,
    NO_MOVE = UINT16_MAX,
    DEPTH_MAX = 64,
};

typedef enum __attribute__((packed)) { BOUND_EXACT, BOUND_LOWER, BOUND_UPPER } Bound;

typedef struct {
    uint64_t key;
    int32_t score;
    uint16_t best; /* in the generator's order */
    uint8_t depth;
    Bound bound;
} Transposition;

typedef struct {
    int32_t promise;
    uint16_t index;
} Candidate;

typedef struct {
    Builtin base;
    const Game *game;
    int depth;
    Move *moves;           /* most_moves for each ply, */
    Candidate *candidates; /* and the order to try them in */
    Transposition *table;
    uint64_t table_mask;
    uint64_t salt;    /* in every key, and new for each choice, which empties the table for free */
    uint64_t guesses; /* how often a score has rested on the heuristic */
    int score;        /* of the last choice; SCORE_INFINITE if it was forced */
    bool cancelled;
} Minimax;

typedef struct {
    int alpha, beta;
} Window;

/* Moves a win or a loss `plies` further off. The table counts from the position, not the root. */
static int delayed(int score, int plies) {
    if (abs(score) < SCORE_DECIDED)
        return score;
    return score > 0 ? score - plies : score + plies;
}

static int search_moves(Minimax *search, const State *state, int depth, int ply, Window window);

static int search_rolls(Minimax *search, const State *state, int depth, int ply);

/* The score for `side` of what a roll has led to, which is nearly always its own move. A
 * further roll costs a level, as there may be no end to them. */
static int score_rolled(Minimax *search, const State *rolled, unsigned side, int depth, int ply) {
    if (rolled->turn.phase == PHASE_OVER || (rolled->turn.phase == PHASE_ROLL && depth == 1)) {
        search->guesses += rolled->turn.phase != PHASE_OVER;
        return delayed(evaluate_score(search->game, rolled, side), ply);
    }
    const int score =
        rolled->turn.phase == PHASE_ROLL
            ? search_rolls(search, rolled, depth - 1, ply)
            : search_moves(search, rolled, depth, ply, (Window){-SCORE_INFINITE, SCORE_INFINITE});
    return rolled->turn.side == side ? score : -score;
}

/* A bound on one roll says nothing about the mean, so each is searched with the whole window. */
static int search_rolls(Minimax *search, const State *state, int depth, int ply) {
    Chance chances[CHANCES_MAX];
    int64_t total = 0;
    int64_t weight = 0;
    for (size_t i = search->game->chances(search->game, state, chances); i-- > 0;) {
        State rolled;
        game_after_roll(search->game, &rolled, state, chances[i].roll);
        total += (int64_t)chances[i].weight *
                 score_rolled(search, &rolled, state->turn.side, depth, ply);
        weight += chances[i].weight;
    }
    return weight ? (int)(total / weight) : 0;
}

/* The score of `move` for its player, searched `depth` moves deep, counting itself. */
static inline int score_move(Minimax *search, const State *state, Move move, int depth, int ply,
                             Window window) {
    const unsigned side = state->turn.side;
    State after;
    game_after(search->game, &after, state, move);
    if (depth == 1 || after.turn.phase == PHASE_OVER) {
        search->guesses += after.turn.phase != PHASE_OVER;
        return delayed(evaluate_score(search->game, &after, side), ply + 1);
    }
    const int sign = after.turn.side == side ? 1 : -1;
    if (after.turn.phase == PHASE_ROLL)
        return sign * search_rolls(search, &after, depth - 1, ply + 1);
    const Window theirs = sign > 0 ? window : (Window){-window.beta, -window.alpha};
    return sign * search_moves(search, &after, depth - 1, ply + 1, theirs);
}

/* The last move before the horizon is too cheap to be worth ordering or remembering. */
static int search_horizon(Minimax *search, const State *state, int ply, Window window) {
    Move *moves = search->moves + (size_t)ply * search->game->most_moves;
    const size_t count = game_generate(search->game, state, moves);
    int best = -SCORE_INFINITE;
    for (size_t i = 0; i < count && best < window.beta; i++) {
        const int score = score_move(search, state, moves[i], 1, ply, window);
        best = score > best ? score : best;
    }
    return best;
}

static void rate_moves(const Game *game, const State *state, const Move *moves,
                       Candidate *candidates, size_t count) {
    for (size_t i = 0; i < count; i++) {
        State after;
        game_after(game, &after, state, moves[candidates[i].index]);
        candidates[i].promise = evaluate_score(game, &after, state->turn.side);
    }
}

static void swap(Candidate *a, Candidate *b) {
    const Candidate kept = *a;
    *a = *b;
    *b = kept;
}

static void bring_best_first(Candidate *candidates, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = candidates[i].promise > candidates[best].promise ? i : best;
    swap(&candidates[0], &candidates[best]);
}

/* Tries the move `hint` first, and rates the others only if that does not settle it. Fills in the
 * score and the best move of `result`. */
static void search_in_order(Minimax *search, const State *state, int depth, int ply, Window window,
                            size_t hint, Transposition *result) {
    Move *moves = search->moves + (size_t)ply * search->game->most_moves;
    Candidate *candidates = search->candidates + (size_t)ply * search->game->most_moves;
    const size_t count = game_generate(search->game, state, moves);
    for (size_t i = 0; i < count; i++)
        candidates[i].index = (uint16_t)i;
    const size_t hinted = hint < count;
    swap(&candidates[0], &candidates[hinted ? hint : 0]);
    result->score = -SCORE_INFINITE;
    for (size_t i = 0; i < count && window.alpha < window.beta && !search->cancelled; i++) {
        if (i == hinted)
            rate_moves(search->game, state, moves, candidates + i, count - i);
        if (i >= hinted)
            bring_best_first(candidates + i, count - i);
        const int score = score_move(search, state, moves[candidates[i].index], depth, ply, window);
        if (score > result->score) {
            result->score = score;
            result->best = candidates[i].index;
            window.alpha = score > window.alpha ? score : window.alpha;
        }
    }
}

/* The score for the side to move; outside the window, only a bound on it. */
static int search_moves(Minimax *search, const State *state, int depth, int ply, Window window) {
    if (depth == 1)
        return search_horizon(search, state, ply, window);
    search->cancelled = search->cancelled || entrant_cancelled(search->base.entrant);
    if (search->cancelled)
        return 0;
    const uint64_t hash = game_hash_state(search->game, state);
    Transposition *entry = &search->table[hash & search->table_mask];
    Transposition result = {.key = hash ^ search->salt};
    const bool known = entry->key == result.key;
    if (known && entry->depth >= depth) {
        const int score = delayed(entry->score, ply);
        if (entry->bound == BOUND_EXACT ||
            (entry->bound == BOUND_LOWER ? score >= window.beta : score <= window.alpha)) {
            search->guesses += entry->depth != DEPTH_TO_THE_END;
            return score;
        }
    }
    const uint64_t guesses = search->guesses;
    search_in_order(search, state, depth, ply, window, known ? entry->best : NO_MOVE, &result);
    const int score = result.score;
    result.score = delayed(score, -ply);
    result.depth = search->guesses == guesses ? DEPTH_TO_THE_END : (uint8_t)depth;
    result.bound = score >= window.beta    ? BOUND_LOWER
                   : score <= window.alpha ? BOUND_UPPER
                                           : BOUND_EXACT;
    *entry = result;
    return score;
}

/* Finds the first of the best moves in `search->moves`, starting from the guess in `*best`. */
static int search_root(Minimax *search, const State *state, size_t count, int depth, size_t *best) {
    const size_t guess = *best;
    Window window = {-SCORE_INFINITE, SCORE_INFINITE};
    int best_score = score_move(search, state, search->moves[guess], depth, 0, window);
    for (size_t i = 0; i < count; i++) {
        if (i == guess)
            continue;
        window.alpha = best_score - (i < *best);
        const int score = score_move(search, state, search->moves[i], depth, 0, window);
        if (score > window.alpha) {
            best_score = score;
            *best = i;
        }
    }
    return best_score;
}

static void shuffle(Move *moves, size_t count, Rng *rng) {
    for (; count > 1; count--) {
        const uint32_t drawn = rng_below(rng, (uint32_t)count);
        const Move move = moves[drawn];
        moves[drawn] = moves[count - 1];
        moves[count - 1] = move;
    }
}

/* Draws one of the best moves, by the position and the seed alone, not by earlier searches. */
static bool minimax_turn(Player *player, const Request *request, Reply *reply,
                         Violation *violation) {
    Minimax *search = (Minimax *)player;
    const State *state = request->state;
    const size_t count = request_legal_moves(request, search->game, search->moves);
    shuffle(search->moves, count, &search->base.rng);
    search->salt += HASH_GOLDEN;
    search->cancelled = false;
    search->score = SCORE_INFINITE;
    size_t best = 0;
    for (int depth = 1; depth <= search->depth && count > 1 && !search->cancelled; depth++) {
        search->guesses = 0;
        const int score = search->score = search_root(search, state, count, depth, &best);
        const bool decided = abs(score) >= search->game->most_points * SCORE_A_POINT - depth;
        if (decided || search->guesses == 0)
            break;
    }
    reply->move = search->moves[best];
    return !search->cancelled ||
           FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the search was stopped");
}

static double minimax_appraise(Player *player, const State *state, Move move) {
    const Minimax *search = (Minimax *)player;
    const int clear_lead = game_accessories(search->game)->clear_lead;
    if (search->score == SCORE_INFINITE)
        return NAN;
    return points_of_lead(search->score, clear_lead ? clear_lead : VALUE_LIMIT / 2);
}

static void minimax_destroy(Player *player) {
    Minimax *search = (Minimax *)player;
    free(search->moves);
    free(search->candidates);
    free(search->table);
    builtin_destroy(player);
}

/* With dice, each further move costs some hundreds of times as much, and not a few times. */
enum { DEFAULT_DEPTH = 4, DEFAULT_DEPTH_WITH_DICE = 2 };

static Player *minimax_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(minimax_turn, minimax_destroy);
    Minimax *search = builtin_new(sizeof *search, &methods, entrant);
    const Game *game = search->game = search->base.game;
    const int usual = game->roll ? DEFAULT_DEPTH_WITH_DICE : DEFAULT_DEPTH;
    const int depth = entrant->options[0].present ? (int)entrant->options[0].integer : usual;
    const int bits = 8 + depth < TABLE_BITS_MAX ? 8 + depth : TABLE_BITS_MAX;
    search->depth = depth;
    search->moves = memory_new((size_t)depth * game->most_moves, sizeof(Move));
    search->candidates = memory_new((size_t)depth * game->most_moves, sizeof(Candidate));
    search->table = calloc((size_t)1 << bits, sizeof(Transposition));
    search->table_mask = (UINT64_C(1) << bits) - 1;
    if (search->table)
        return &search->base.player;
    minimax_destroy(&search->base.player);
    error_set(error, ERROR_SYSTEM, "no memory for the search table of %s", entrant->spec);
    return NULL;
}

static const Option minimax_options[] = {
    {"depth", OPTION_INTEGER, .low = 1, .high = DEPTH_MAX,
     .help = "moves to look ahead, up to 64; without it 4, or 2 in a game with dice"},
    {0},
};

const Strategy minimax_strategy = {
    .name = "minimax",
    .summary = "alpha-beta search to a fixed depth, averaging over any dice",
    .options = minimax_options,
    .create = minimax_create,
    .appraise = minimax_appraise,
};
