/* The players that speak engine/players/json/protocol.h, one game at a time: cmd:, tcp:, connect:
 * and driver:. */
#pragma once

#include "engine/players/external_player.h"
#include "engine/players/json/protocol.h"

typedef struct {
    ExternalPlayer base;
    bool is_open; /* its other end has been brought to life */
    Greeting greeting;
    Text info;
    bool has_moved;
    uint64_t games; /* that it has been given to play at once, in any match */
} JsonPlayer;

/* A peer that has called in. Takes over `socket`, which is non-blocking. */
NEVER_NULL Player *json_player_on_socket(const Entrant *entrant, int socket);

/* Fails if the player does not want something that it must be told. */
bool json_player_write_start(const JsonPlayer *self, const GameStart *start, Address to,
                             Violation *violation);

/* The `try_manners` of those that may want "many". */
bool shared_try_manners(const Entrant *entrant, Manners *manners, Error *error);

/* A spell in which a player answers a turn with "unavailable". A zeroed one has not begun. */
typedef struct {
    double since, retry_at; /* on clock_seconds */
} Outage;

/* Sets the time to ask again, or fails if the outage has lasted too long. */
bool outage_extend(Outage *outage, const Entrant *entrant, const char *reason,
                   Violation *violation);
