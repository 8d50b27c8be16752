#include "engine/game/verify.h"

#include "base/vector.h"

/* A move and what makes it the same as another: itself, or the position that it reaches. */
typedef struct {
    uint64_t identity;
    Move move;
} KeyedMove;

typedef struct {
    const Game *game;
    const State *state;
    KeyedMove *items; /* it is a vector */
    size_t count, capacity;
} MoveSet;

static void add_if_legal(void *context, Move move) {
    MoveSet *set = context;
    if (game_check(set->game, set->state, move))
        return;
    KeyedMove entry = {move, move};
    if (set->game->moves_by_result) {
        State after;
        game_after(set->game, &after, set->state, move);
        entry.identity = game_hash_state(set->game, &after);
    }
    vector_add(set, entry);
}

static int by_identity(const void *left, const void *right) {
    const uint64_t a = ((const KeyedMove *)left)->identity;
    const uint64_t b = ((const KeyedMove *)right)->identity;
    return (a > b) - (a < b);
}

static void sort(MoveSet *set) {
    if (set->items)
        qsort(set->items, set->count, sizeof(KeyedMove), by_identity);
}

static bool contains(const MoveSet *set, const KeyedMove *entry) {
    return set->items && bsearch(entry, set->items, set->count, sizeof *entry, by_identity);
}

static bool repeats(const MoveSet *set, size_t at) {
    return at > 0 && set->items[at].identity == set->items[at - 1].identity;
}

static void note(Verification *result, FlawKind kind, const State *state, Move move) {
    if (result->flaw_count < FLAWS_KEPT)
        result->flaws[result->flaw_count] = (Flaw){kind, *state, move};
    result->flaw_count++;
}

void verify_position(const Game *game, const State *state, Verification *result) {
    MoveSet generated = {.game = game, .state = state};
    MoveSet legal = generated;
    AUTO_FREE Move *moves = game_new_moves(game);
    const size_t count = game_generate(game, state, moves);
    for (size_t i = 0; i < count; i++) {
        if (game_check(game, state, moves[i]))
            note(result, FLAW_EXTRA, state, moves[i]);
        add_if_legal(&generated, moves[i]);
    }
    game->candidates(game, state, add_if_legal, &legal);
    sort(&generated);
    sort(&legal);
    for (size_t i = 0; i < generated.count; i++) {
        if (repeats(&generated, i))
            note(result, FLAW_DUPLICATE, state, generated.items[i].move);
        else if (!contains(&legal, &generated.items[i]))
            note(result, FLAW_EXTRA, state, generated.items[i].move);
    }
    for (size_t i = 0; i < legal.count; i++)
        if (!repeats(&legal, i) && !contains(&generated, &legal.items[i]))
            note(result, FLAW_MISSING, state, legal.items[i].move);
    result->positions++;
    result->moves += count;
    free(generated.items);
    free(legal.items);
}

Verification verify_game(const Rules *rules, uint64_t seed, uint64_t positions) {
    const Game *game = rules->game;
    Verification result = {0};
    Rng rng = rng_seeded(seed);
    AUTO_FREE Move *moves = game_new_moves(game);
    for (uint64_t pair = 0; result.positions < positions && pair < positions; pair++) {
        State state;
        rules_deal(rules, &rng, &state);
        while (result.positions < positions && game_roll_if_due(game, &state, &rng)) {
            const uint64_t flaws_before = result.flaw_count;
            verify_position(game, &state, &result);
            if (result.flaw_count > flaws_before)
                break; /* a bad list is not safe to play from */
            game_apply(game, &state, game_random_move(game, &state, moves, &rng));
        }
    }
    return result;
}
