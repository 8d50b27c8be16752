/* What the head and the other ranks say to each other; bench/runner/cluster.h has the order.
 * Structs travel as bytes, because every rank runs the same build. */
#pragma once

#include "bench/runner/cluster.h"
#include "bench/runner/wire.h"

struct Cluster {
    Wire *wire;
};

enum { HEAD = 0 };

typedef enum {
    TAG_MATCH, /* JSON: {secrets, spec, a_fingerprint, b_fingerprint, version} */
    TAG_READY, /* Readiness */
    TAG_CLAIM, /* uint64_t: the games wanted */
    TAG_RANGE, /* a Range; or nothing, for "ask again later" */
    TAG_BLOCK, /* message_pack_block's bytes */
    TAG_ALIVE,
    TAG_STOP,
    TAG_DONE,
    TAG_QUIT,
} Tag;

typedef struct {
    int threads; /* 0 if it cannot play */
    Error error;
} Readiness;

/* Waits without spinning, which MPI's own waits do, on a core that a worker needs. */
void message_wait(Wire *wire, int tag, Message *message);

/* The pause before the next poll, given how long the last found nothing. */
void message_pause(double idle_seconds);

void message_pack_block(const Block *block, Text *bytes);
NEVER_NULL Block *message_unpack_block(const Text *bytes);
