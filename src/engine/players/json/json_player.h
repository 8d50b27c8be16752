/* A player at the other end of engine/players/json/protocol.h. */
#pragma once

#include "engine/players/external_player.h"

/* Brings the other end to life, when the name is first asked for. */
typedef bool JsonPlayerOpener(ExternalPlayer *self, Violation *violation);

NEVER_NULL Player *json_player_new(const Entrant *entrant, JsonPlayerOpener *open);

/* A peer that has called in. Takes over `socket`, which is non-blocking. */
NEVER_NULL Player *json_player_on_socket(const Entrant *entrant, int socket);
