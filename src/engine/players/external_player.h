/* A player that is another program, whatever it speaks. It gives each task its time, and turns
 * whatever goes wrong on the channel into a Violation. */
#pragma once

#include "engine/referee/builtin.h"
#include "process/channel.h"
#include "process/command.h"

/* The first member of such a player, or all of it. */
typedef struct {
    Builtin base;
    Channel channel;
    Text message;     /* the next one to send */
    bool alive;       /* it has shown signs of life, so that a failure is a forfeit */
    const char *task; /* what it is to do, such as "answer take-turn" */
    bool on_clock;    /* the deadline is its clock's, so that to miss it is to lose on time */
    bool metered;     /* the turn's time is its effort, for a test of speed */
    EffortMeter effort;
    EffortMeter game_effort; /* on a clock: since its first turn in this game, */
    double spent;            /* and what its turns have taken */
} ExternalPlayer;

/* The `inspect` of a strategy whose argument is a command. Refuses one whose program is plainly
 * missing, and takes the program and every file that the command names into the fingerprint. */
bool shell_inspect(Entrant *entrant, Error *error);

/* A zeroed player of `size` bytes that starts with an ExternalPlayer. */
NEVER_NULL void *external_player_new(size_t size, const PlayerMethods *methods,
                                     const Entrant *entrant);
void external_player_destroy(Player *player);
bool external_player_move_to(Player *player, const Entrant *entrant);

/* Starts `launch.command`. The game and, if none is given, the directory are the entrant's. */
bool external_player_launch(ExternalPlayer *self, Launch launch, Violation *violation);

/* Sends `message` as all of its input, for `task`, and then does channel_connect in time. */
bool external_player_connect(ExternalPlayer *self, const char *task, Connector *try_connect,
                             const void *context, int watched, Violation *violation);

/* Sends and clears `message`. For `task` it has the move time, or the start-up time if it is not
 * yet alive. */
bool external_player_send(ExternalPlayer *self, const char *task, Violation *violation);

/* The same for a task that may take as long as starting up. */
bool external_player_send_patiently(ExternalPlayer *self, const char *task, Violation *violation);

/* The same for a turn. Under a clock the deadline is the clock's, unless a shorter move time was
 * asked for. */
bool external_player_send_turn(ExternalPlayer *self, const char *task, const Request *request,
                               Violation *violation);

/* NULL on failure. The caller owns the value; the line lasts until the next call. */
json_t *external_player_receive(ExternalPlayer *self, Violation *violation);
const char *external_player_receive_line(ExternalPlayer *self, Violation *violation);

/* Without waiting: `*value` is NULL if none has come yet. */
bool external_player_try_receive(ExternalPlayer *self, json_t **value, Violation *violation);

/* Once a turn's answer has been received. Returns its Reply.nanoseconds: from the end of the
 * sending to its arrival. */
uint64_t external_player_end_turn(ExternalPlayer *self);

/* Ends the program, and adds its last reply, the last exchanges and the end of its stderr. */
void external_player_add_evidence(Player *player, Violation *violation);
