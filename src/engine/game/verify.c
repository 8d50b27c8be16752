#include "engine/game/verify.h"

#include "base/vector.h"

/* A legal move and what makes it the same as another: itself, or the position that it reaches. */
typedef struct {
    uint64_t identity;
    Move move;
    bool generated; /* and not found by brute force */
} Finding;

typedef struct {
    const Game *game;
    const State *state;
    bool generated;
    VECTOR(Finding) findings;
} Search;

static void add_if_legal(void *context, Move move) {
    Search *search = context;
    if (game_check(search->game, search->state, move))
        return;
    Finding *finding = vector_add(&search->findings, (Finding){move, move, search->generated});
    if (search->game->moves_by_result) {
        State after;
        game_after(search->game, &after, search->state, move);
        finding->identity = game_hash_state(search->game, &after);
    }
}

static int by_identity(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    return a->identity == b->identity  ? b->generated - a->generated
           : a->identity > b->identity ? 1
                                       : -1;
}

static void note(Verification *result, FlawKind kind, const State *state, Move move) {
    if (result->flaw_count < FLAWS_KEPT)
        result->flaws[result->flaw_count] = (Flaw){kind, *state, move};
    result->flaw_count++;
}

void verify_position(const Game *game, const State *state, Verification *result) {
    Search search = {game, state, .generated = true};
    AUTO_FREE Move *moves = game_new_moves(game);
    const size_t count = game_generate(game, state, moves);
    vector_reserve(&search.findings, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (game_check(game, state, moves[i]))
            note(result, FLAW_EXTRA, state, moves[i]);
        add_if_legal(&search, moves[i]);
    }
    search.generated = false;
    if (game->candidates)
        game->candidates(game, state, add_if_legal, &search);
    else
        game_visit_range(0, game->most_moves, add_if_legal, &search);
    /* Each run of like moves must be one that was generated, and then some that were not. */
    qsort(search.findings.items, search.findings.count, sizeof(Finding), by_identity);
    vector_for (at, &search.findings) {
        const bool first = at == search.findings.items || at[-1].identity != at->identity;
        const bool last = at == vector_last(&search.findings) || at[1].identity != at->identity;
        if (first != at->generated)
            note(result, first ? FLAW_MISSING : FLAW_DUPLICATE, state, at->move);
        if (last && at->generated)
            note(result, FLAW_EXTRA, state, at->move);
    }
    result->positions++;
    result->moves += count;
    vector_free(&search.findings);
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
