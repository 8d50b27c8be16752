/* The one way to talk to another program, be it a player or a game, over pipes or a socket. Nothing
 * here waits once the deadline gives up or the channel is cancelled. */
#pragma once

#include "process/deadline.h"
#include "process/log.h"
#include "process/stream.h"

#include <pthread.h>

#define CHANNEL_EXIT_GRACE 0.5 /* seconds */

typedef enum {
    CHANNEL_READY,   /* perhaps after the deadline was `missed` */
    CHANNEL_LATE,    /* the deadline has given up */
    CHANNEL_CLOSED,  /* by the program, or because it was cancelled */
    CHANNEL_GARBLED, /* the error says how */
    CHANNEL_SHORT,   /* of descriptors or memory, as errno says */
} ChannelStatus;

typedef struct {
    Child child; /* CHILD_NONE unless arena has started the other end */
    ChildEnd end;
    int socket; /* used instead of the child's pipes, unless it is -1 */
    Stream stream;
    Talk talk;
    Text outbox; /* what has been posted, */
    size_t sent; /* and how much of it has been written */
    bool deaf;   /* the program has closed its input */
    Deadline deadline;
    double heard_at;        /* on the deadline's watch, when the latest bytes came */
    unsigned waits, rarity; /* see comes_at_once */

    const atomic_bool *stop; /* optional: cancels it, as Ctrl-C does */
    double patience;         /* but not before a task has had so many seconds */
} Channel;

/* `log` may be NULL. */
void channel_init(Channel *channel, LogFile *log);

/* The child, if there is one, has a moment to exit by itself. Another may then be launched. */
void channel_close(Channel *channel);

bool channel_launch(Channel *channel, const Spawner *spawner, Launch launch, Error *error);

/* Starts the deadline of a task. */
void channel_begin(Channel *channel, double seconds);

/* Waits for `try_connect` to give a socket, which it asks whenever `watched` (or -1) is readable,
 * and every few milliseconds. It gives -1 and sets errno if it has none. */
typedef int Connector(const void *context);
ChannelStatus channel_connect(Channel *channel, Connector *try_connect, const void *context,
                              int watched);

/* If `restarts`, the task's time runs from the end of the sending. */
ChannelStatus channel_send(Channel *channel, const Text *message, bool restarts);

/* Receives a value, which the caller owns, or if `value` is NULL a line, which lasts until the next
 * call. Unless it `waits`, `*value` is NULL if none has come yet. */
ChannelStatus channel_receive(Channel *channel, json_t **value, const char **line, bool waits,
                              Error *error);

/* ---- Without waiting, for a program that has many messages to answer ---- */

/* Sends `message` after the earlier ones, as the program makes room. */
void channel_post(Channel *channel, const Text *message);

/* Waits a few milliseconds at most, until receiving is worth trying on either. Each may be NULL.
 * While it waits it lets go of `lock`, which may be NULL too. */
void channel_await_either(Channel *const channels[2], pthread_mutex_t *lock);

/* Whether its program has gone, which is otherwise noticed only at the next message. */
bool channel_is_closed(const Channel *channel);

/* Ends the program at once, and fills `end`. What it has said stays in the stream. */
void channel_kill(Channel *channel);

/* After CHANNEL_CLOSED: ends it too, and says what became of it, such as "closed its output". */
Phrase channel_fate(Channel *channel);
