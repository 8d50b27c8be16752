/* The class's test drivers, each as a Responder (engine/protocols/json/service.h). */
#pragma once

#include "engine/protocols/json/protocol.h"
#include "engine/referee/lone_player.h"

/* The board driver and the rule checker, told apart by shape. The context is the Rules. Where
 * the answer is `false`, `error` is left as ERROR_NONE with the broken rule for its message. */
bool class_answer_referee(void *context, const json_t *request, Text *answer, Error *error);

typedef struct {
    LonePlayer seat;
    Rng seeds;
} TurnDriver;

/* [board, color, dice] to a turn. The context is a TurnDriver. */
bool class_answer_turn(void *context, const json_t *request, Text *answer, Error *error);

/* The class asks for turns on finished boards too, where no player may be asked. If `request` is
 * such a case, adds a turn that the rule checker accepts, and returns true. */
bool class_answer_finished(const Game *game, const Message *request, Text *answer);
