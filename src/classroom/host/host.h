/* The class's administrators: one game against a local player, a round robin, or a knock-out, for
 * clients that call in over TCP. Every game is stored as a run of its own, with its moves. */
#pragma once

#include "classroom/host/config.h"

typedef struct Host Host;

/* Returns once it listens; NULL on failure. `plan` must outlive the host. */
Host *host_open(const HostPlan *plan, Error *error);

/* Admits the clients and plays. Returns the result in the class's form, or NULL. */
json_t *host_hold(Host *host, Error *error);

/* Hangs up on everyone. Accepts NULL. */
void host_close(Host *host);
