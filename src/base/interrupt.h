/* Ctrl-C as a request to stop at the next safe place. */
#pragma once

#include <stdbool.h>

/* From now on SIGINT, SIGTERM and SIGHUP set the flag instead of ending the process. */
void interrupt_catch(void);
bool interrupt_requested(void);
