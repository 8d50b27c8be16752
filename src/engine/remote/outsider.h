/* What the players that stand behind a Link have in common. */
#pragma once

#include "engine/remote/link.h"
#include "engine/strategies/builtin.h"

/* The first member of such a player, or all of it. */
typedef struct {
    Builtin base;
    Link link;
    Text message; /* the next one to send */
} Outsider;

/* A zeroed player of `size` bytes that starts with an Outsider. */
NEVER_NULL void *outsider_new(size_t size, const PlayerMethods *methods, const Entrant *entrant);

/* Starts the clock on `task`, and sends and clears `message`. */
bool outsider_send(Outsider *self, const char *task, Violation *violation);

/* The same, for a program that reads its stdin to the end. */
bool outsider_send_all(Outsider *self, const char *task, Violation *violation);

/* link_launch, for a player that is already seated. */
bool outsider_launch(Outsider *self, Launch launch, Violation *violation);

void outsider_add_evidence(Player *player, Violation *violation);
void outsider_destroy(Player *player);
