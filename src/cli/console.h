/* The terminal as a Sink for events. While games are played, stderr shows a bar on a terminal, and
 * elsewhere a line each minute. */
#pragma once

#include "cli/command.h"

typedef struct {
    const Args *args;
    char title[64]; /* such as "12/780 " */
    bool shows_bar;
    double shown_at; /* the time of the latest progress, or of the start */
    Map warnings;    /* each is given once */
} Console;

Console console_new(const Args *args);
void console_hear(void *context, const Event *event);
void console_close(Console *console);
CLEANUP_VALUE(Console, console_close);
