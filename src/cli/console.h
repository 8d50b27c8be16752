/* The terminal as a Sink for events. While games are played, stderr shows a bar on a terminal, and
 * elsewhere a line each minute. */
#pragma once

#include "cli/command.h"

/* Start it with the first two members. */
typedef struct {
    const Args *args;
    double shown_at; /* the time of the latest progress, or of the start */
    char title[64];  /* such as "12/780 " */
    bool shows_bar;
    Map warnings; /* each is given once */
} Console;

void console_hear(void *context, const Event *event);
void console_close(Console *console);
CLEANUP_VALUE(Console, console_close);
