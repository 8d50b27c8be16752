/* All that happens during play goes to one Sink: the terminal's, or that of another format. */
#pragma once

#include "bench/run/suite.h"

typedef enum {
    EVENT_NOTE,         /* `text`: what is being done, such as a build */
    EVENT_WARNING,      /* `text` */
    EVENT_COUNT,        /* `done` of `games` that belong to no run, as in a tuning */
    EVENT_PROGRESS,     /* `run`, about ten times a second */
    EVENT_PLAY_ENDS,    /* for any reason, after either of those */
    EVENT_ENTRY_BEGINS, /* `entry` of `suite` is to be played */
    EVENT_ENTRY_ENDS,   /* it was played, or found to be done */
    EVENT_ENTRY_STOPS,  /* the suite was stopped in it */
} EventKind;

typedef struct {
    EventKind kind;
    const char *text;
    uint64_t done, games;
    const Run *run;
    size_t in_flight; /* of that run's games, if a player wants many */
    const Suite *suite;
    const SuiteEntry *entry; /* which has its run */
} Event;

/* Zeroed, it hears nothing. Events come one at a time. */
typedef struct {
    void (*hear)(void *context, const Event *event);
    void *context;
} Sink;

/* These accept a NULL `sink`, and any thread may call them. */
void sink_tell(const Sink *sink, Event event);
PRINTF_LIKE(3) void sink_say(const Sink *sink, EventKind kind, const char *format, ...);
