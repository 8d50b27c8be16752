/* A build without MPI: there is never a Wire, so only wire_open is ever called. */
#include "bench/runner/wire.h"

Wire *wire_open(Error *error) {
    error_set(error, ERROR_INPUT,
              "this arena was built without MPI, so each rank would play alone; "
              "build it with make MPI=1, or launch one task");
    return NULL;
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
