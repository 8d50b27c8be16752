/* One university class's test driver, and its administrators: one game against a local player, a
 * round robin, or a knock-out, for clients that call in over TCP. */
#pragma once

#include "cli/command.h"

extern const Command referee_command;

/* The board driver and the rule checker, told apart by shape, as a Responder. Where the answer is
 * `false`, `error` is left as ERROR_NONE with the broken rule for its message. */
bool class_answer_referee(void *rules, const json_t *request, Text *answer, Error *error);

/* What a host is asked to hold. */
typedef struct {
    enum { EVENT_ONE_GAME, EVENT_ROUND_ROBIN, EVENT_ELIMINATION } event;
    uint16_t clients;
    uint16_t port;     /* 0 lets the system pick */
    const char *local; /* the spec of the local player of EVENT_ONE_GAME */
} HostConfig;

bool host_read_config(const json_t *json, HostConfig *config, Error *error);
