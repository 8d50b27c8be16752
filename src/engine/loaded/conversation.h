/* One process of a game's program: a line of JSON goes in, and one comes out. */
#pragma once

#include "engine/loaded/loaded.h"
#include "process/spawner.h"
#include "process/stream.h"

/* A zeroed one has no process yet. */
typedef struct {
    bool started;
    bool has_answered;
    Child child;
    Stream stream;
} Conversation;

/* Sends `question`, starting the program if need be, and returns the object that it answers, which
 * the caller owns. NULL on failure, with what the program said, and the program is then gone. */
json_t *conversation_ask(Conversation *conversation, const LoadedSource *source,
                         const Text *question, Error *error);

/* Leaves a zeroed one. */
void conversation_end(Conversation *conversation);
