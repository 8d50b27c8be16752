/* What is kept of the talk with programs: all of it in a log file, if there is one, and always the
 * last few exchanges, as evidence for a forfeit. */
#pragma once

#include "process/spawner.h"

/* ---- The file ----
 * Many threads add whole lines, each stamped with the seconds since it was opened. Nothing is
 * buffered, so it is up to date however arena ends. */

/* Creates the file or adds to it. `path` must outlive the log. NULL on failure. */
LogFile *log_file_open(const char *path, Error *error);

/* False if a line could not be written. Accepts NULL. */
bool log_file_close(LogFile *log, Error *error);

/* Secrets are left out, and control characters are spelled out. Does nothing to NULL. */
PRINTF_LIKE(2) void log_file_add(LogFile *log, const char *format, ...);

/* ---- The talk with one program ----
 * arena itself reads the stderr of a logged program, and does so before it logs anything else. So
 * what the program wrote there while it thought stands before its reply, under the same move. */

typedef enum { TALK_SENT, TALK_HEARD, TALK_STDERR, TALK_KINDS } TalkKind;

enum { EXCHANGES_KEPT = 3, EXCERPT_END_SIZE = 150 };

/* The two ends of a text of any length. */
typedef struct {
    size_t length;
    char head[EXCERPT_END_SIZE], tail[EXCERPT_END_SIZE];
} Excerpt;

typedef struct {
    LogFile *file;   /* or NULL */
    int errors;      /* the program's stderr, or -1 */
    StderrTail tail; /* and the end of it */
    char mark[256];  /* begins each line */
    Text unfinished[TALK_KINDS];
    bool owes_newline[TALK_KINDS]; /* its latest line was logged before that came */

    Excerpt exchanges[EXCHANGES_KEPT][2]; /* a ring: all that was sent, and all that came back */
    size_t latest;
} Talk;

/* If there is a file, has the program's stderr come here. The caller closes `launch->errors` once
 * it is started. */
bool talk_launch(Talk *talk, Launch *launch, Error *error);

/* Logs what is left so far, and marks what follows with these words. */
PRINTF_LIKE(2) void talk_mark(Talk *talk, const char *format, ...);

/* Every message passes through, so without a file this only copies bytes. */
void talk_add(Talk *talk, TalkKind kind, const char *bytes, size_t size);

/* A line of arena's own about the program. */
void talk_note(Talk *talk, const char *what, const char *detail);

/* Waits so long for `event` on `descriptor`, and returns whether it came. It logs what comes on
 * stderr meanwhile, which may end the wait early. */
bool talk_wait(Talk *talk, int descriptor, short event, double seconds);

/* For when the program has ended: logs the rest, and gives `end` the end of its stderr. */
void talk_finish(Talk *talk, ChildEnd *end);

/* The last exchanges, as many lines as fit: after "> " if they were sent, and "< " if heard. */
void talk_quote(const Talk *talk, char *buffer, size_t size);
