/* A player at the other end of engine/remote/protocol.h. */
#pragma once

#include "engine/remote/outsider.h"

/* Brings the other end to life, when the name is first asked for. */
typedef bool PeerOpener(Outsider *self, Violation *violation);

NEVER_NULL Player *peer_new(const Entrant *entrant, PeerOpener *open);

/* A peer that has called in. Takes over `socket`, which is non-blocking. */
NEVER_NULL Player *peer_on_socket(const Entrant *entrant, int socket);
