#include "engine/strategies/mcts.h"

#include "engine/referee/builtin.h"

enum { NODES_MAX = 1 << 22, PATH_MAX_NODES = 512, URGES_KEPT = 4096, SMALL_POINTS = 3 };

#define EXPLORATION 1.2 /* for results of -1 to 1 */

/* A position, reached from its parent's by a move or a roll. Points are always side 0's. */
typedef struct {
    union {
        Move move;
        Roll roll;
    };
    uint32_t first_child;
    uint32_t visits;
    int32_t total; /* points over all visits */
    float doubt;   /* 1 / sqrt(visits) */
    uint16_t child_count;
    uint16_t tried; /* the children before this one have been visited */
    Turn turn;      /* known once it has children */
    bool proven;
    int8_t points; /* if proven */
} Node;

typedef struct {
    Builtin base;
    uint32_t simulations;
    int best;    /* the largest win, as scaled */
    Node *nodes; /* the root first */
    uint32_t node_count, capacity;
    float urges[URGES_KEPT]; /* urge_after, for the usual small counts */
} Mcts;

/* How much a child's doubt is worth once its parent has had `visits`. */
static float urge_after(uint32_t visits) {
    return (float)(EXPLORATION * sqrt(exact_log(visits)));
}

/* Exploration suits small results, so where a win can be worth many points, only winning counts. */
static int scaled(const Mcts *search, int points) {
    return search->base.game->most_points <= SMALL_POINTS ? points : (points > 0) - (points < 0);
}

static int sign_of(const Node *node) {
    return node->turn.side == 0 ? 1 : -1;
}

static size_t list_moves(const Mcts *search, const Request *request) {
    const Game *game = search->base.game;
    return game->sensible_moves ? game->sensible_moves(game, request->state, request->barred,
                                                       request->barred_count, search->base.moves)
                                : request_legal_moves(request, game, search->base.moves);
}

/* Gives `node` its children, unless the tree is full. */
static bool expand(Mcts *search, Node *node, const Request *request) {
    const State *state = request->state;
    Chance chances[CHANCES_MAX];
    const bool rolls = state->turn.phase == PHASE_ROLL;
    const size_t count = rolls ? search->base.game->chances(search->base.game, state, chances)
                               : list_moves(search, request);
    if (count > search->capacity - search->node_count)
        return false;
    Node *children = search->nodes + search->node_count;
    for (size_t i = 0; i < count; i++)
        children[i] =
            rolls ? (Node){.roll = chances[i].roll} : (Node){.move = search->base.moves[i]};
    node->first_child = search->node_count;
    node->child_count = (uint16_t)count;
    node->turn = state->turn;
    search->node_count += (uint32_t)count;
    return true;
}

static bool is_proven_lost(const Mcts *search, const Node *parent, const Node *child) {
    return child->points * sign_of(parent) == -search->best;
}

/* Each move is tried once, in random order, and after that by its upper confidence bound. */
static Node *select_move(Mcts *search, Node *node, Rng *rng) {
    Node *children = search->nodes + node->first_child;
    if (node->tried < node->child_count) {
        Node *next = &children[node->tried];
        Node *drawn = next + rng_below(rng, (uint32_t)(node->child_count - node->tried++));
        const Move move = drawn->move;
        drawn->move = next->move;
        next->move = move;
        return next;
    }
    const float urge =
        node->visits < URGES_KEPT ? search->urges[node->visits] : urge_after(node->visits);
    const float sign = (float)sign_of(node);
    float best_bound = -INFINITY;
    size_t best = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        const Node *child = &children[i];
        if (is_proven_lost(search, node, child))
            continue;
        const float bound = (sign * (float)child->total * child->doubt + urge) * child->doubt;
        best = bound > best_bound ? i : best;
        best_bound = bound > best_bound ? bound : best_bound;
    }
    return &children[best];
}

/* Chooses a child of `node`, and brings `state` there. */
static Node *descend(Mcts *search, Node *node, State *state, Rng *rng) {
    if (node->turn.phase == PHASE_MOVE) {
        Node *child = select_move(search, node, rng);
        game_apply(search->base.game, state, child->move);
        return child;
    }
    const Roll roll = game_draw_roll(search->base.game, state, rng);
    search->base.game->roll(search->base.game, state, roll);
    Node *child = search->nodes + node->first_child;
    while (child->roll != roll)
        child++;
    return child;
}

static void prove(Node *node, int points) {
    node->proven = true;
    node->points = (int8_t)points;
    node->total = points * (int32_t)node->visits;
}

/* A choice is proven by one move that wins the most, or by all of its moves; a roll only if every
 * outcome ends the same way. */
static void prove_from_children(const Mcts *search, Node *node) {
    const Node *children = search->nodes + node->first_child;
    const int most = search->best;
    int best = -most;
    int worst = most;
    bool all_proven = true;
    for (size_t i = 0; i < node->child_count; i++) {
        all_proven &= children[i].proven;
        if (children[i].proven) {
            const int points = children[i].points * sign_of(node);
            best = points > best ? points : best;
            worst = points < worst ? points : worst;
        }
    }
    if (node->turn.phase == PHASE_MOVE ? all_proven || best == most : all_proven && best == worst)
        prove(node, best * sign_of(node));
}

