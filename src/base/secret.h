/* Keys, tokens and passwords in what a user writes. They are taken out as the text comes in, and
 * put back only where a program is started, so that nothing which is stored or shown can have them:
 *
 *     API_KEY=made-up-4242 python3 bot.py   <->   API_KEY=${ARENA_SECRET_API_KEY} python3 bot.py
 *
 * A process that never saw the secret, as when it resumes a run, takes it from that variable. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* Both return a copy, to be freed. The second is NULL if a secret is nowhere to be had. */
NEVER_NULL char *secret_hide(const char *text);
char *secret_reveal(const char *text, Error *error);

/* Overwrites with stars any known secret in what a program has said. */
void secret_scrub(char *text);

/* All that are known, for the other machines of a cluster. */
json_t *secrets_to_json(void);
void secrets_from_json(json_t *json);
