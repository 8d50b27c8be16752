/* The players that speak engine/players/json/protocol.h: cmd:, tcp: and driver:. */
#pragma once

#include "engine/players/external_player.h"

/* A peer that has called in. Takes over `socket`, which is non-blocking. */
NEVER_NULL Player *json_player_on_socket(const Entrant *entrant, int socket);
