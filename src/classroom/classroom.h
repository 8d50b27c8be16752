/* One university class's test driver, and its administrators: one game against a local player, a
 * round robin, or a knock-out, for clients that call in over TCP. */
#pragma once

#include "bench/store/store.h"
#include "cli/command.h"

extern const Command referee_command;

/* The board driver and the rule checker, told apart by shape, as a Responder. Where the answer is
 * `false`, `error` is left as ERROR_NONE with the broken rule for its message. */
bool class_answer_referee(void *rules, const json_t *request, Text *answer, Error *error);

/* What a host is asked to hold. */
typedef struct {
    enum { EVENT_ONE_GAME, EVENT_ROUND_ROBIN, EVENT_ELIMINATION } event;
    uint16_t clients;
    uint16_t port;     /* 0 lets the system pick */
    const char *local; /* the spec of the local player of EVENT_ONE_GAME */
} HostConfig;

bool host_read_config(const json_t *json, HostConfig *config, Error *error);

typedef struct {
    Entrant *entrant;
    Guard guard; /* kept from game to game */
    char name[PLAYER_NAME_SIZE];
    bool cheated;
    Violation offence;
} Contestant;

typedef struct {
    HostConfig config;
    EntrantSettings settings;
    double wait; /* seconds for each client to connect */
    bool quiet;
    Rules rules;
    Plan plan; /* what every game's run has in common */
    Store *store;
    Origin origin;
    char uuid[UUID_SIZE]; /* of the event */
    int listener;
    Rng rng;
    Contestant *contestants; /* the clients in order of arrival, then local players */
    size_t count;
} Host;

/* Adds a contestant, whose guard is still to be set up. NULL on failure. */
Contestant *host_add(Host *host, EntrantMaker *make, const char *spec, const char *name,
                     Error *error);

/* Marks a contestant whose guard is broken as a cheat. */
void host_note_conduct(const Host *host, Contestant *contestant);

typedef struct {
    Contestant *sides[2]; /* black, then white */
    Contestant *winner;
    State state; /* where it ended */
} HostedGame;

/* Tosses for sides, plays one game, and stores it as a run of its own. A known cheat forfeits
 * without a message; between two of them there is no game, and `one` is called the winner. */
bool hosted_game_play(Host *host, Contestant *one, Contestant *other, HostedGame *game,
                      Error *error);

/* Plays a forfeited game to its end, with `stand_in` for the cheat. That part is not stored. */
bool hosted_game_play_on(Host *host, HostedGame *game, Contestant *stand_in, Error *error);
