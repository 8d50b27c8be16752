/* The class's administrators: one game against a local player, a round robin, or a knock-out, for
 * clients that call in over TCP. Every game is stored as a run of its own, with its moves. */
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

typedef struct Host Host;

/* Returns once it listens; NULL on failure. `plan` must outlive the host. */
Host *host_open(const HostPlan *plan, Error *error);

/* Admits the clients and plays. Returns the result in the class's form, or NULL. */
json_t *host_hold(Host *host, Error *error);

/* Hangs up on everyone. Accepts NULL. */
void host_close(Host *host);
