/* Messages between the processes of one job: the only part of arena that knows MPI. wire_mpi.c is
 * built with `make MPI=1`, and wire_none.c otherwise. Any thread may call these. */
#pragma once

#include "base/str.h"

typedef struct Wire Wire;

enum { WIRE_ANY = -1 };

/* For a process that is one of several that a launcher started. NULL on failure. */
Wire *wire_open(Error *error);
void wire_close(Wire *wire);

/* Ends every process of the job, with the exit status 4. */
void wire_abort(Wire *wire);

int wire_rank(const Wire *wire);
int wire_size(const Wire *wire);

void wire_send(Wire *wire, int to, int tag, const void *bytes, size_t size);

typedef struct {
    int from, tag;
    Text bytes;
} Message;

/* Takes a message with this tag, or with WIRE_ANY, if one is waiting. */
bool wire_poll(Wire *wire, int tag, Message *message);
