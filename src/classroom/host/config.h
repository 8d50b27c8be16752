/* What a host is asked to hold. */
#pragma once

#include "base/json.h"
#include "engine/referee/entrant.h"

enum { HOST_CLIENTS_MAX = 256 };

#define HOST_CONFIG_SHAPES "{\"local\", \"port\"} or {\"players\", \"port\", \"type\"}"

typedef struct {
    enum { EVENT_ONE_GAME, EVENT_ROUND_ROBIN, EVENT_ELIMINATION } event;
    uint16_t clients;
    uint16_t port;     /* 0 lets the system pick */
    const char *local; /* the spec of the local player of EVENT_ONE_GAME */
} HostConfig;

bool host_read_config(const json_t *json, HostConfig *config, Error *error);

typedef struct {
    HostConfig config;
    const char *game;
    const char *address; /* to listen on */
    const char *database;
    const char *label;
    uint64_t seed;
    double wait; /* seconds for each client to connect */
    EntrantSettings settings;
    void (*tell)(const char *news); /* or NULL */
} HostPlan;
