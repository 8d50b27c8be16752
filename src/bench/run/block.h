/* Consecutive finished games, on their way from a worker to the tally and the store. A game
 * and a forfeit hold no pointers, so that they travel between machines as they are. */
#pragma once

#include "bench/run/timing.h"
#include "engine/referee/referee.h"

typedef struct {
    GameResult result;
    double luck;        /* A's, in points; 0 unless it is measured */
    uint32_t move_size; /* bytes of the block's `moves` that are this game's */
    uint32_t note_size; /* and the bytes after those, which are its notes */
    uint32_t
        info_size;  /* and after those: for each info, its Role as a byte, the JSON, and a zero */
    float slowness; /* in a test of speed, the logarithm of A's time a move over B's */
} PlayedGame;

static inline size_t played_game_bytes(const PlayedGame *game) {
    return (size_t)game->move_size + game->note_size + game->info_size;
}

typedef struct {
    uint64_t game;
    Role role;
    Violation violation;
} Forfeit;

/* A game as it is read back from the store. */
typedef struct {
    uint64_t index;
    PlayedGame record; /* its luck is NAN where that was not measured */
    bool has_moves;
    Text moves;          /* see bench/run/moves.h */
    Text notes;          /* see bench/run/moves.h; may be empty */
    char ending[32];     /* its name; `record` has ENDING_RULES for those that the game names */
    Violation violation; /* if it was forfeited */
} StoredGame;

typedef struct Block Block;
struct Block {
    Block *next;    /* for whoever keeps a list */
    uint64_t first; /* the index of its first game */
    PlayedGame *games;
    size_t count, capacity;
    Text moves; /* each game's blobs in turn, in the order of the columns of `games` */
    VECTOR(Forfeit) forfeits; /* and last, if it is `broken_off`, the failure */
    VECTOR(GeneratorSample) samples;
    TimeSum player_times[2]; /* by Role */
    bool broken_off;         /* the game after the last has no result */
};

/* `expected` is how many games to make room for. */
static inline Block *block_new(uint64_t first, size_t expected) {
    Block *block = memory_new(1, sizeof *block);
    block->first = first;
    block->games = memory_reserve(NULL, &block->capacity, expected, sizeof *block->games);
    return block;
}

/* Frees a whole list. Accepts NULL. */
static inline void block_free(Block *block) {
    for (Block *next = NULL; block; block = next) {
        next = block->next;
        free(block->games);
        text_free(&block->moves);
        vector_free(&block->forfeits);
        vector_free(&block->samples);
        free(block);
    }
}

static inline void block_break_off(Block *block, Role role, const Violation *violation) {
    vector_add(&block->forfeits, (Forfeit){block->first + block->count, role, *violation});
    block->broken_off = true;
}

/* Room for the next game, to be filled in and then added. */
static inline PlayedGame *block_next_game(Block *block) {
    if (block->count == block->capacity)
        block->games =
            memory_reserve(block->games, &block->capacity, block->count + 1, sizeof(PlayedGame));
    return &block->games[block->count];
}

/* Adds that game, whose moves and notes are the last bytes of `moves`. If it was forfeited,
 * `violation` says why. */
static inline void block_add_game(Block *block, const Violation *violation) {
    const Role forfeiter = block->games[block->count].result.forfeiter;
    if (forfeiter != ROLE_NONE)
        vector_add(&block->forfeits, (Forfeit){block->first + block->count, forfeiter, *violation});
    block->count++;
}
