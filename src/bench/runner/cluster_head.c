/* Joining a job, and rank 0's side of it. */
#include "base/clock.h"
#include "base/memory.h"
#include "base/secret.h"
#include "base/version.h"
#include "bench/runner/cluster_messages.h"

#include <math.h>
#include <stdlib.h>

/* A launcher normally ends the job when a rank dies. This is for when a whole machine vanishes. */
static const double silence_seconds = 60;

/* Whether mpirun, mpiexec or srun started several copies of this process. Slurm's variable comes
 * last, as an mpirun inside one of its steps knows better. */
static bool is_one_of_several(void) {
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                        "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *size = getenv(sizes[i]);
        if (size)
            return strtol(size, NULL, 10) > 1;
    }
    return false;
}

/* Starting MPI takes a third of a second, so a lone process does without. */
bool cluster_join(Cluster **cluster, Error *error) {
    const bool several = is_one_of_several();
    Wire *wire = several ? wire_open(error) : NULL;
    *cluster = wire ? memory_copy(&(Cluster){wire}, sizeof(Cluster)) : NULL;
    return wire || !several;
}

bool cluster_is_head(const Cluster *cluster) {
    return wire_rank(cluster->wire) == HEAD;
}

static void tell_all(Cluster *cluster, Tag tag, const char *text) {
    for (int rank = 1; rank < wire_size(cluster->wire); rank++)
        wire_send(cluster->wire, rank, (int)tag, text, strlen(text));
}

void cluster_leave(Cluster *cluster) {
    if (!cluster)
        return;
    if (cluster_is_head(cluster))
        tell_all(cluster, TAG_QUIT, "");
    wire_close(cluster->wire);
    free(cluster);
}

bool cluster_open_match(Cluster *cluster, const Run *run, int *workers, Error *error) {
    char *request = json_to_line(json_pack(
        "{so so so so ss}", "secrets", secrets_to_json(), "spec", spec_to_json(&run->spec),
        "a_fingerprint", json_from_hash(run->fingerprints[ROLE_A]), "b_fingerprint",
        json_from_hash(run->fingerprints[ROLE_B]), "version", ARENA_VERSION));
    tell_all(cluster, TAG_MATCH, request);
    free(request);
    bool ok = true;
    Message message = {0};
    for (int rank = 1; rank < wire_size(cluster->wire); rank++) {
        Readiness readiness;
        message_wait(cluster->wire, TAG_READY, &message);
        memcpy(&readiness, message.bytes.bytes, sizeof readiness);
        *workers += readiness.threads;
        if (readiness.threads == 0)
            ok = FAIL_SYSTEM(error, "rank %d cannot play: %.1500s", message.from,
                             readiness.error.message);
    }
    text_free(&message.bytes);
    return ok;
}

/* Never waits for room, because the block that would make it may be this rank's next message. */
static void answer_claim(Cluster *cluster, Schedule *schedule, const Message *message) {
    uint64_t wanted = 0;
    memcpy(&wanted, message->bytes.bytes, sizeof wanted);
    Range range = {0};
    const bool granted = schedule_try_claim(schedule, wanted, &range);
    wire_send(cluster->wire, message->from, TAG_RANGE, &range, granted ? sizeof range : 0);
}

/* `heard` holds when each rank last spoke, or INFINITY once it is done. */
static void check_silence(Cluster *cluster, const double *heard, double now) {
    for (int rank = 1; rank < wire_size(cluster->wire); rank++) {
        if (now - heard[rank] > silence_seconds) {
            fprintf(stderr, "arena: rank %d is lost; arena resume carries on\n", rank);
            wire_abort(cluster->wire);
        }
    }
}

void cluster_feed(Cluster *cluster, Match *match, Schedule *schedule) {
    const int size = wire_size(cluster->wire);
    double *heard = memory_new((size_t)size, sizeof *heard);
    Stopwatch watch = stopwatch_start();
    double last_message = 0;
    Message message = {0};
    bool stopped = false;
    for (int playing = size - 1; playing > 0;) {
        if (!stopped && match->stop) {
            tell_all(cluster, TAG_STOP, "");
            stopped = true;
        }
        const double now = stopwatch_read(&watch);
        if (!wire_poll(cluster->wire, WIRE_ANY, &message)) {
            check_silence(cluster, heard, now);
            message_pause((now - last_message) / 4);
            continue;
        }
        last_message = now;
        heard[message.from] = message.tag == TAG_DONE ? INFINITY : now;
        playing -= message.tag == TAG_DONE;
        if (message.tag == TAG_CLAIM)
            answer_claim(cluster, schedule, &message);
        else if (message.tag == TAG_BLOCK)
            schedule_hand_in(schedule, message_unpack_block(&message.bytes));
    }
    text_free(&message.bytes);
    free(heard);
}
