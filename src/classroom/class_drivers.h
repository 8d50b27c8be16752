/* The class's test drivers, each as a Responder (engine/players/json/service.h). */
#pragma once

#include "engine/players/json/protocol.h"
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
