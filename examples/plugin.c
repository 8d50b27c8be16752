/* A player for any of arena's games, as a shared library. Copy it, and change `worth`.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags arena) plugin.c -o plugin.so
 *     arena --game checkers --a plugin:./plugin.so --b random --n 10000
 *
 * Where arena is not installed, give cc -I and the folder `include` of arena's source instead.
 * As it stands it plays exactly the games of the built-in strategy `greedy`. */
#include <arena/plugin.h>

#include <limits.h>
#include <stdlib.h>

typedef struct {
    const ArenaGame *game;
    ArenaRandom random;
    ArenaMove moves[];
} Greedy;

/* How good is it for `side` to have reached `state`? */
static int worth(const ArenaGame *game, const ArenaState *state, int side) {
    if (state->phase == ARENA_OVER)
        return 100000 * game->points(game, state, side);
    return game->value(game, state, side);
}

static void *create(const ArenaGame *game) {
    Greedy *self = calloc(1, sizeof *self + game->most_moves * sizeof(ArenaMove));
    if (self)
        self->game = game;
    return self;
}

static void start_game(void *player, int side, uint64_t seed) {
    (void)side;
    ((Greedy *)player)->random = arena_random_seeded(seed);
}

static ArenaMove turn(void *player, const ArenaState *state) {
    Greedy *self = player;
    const ArenaGame *game = self->game;
    const size_t count = game->generate(game, state, self->moves);
    ArenaMove choice = 0;
    int best = INT_MIN;
    uint32_t ties = 0;
    for (size_t i = 0; i < count; i++) {
        ArenaState after;
        arena_copy(game, &after, state);
        game->apply(game, &after, self->moves[i]);
        const int score = worth(game, &after, state->side);
        if (score > best) {
            choice = self->moves[i];
            best = score;
            ties = 1;
        } else if (score == best && arena_random_below(&self->random, ++ties) == 0) {
            choice = self->moves[i];
        }
    }
    return choice;
}

const ArenaPlugin arena_plugin = {
    .version = ARENA_PLUGIN_VERSION,
    .create = create,
    .start_game = start_game,
    .turn = turn,
    .destroy = free,
};
