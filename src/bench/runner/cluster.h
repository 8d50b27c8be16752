/* Playing on many machines. Rank 0, the head, runs the command as a lone arena would, and is the
 * only one that opens the database. The other ranks serve it:
 *
 *     head                              rank
 *       |-- MATCH: spec, fingerprints -->|
 *       |<- READY: threads, or an error -|
 *       |<- CLAIM ---- RANGE ----------->|     for each worker, whenever it is free
 *       |<- BLOCK, ALIVE ----------------|
 *       |-- STOP ----------------------->|     early, or once the match is complete
 *       |<- DONE ------------------------|
 *
 * Their blocks go into the head's schedule, so the result is that of a single process. */
#pragma once

#include "bench/runner/match.h"
#include "bench/runner/schedule.h"

enum { CLUSTER_HEAD = 0, WIRE_ANY = -1 };

typedef struct {
    int from, tag;
    Text bytes;
} Packet;

/* Messages between the processes of one job, for any thread to send and take. */
typedef struct Cluster {
    int rank, size;
    void (*send)(int to, int tag, const void *bytes, size_t size);
    bool (*poll)(int tag, Packet *packet); /* takes one with this tag, or WIRE_ANY, if one waits */
    void (*leave)(bool aborts); /* to abort ends every process of the job, with the exit status 4 */
} Cluster;

/* For cluster_join; NULL on failure. It is all that knows MPI: wire_mpi.c is built with
 * `make MPI=1`, and wire_none.c otherwise. */
const Cluster *wire_open(Error *error);

/* Leaves `*cluster` NULL unless this process is one of several that an MPI launcher started. */
bool cluster_join(const Cluster **cluster, Error *error);

/* On the head it dismisses the others. Accepts NULL. */
void cluster_leave(const Cluster *cluster);

/* On the other ranks: plays what the head asks for, until dismissed. */
void cluster_serve(const Runner *runner, int threads);

/* On the head: has every rank open the run's match, and adds their workers to `*workers`. */
bool cluster_open_match(const Cluster *cluster, const Run *run, int *workers, Error *error);

/* After cluster_open_match, whether or not it succeeded: serves the ranks from `schedule` until all
 * are done. They are stopped when `match` is. */
void cluster_feed(const Cluster *cluster, const Match *match, Schedule *schedule);
