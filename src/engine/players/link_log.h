/* One program's share of the log: all that it is sent, and writes, a line at a time.
 *
 * arena itself reads the stderr of a logged program, and does so before it logs anything else. So
 * what the program wrote there while it thought stands before its reply, under the same move. */
#pragma once

#include "engine/referee/player.h"
#include "process/log_file.h"
#include "process/spawner.h"

typedef enum { CHANNEL_SENT, CHANNEL_HEARD, CHANNEL_STDERR, CHANNELS } Channel;

/* If `file` is NULL, nothing here does anything. */
typedef struct {
    LogFile *file;
    const char *name;        /* of the player, for when it is in no numbered game */
    Whereabouts whereabouts; /* that the lines are marked with */
    int errors;              /* the program's stderr, or -1 */
    StderrTail tail;         /* and the end of it */
    Text unfinished[CHANNELS];
    bool owes_newline[CHANNELS]; /* its latest line was logged before that came */
} LinkLog;

/* Has the program's stderr come here. The caller closes `launch->errors` once it is started. */
bool link_log_launch(LinkLog *log, Launch *launch, Error *error);

/* Logs what is left of the last task, and marks what follows with `whereabouts`. */
void link_log_begin(LinkLog *log, Whereabouts whereabouts);

void link_log_add(LinkLog *log, Channel channel, const char *bytes, size_t size);

/* A line of arena's own about the program. */
void link_log_note(LinkLog *log, const char *what, const char *detail);

/* Waits so long for `event` on `descriptor`, and returns whether it came. It logs what comes on
 * stderr meanwhile, which may end the wait early. */
bool link_log_wait(LinkLog *log, int descriptor, short event, double seconds);

/* For when the program has ended: logs the rest, and gives `end` the end of its stderr. */
void link_log_finish(LinkLog *log, ChildEnd *end);
