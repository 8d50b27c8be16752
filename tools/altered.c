/* A random mover whose change from its former self is known exactly, for scripts/simulate_gate.py.
 * With the option differs=N it makes other random moves in one game in N, and is no weaker. With
 * resigns=N it gives up one game in N, and so scores 50/N% less against its former self. */
#include "arena/plugin.h"

#include <stdlib.h>

typedef struct {
    const ArenaGame *game;
    uint32_t differs, resigns; /* one in so many, or 0 */
    ArenaRandom random;
    bool gives_up;
    ArenaMove moves[];
} Altered;

static void *create(const ArenaGame *game) {
    Altered *self = calloc(1, sizeof *self + game->most_moves * sizeof(ArenaMove));
    if (self)
        self->game = game;
    return self;
}

static bool set_option(void *player, const char *name, const char *value) {
    Altered *self = player;
    *(strcmp(name, "differs") == 0 ? &self->differs : &self->resigns) =
        (uint32_t)strtoul(value, NULL, 10);
    return true;
}

static void start_game(void *player, int side, uint64_t seed) {
    Altered *self = player;
    ArenaRandom lot = arena_random_seeded(~seed);
    const bool differs = self->differs && arena_random_below(&lot, self->differs) == 0;
    self->gives_up = self->resigns && arena_random_below(&lot, self->resigns) == 0;
    self->random = arena_random_seeded(seed + differs);
}

static void think(void *player, const ArenaRequest *request, ArenaReply *reply) {
    Altered *self = player;
    const size_t count = self->game->generate(self->game, request->state, self->moves);
    reply->move = self->moves[arena_random_below(&self->random, (uint32_t)count)];
    reply->resigns = self->gives_up;
}

const ArenaPlugin arena_plugin = {.version = ARENA_PLUGIN_VERSION,
                                  .create = create,
                                  .start_game = start_game,
                                  .destroy = free,
                                  .think = think,
                                  .set_option = set_option};
