/* Messages between the processes of one job: the only part of arena that knows MPI. wire_mpi.c is
 * built with `make MPI=1`, and wire_none.c otherwise. */
#pragma once

#include "base/str.h"

enum { WIRE_ANY = -1 };

typedef struct {
    int from, tag;
    Text bytes;
} Packet;

/* Any thread may use it. */
typedef struct Cluster {
    int rank, size;
    void (*send)(int to, int tag, const void *bytes, size_t size);
    bool (*poll)(int tag, Packet *packet); /* takes one with this tag, or WIRE_ANY, if one waits */
    void (*leave)(bool aborts); /* to abort ends every process of the job, with the exit status 4 */
} Cluster;

/* For a process that is one of several that a launcher started. NULL on failure. */
const Cluster *wire_open(Error *error);
