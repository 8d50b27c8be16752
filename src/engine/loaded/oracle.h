/* One thread's questions to a game's program, and its memory of the answers. Whatever goes wrong
 * becomes the game's failure, and then these return NULL. */
#pragma once

#include "engine/loaded/answers.h"

typedef struct Oracle Oracle;

NEVER_NULL Oracle *oracle_new(LoadedGame *loaded);
void oracle_free(Oracle *oracle);

/* Drops the remembered answers, and if asked the process too. */
void oracle_forget(Oracle *oracle, bool process);

typedef struct {
    const char *ask;
    json_t *options; /* these three may be NULL */
    const char *position;
    const char *move;
} Question;

/* The answer, which the caller owns. */
json_t *oracle_ask(Oracle *oracle, const Question *question);

/* For "start", "look" and "play". The description lasts until the next call. If `refusal` is given,
 * the program may refuse the question, and that is no failure of the game. */
const Description *oracle_describe(Oracle *oracle, const Question *question, Error *refusal);