/* Totals are whole points, so a value counts as a win by a chance in proportion to it. */
static int sample_result(const Mcts *search, State *state, Rng *rng) {
    const Game *game = search->base.game;
    if (!game->winning_value)
        return scaled(search, game_playout(game, state, search->base.moves, rng));
    const int value = game->value(game, state);
    const bool wins = (int)rng_below(rng, (uint32_t)game->winning_value) < abs(value);
    return wins ? (value > 0) - (value < 0) : 0;
}

static void simulate(Mcts *search, const State *root, Rng *rng) {
    State state;
    game_copy(search->base.game, &state, root);
    Node *path[PATH_MAX_NODES];
    Node *node = path[0] = search->nodes;
    size_t length = 1;
    while (!node->proven && length < PATH_MAX_NODES &&
           (node->child_count > 0 ||
            (node->visits > 0 && expand(search, node, &(Request){.state = &state}))))
        node = path[length++] = descend(search, node, &state, rng);
    bool newly_proven = !node->proven && state.turn.phase == PHASE_OVER;
    if (newly_proven)
        prove(node, scaled(search, search->base.game->points(search->base.game, &state)));
    const int points = node->proven ? node->points : sample_result(search, &state, rng);
    while (length-- > 0) {
        node = path[length];
        node->total += points;
        node->doubt = 1 / sqrtf((float)++node->visits);
        if (newly_proven && !node->proven) {
            prove_from_children(search, node);
            newly_proven = node->proven;
        }
    }
}

/* Orders the root's moves: what is proven comes before visits, and visits before points. */
static bool is_better(const Mcts *search, const Node *a, const Node *b) {
    const Node *root = search->nodes;
    const int sign = sign_of(root);
    if (root->proven && a->points != b->points)
        return a->points * sign > b->points * sign;
    if (is_proven_lost(search, root, a) != is_proven_lost(search, root, b))
        return is_proven_lost(search, root, b);
    return a->visits != b->visits ? a->visits > b->visits : a->total * sign > b->total * sign;
}

/* Grows a fresh tree. Returns false if the entrant is cancelled first. */
static bool grow(Mcts *search, const Request *request, Rng *rng) {
    Node *root = search->nodes;
    *root = (Node){0};
    search->node_count = 1;
    expand(search, root, request);
    while (root->visits < search->simulations && root->child_count > 1 && !root->proven) {
        if (entrant_cancelled(search->base.entrant))
            return false;
        simulate(search, request->state, rng);
    }
    return true;
}

uint32_t mcts_search(Player *player, const Request *request, Rng *rng) {
    grow((Mcts *)player, request, rng);
    return ((Mcts *)player)->nodes->visits;
}

static bool mcts_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Mcts *search = (Mcts *)player;
    if (!grow(search, request, &search->base.rng))
        return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the search was stopped");
    const Node *children = search->nodes + search->nodes->first_child;
    const Node *best = children;
    for (size_t i = 1; i < search->nodes->child_count; i++)
        best = is_better(search, &children[i], best) ? &children[i] : best;
    reply->move = best->move;
    return true;
}

static double mcts_appraise(Player *player, const State *state, Move move) {
    const Node *root = ((Mcts *)player)->nodes;
    const Node *child = root + root->first_child;
    while (child->move != move)
        child++;
    return child->visits ? fmax(-1, fmin(1, sign_of(root) * (double)child->total / child->visits))
                         : NAN;
}

static void mcts_destroy(Player *player) {
    free(((Mcts *)player)->nodes);
    builtin_destroy(player);
}

static Player *mcts_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(mcts_turn, mcts_destroy);
    Mcts *search = builtin_new(sizeof *search, &methods, entrant);
    const Game *game = search->base.game;
    search->simulations = (uint32_t)entrant->options[0].integer;
    search->best = game->most_points <= SMALL_POINTS ? game->most_points : 1;
    for (uint32_t visits = 1; visits < URGES_KEPT && visits <= search->simulations; visits++)
        search->urges[visits] = urge_after(visits);
    const uint64_t needed =
        1 + (uint64_t)search->simulations * (game->most_moves + (game->roll ? CHANCES_MAX : 0));
    search->capacity = needed < NODES_MAX ? (uint32_t)needed : NODES_MAX;
    search->nodes = malloc(search->capacity * sizeof(Node));
    if (search->nodes)
        return &search->base.player;
    mcts_destroy(&search->base.player);
    error_set(error, ERROR_SYSTEM, "no memory for the search tree of %s", entrant->spec);
    return NULL;
}

static const Option mcts_options[] = {
    {"sims", OPTION_INTEGER, "1000", .low = 1, .high = 100000000,
     .help = "simulations for each move, up to 100M"},
    {0},
};

const Strategy mcts_strategy = {
    .name = "mcts",
    .summary = "Monte Carlo tree search (UCT) with random playouts",
    .options = mcts_options,
    .create = mcts_create,
    .appraise = mcts_appraise,
};
