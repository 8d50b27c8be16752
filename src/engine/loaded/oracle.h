/* Asking a game's program. Each thread has an oracle: a process of it, and a memory of its answers.
 * Whatever goes wrong becomes the game's failure, and then these return NULL. */
#pragma once

#include "engine/loaded/answers.h"

#include <pthread.h>

typedef struct Oracle Oracle;

typedef struct {
    LoadedGame base;
    json_t *about;
    json_t *options; /* they go with every question; NULL if it has none */
    pthread_key_t own_oracle;
    Oracle *_Atomic oracles; /* a list of all */
} Program;

static inline Program *program_of(const Game *game) {
    return (Program *)loaded_of(game);
}

bool oracles_open(Program *program, Error *error);
void oracles_close(Program *program);

/* Drops the remembered answers, and if asked the process too. */
void oracle_forget(const Game *game, bool process);

typedef struct {
    const char *ask;
    const char *position, *move; /* or NULL */
} Question;

/* The answer, which the caller owns. If `refusal` is given, the program may refuse the question,
 * and that is no failure of the game. */
json_t *oracle_ask(const Game *game, Question question, Error *refusal);

/* The same for "start", "look" and "play". The description lasts until the next call. */
const Description *oracle_describe(const Game *game, Question question, Error *refusal);
