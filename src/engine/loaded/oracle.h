/* One thread's process of a game's program, and its memory of the answers. Whatever goes wrong
 * becomes the game's failure, and then these return NULL. */
#pragma once

#include "engine/loaded/answers.h"

typedef struct Oracle Oracle;

NEVER_NULL Oracle *oracle_new(LoadedGame *loaded);
void oracle_free(Oracle *oracle);

/* They go with every later question. It keeps a copy, since Jansson marks what it is writing. */
void oracle_set_options(Oracle *oracle, const json_t *options);

/* Drops the remembered answers, and if asked the process too. */
void oracle_forget(Oracle *oracle, bool process);

typedef struct {
    const char *ask;
    const char *position, *move; /* or NULL */
} Question;

/* The answer, which the caller owns. If `refusal` is given, the program may refuse the question,
 * and that is no failure of the game. */
json_t *oracle_ask(Oracle *oracle, Question question, Error *refusal);

/* The same for "start", "look" and "play". The description lasts until the next call. */
const Description *oracle_describe(Oracle *oracle, Question question, Error *refusal);
