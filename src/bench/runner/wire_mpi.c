/* MPI's default handler ends the job on any error, which is what a lost rank should do. */
#include "bench/runner/cluster.h"

#include "base/lock.h"
#include <mpi.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* MPI is called by one thread at a time */

static void wire_send(int to, int tag, const void *bytes, size_t size) {
    AUTO_LOCK(&lock);
    MPI_Send(bytes, (int)size, MPI_BYTE, to, tag, MPI_COMM_WORLD);
}

static bool wire_poll(int tag, Packet *packet) {
    int waiting = 0;
    MPI_Status status;
    AUTO_LOCK(&lock);
    /* A probe that finds nothing is also what makes Open MPI take in new messages. */
    for (int attempt = 0; attempt < 2 && !waiting; attempt++)
        MPI_Iprobe(MPI_ANY_SOURCE, tag == WIRE_ANY ? MPI_ANY_TAG : tag, MPI_COMM_WORLD, &waiting,
                   &status);
    if (waiting) {
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        text_clear(&packet->bytes);
        *packet = (Packet){status.MPI_SOURCE, status.MPI_TAG, packet->bytes};
        MPI_Recv(text_extend(&packet->bytes, (size_t)size), size, MPI_BYTE, packet->from,
                 packet->tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return waiting;
}

static void wire_leave(bool aborts) {
    AUTO_LOCK(&lock);
    aborts ? MPI_Abort(MPI_COMM_WORLD, 4) : MPI_Finalize();
}

const Cluster *wire_open(Error *error) {
    static Cluster cluster = {.send = wire_send, .poll = wire_poll, .leave = wire_leave};
    int level = MPI_THREAD_SINGLE;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_size(MPI_COMM_WORLD, &cluster.size);
    MPI_Comm_rank(MPI_COMM_WORLD, &cluster.rank);
    if (level >= MPI_THREAD_SERIALIZED && cluster.size > 1)
        return &cluster;
    MPI_Finalize();
    error_set(error, ERROR_SYSTEM,
              cluster.size < 2 ? "the tasks are not one MPI job; try srun --mpi=pmix"
                               : "this MPI library does not support threads");
    return NULL;
}
