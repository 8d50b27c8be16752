/* What the players that stand behind a Link have in common. */
#pragma once

#include "engine/players/link.h"
#include "engine/referee/builtin.h"

/* The first member of such a player, or all of it. */
typedef struct {
    Builtin base;
    Link link;
    Text message; /* the next one to send */
} ExternalPlayer;

/* A zeroed player of `size` bytes that starts with an ExternalPlayer. */
NEVER_NULL void *external_player_new(size_t size, const PlayerMethods *methods,
                                     const Entrant *entrant);

/* Starts the clock on `task`, and sends and clears `message`. */
bool external_player_send(ExternalPlayer *self, const char *task, Violation *violation);

/* The same for a turn, which may be on a clock. When the answer has come, the reply's time is
 * link_turn_nanoseconds. */
bool external_player_send_turn(ExternalPlayer *self, const char *task, const Request *request,
                               Violation *violation);

/* external_player_send, for a task that may take as long as starting up. */
bool external_player_send_patiently(ExternalPlayer *self, const char *task, Violation *violation);

/* external_player_send, for a program that reads its stdin to the end. */
bool external_player_send_all(ExternalPlayer *self, const char *task, Violation *violation);

/* link_launch, for a player that is already seated. */
bool external_player_launch(ExternalPlayer *self, Launch launch, Violation *violation);

void external_player_add_evidence(Player *player, Violation *violation);
void external_player_destroy(Player *player);
