/* What the events of classroom/host/host.h are made of: contestants, and games between them. */
#pragma once

#include "bench/store/store.h"
#include "classroom/host/config.h"
#include "engine/referee/referee.h"

typedef struct {
    Entrant *entrant;
    Guard guard; /* kept from game to game */
    char name[PLAYER_NAME_SIZE];
    bool cheated;
    Violation offence;
} Contestant;

typedef struct Host {
    const HostPlan *plan;
    Rules rules;
    MatchSpec spec; /* what every game's run has in common */
    Store *store;
    Origin origin;
    char uuid[UUID_SIZE]; /* of the event */
    int listener;
    Rng rng;
    Contestant *contestants; /* the clients in order of arrival, then local players */
    size_t count;
} Host;

typedef struct {
    Contestant *sides[2]; /* black, then white */
    Contestant *winner;
    State state; /* where it ended */
} HostedGame;

PRINTF_LIKE(2) void host_tell(const Host *host, const char *format, ...);

typedef struct {
    char text[PLAYER_NAME_SIZE + 32];
} Mention;

/* A contestant's name for the log, with a client's number if another has the same name. */
Mention host_mention(const Host *host, const Contestant *contestant);

/* Adds a contestant, whose guard is still to be set up. NULL on failure. */
Contestant *host_add(Host *host, EntrantMaker *make, const char *spec, const char *name,
                     Error *error);

/* Adds a local player. NULL on failure. */
Contestant *host_add_local(Host *host, const char *spec, const char *name, Error *error);

/* Marks a contestant whose guard is broken as a cheat. */
void host_note_conduct(const Host *host, Contestant *contestant);

/* Tosses for sides, plays one game and stores it. A known cheat forfeits without a message; between
 * two of them there is no game, and `one` is called the winner. */
bool hosted_game_play(Host *host, Contestant *one, Contestant *other, HostedGame *game,
                      Error *error);

/* Plays a forfeited game to its end, with `stand_in` for the cheat. That part is not stored. */
bool hosted_game_play_on(Host *host, HostedGame *game, Contestant *stand_in, Error *error);

/* The events, once the clients are in. NULL on failure. */
json_t *event_one_game(Host *host, Error *error);
json_t *event_round_robin(Host *host, Error *error);
json_t *event_elimination(Host *host, Error *error);
