#include "bench/runner/wire.h"

#include <mpi.h>
#include <pthread.h>

/* MPI's default handler ends the job on any error, which is what a lost rank should do. */
struct Wire {
    pthread_mutex_t lock; /* MPI is called by one thread at a time */
    int rank, size;
};

Wire *wire_open(Error *error) {
    int level = MPI_THREAD_SINGLE;
    int size = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (level < MPI_THREAD_SERIALIZED || size < 2) {
        MPI_Finalize();
        error_set(error, ERROR_SYSTEM,
                  size < 2 ? "the tasks are not one MPI job; try srun --mpi=pmix"
                           : "this MPI library does not support threads");
        return NULL;
    }
    Wire *wire = memory_new(1, sizeof *wire);
    pthread_mutex_init(&wire->lock, NULL);
    wire->size = size;
    MPI_Comm_rank(MPI_COMM_WORLD, &wire->rank);
    return wire;
}

void wire_close(Wire *wire) {
    MPI_Finalize();
    pthread_mutex_destroy(&wire->lock);
    free(wire);
}

void wire_abort(Wire *wire) {
    pthread_mutex_lock(&wire->lock);
    MPI_Abort(MPI_COMM_WORLD, 4);
    pthread_mutex_unlock(&wire->lock);
}

int wire_rank(const Wire *wire) {
    return wire->rank;
}

int wire_size(const Wire *wire) {
    return wire->size;
}

void wire_send(Wire *wire, int to, int tag, const void *bytes, size_t size) {
    pthread_mutex_lock(&wire->lock);
    MPI_Send(bytes, (int)size, MPI_BYTE, to, tag, MPI_COMM_WORLD);
    pthread_mutex_unlock(&wire->lock);
}

bool wire_poll(Wire *wire, int tag, Message *message) {
    int waiting = 0;
    MPI_Status status;
    pthread_mutex_lock(&wire->lock);
    /* A probe that finds nothing is also what makes Open MPI take in new messages. */
    for (int attempt = 0; attempt < 2 && !waiting; attempt++)
        MPI_Iprobe(MPI_ANY_SOURCE, tag == WIRE_ANY ? MPI_ANY_TAG : tag, MPI_COMM_WORLD, &waiting,
                   &status);
    if (waiting) {
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        message->from = status.MPI_SOURCE;
        message->tag = status.MPI_TAG;
        text_clear(&message->bytes);
        MPI_Recv(text_extend(&message->bytes, (size_t)size), size, MPI_BYTE, message->from,
                 message->tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    pthread_mutex_unlock(&wire->lock);
    return waiting;
}
