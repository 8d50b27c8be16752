/* A conversation with an outside program, over pipes or a socket. Nothing here waits once the
 * deadline gives up or the entrant is cancelled, and every failure becomes a Violation. */
#pragma once

#include "engine/players/exchanges.h"
#include "engine/players/link_log.h"
#include "engine/referee/entrant.h"
#include "process/deadline.h"
#include "process/spawner.h"
#include "process/stream.h"

typedef struct {
    const Entrant *entrant;
    Child child; /* CHILD_NONE if arena did not start the other end */
    ChildEnd end;
    int socket; /* used instead of the child's pipes, unless it is -1 */
    Stream stream;
    bool alive;       /* it has shown signs of life, so that a failure is a forfeit */
    bool deaf;        /* it has closed its input */
    const char *task; /* what it is to do, such as "answer take-turn" */
    Deadline deadline;
    bool in_turn;    /* the task is a move, so its time runs from the end of the sending */
    bool on_clock;   /* the deadline is its clock's, so that to miss it is to lose on time */
    double heard_at; /* on the deadline's watch, when the latest bytes came */
    bool metered;    /* the turn's time is its effort, for a test of speed */
    EffortMeter effort;
    EffortMeter game_effort;        /* on a clock: since its first turn in this game, */
    double spent;                   /* and what its turns have taken */
    const Whereabouts *whereabouts; /* the player's */
    LinkLog log;
    Exchanges exchanges;
} Link;

void link_init(Link *link, const Entrant *entrant, const Whereabouts *whereabouts);

/* The child, if there is one, has a moment to exit by itself. */
void link_free(Link *link);

/* Ends the program likewise, to make way for another run of it in the same conversation. */
void link_renew(Link *link);

/* Starts `launch.command`. The game and, if none is given, the directory are the entrant's. */
bool link_launch(Link *link, Launch launch, Error *error);

/* Starts the clock: the move time, or the start-up time if it is not yet alive. */
void link_begin(Link *link, const char *task);

/* The same for a turn. Under a clock the deadline is the clock's, unless a shorter move time was
 * asked for. */
void link_begin_turn(Link *link, const char *task, const Request *request);

/* For Reply.nanoseconds, once a turn's answer has been received: the time from the end of the
 * sending to its arrival. */
uint64_t link_turn_nanoseconds(Link *link);

/* Waits for `try_connect` to give a socket, which it asks whenever `watched` (or -1) is readable,
 * and every few milliseconds. It gives -1 and sets errno if it has none. */
bool link_connect(Link *link, int (*try_connect)(const void *context), const void *context,
                  int watched, Violation *violation);

bool link_send(Link *link, const Text *message, Violation *violation);

/* NULL on failure. The caller owns the value; the line lasts until the next call. */
json_t *link_receive(Link *link, Violation *violation);
const char *link_receive_line(Link *link, Violation *violation);

/* Ends the program, and adds its last reply, the last exchanges and the end of its stderr. */
void link_add_evidence(Link *link, Violation *violation);
