#include "bench/runner/cluster.h"

const Cluster *wire_open(Error *error) {
    error_set(error, ERROR_INPUT,
              "this arena was built without MPI, so each rank would play alone; "
              "build it with make MPI=1, or launch one task");
    return NULL;
}
