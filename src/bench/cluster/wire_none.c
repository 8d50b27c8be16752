/* A build without MPI: there is never a Wire, so only wire_open is ever called. */
#include "bench/cluster/wire.h"

#include <stdlib.h>

bool wire_open(Wire **wire, Error *error) {
    *wire = NULL;
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    return !size || strtol(size, NULL, 10) < 2 ||
           FAIL_INPUT(error, "this arena was built without MPI, so each rank would play alone; "
                             "build it with make MPI=1");
}

void wire_close(Wire *wire) {
}

void wire_abort(Wire *wire) {
}

int wire_rank(const Wire *wire) {
    return 0;
}

int wire_size(const Wire *wire) {
    return 1;
}

void wire_send(Wire *wire, int to, int tag, const void *bytes, size_t size) {
}

bool wire_poll(Wire *wire, int tag, Message *message) {
    return false;
}
