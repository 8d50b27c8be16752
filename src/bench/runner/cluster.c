#include "bench/runner/cluster.h"

#include "base/clock.h"
#include "base/secret.h"
#include "base/version.h"
#include "bench/runner/wire.h"
#include "bench/runner/workers.h"
#include "engine/referee/reserve.h"

#include <pthread.h>

/* Structs travel as bytes, because every rank runs the same build. */

struct Cluster {
    Wire *wire;
};

enum { HEAD = 0 };

typedef enum {
    TAG_MATCH, /* JSON: {secrets, spec, a_fingerprint, b_fingerprint, version} */
    TAG_READY, /* Readiness */
    TAG_CLAIM, /* uint64_t: the games wanted */
    TAG_RANGE, /* Range */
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

/* The pause before the next poll, given how long the last found nothing. */
static void message_pause(double idle_seconds) {
    clock_sleep(fmin(0.001, 0.00002 + idle_seconds / 8));
}

/* Waits without spinning, which MPI's own waits do, on a core that a worker needs. */
static void message_wait(Wire *wire, int tag, Message *message) {
    const double start = clock_seconds();
    while (!wire_poll(wire, tag, message))
        message_pause(clock_seconds() - start);
}

/* The struct itself, whose pointers then mean nothing, followed by what they point to. */
static void message_pack_block(const Block *block, Text *bytes) {
    text_add_bytes(bytes, block, sizeof *block);
    text_add_bytes(bytes, block->games, block->count * sizeof *block->games);
    text_add_bytes(bytes, block->forfeits.items,
                   block->forfeits.count * sizeof *block->forfeits.items);
    text_add_bytes(bytes, block->samples.items,
                   block->samples.count * sizeof *block->samples.items);
    text_add_bytes(bytes, block->moves.bytes, block->moves.length);
}

static void *take(const char **at, size_t size) {
    *at += size;
    return memory_copy(*at - size, size);
}

static Block *message_unpack_block(const Text *bytes) {
    const char *at = bytes->bytes;
    Block *block = take(&at, sizeof *block);
    block->next = NULL;
    block->games = take(&at, block->count * sizeof *block->games);
    block->capacity = block->count;
    block->forfeits.items = take(&at, block->forfeits.count * sizeof *block->forfeits.items);
    block->forfeits.capacity = block->forfeits.count;
    block->samples.items = take(&at, block->samples.count * sizeof *block->samples.items);
    block->samples.capacity = block->samples.count;
    const size_t move_bytes = block->moves.length;
    block->moves = (Text){0};
    text_add_bytes(&block->moves, at, move_bytes);
    return block;
}

/* ---- The head ----
 * Joining a job, and rank 0's side of it. */

/* A launcher normally ends the job when a rank dies. This is for when a whole machine vanishes. */
static const double silence_seconds = 60;

/* Whether mpirun, mpiexec or srun started several copies of this process. Slurm's variable comes
 * last, as an mpirun inside one of its steps knows better. */
static bool is_one_of_several(void) {
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                        "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *size = getenv(sizes[i]);
        if (size) /* the tasks of srun --pty are a shell, and copies with no terminal */
            return strtol(size, NULL, 10) > 1 &&
                   (i + 1 < COUNT_OF(sizes) || !getenv("SLURM_PTY_PORT"));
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
    AUTO_FREE char *request = json_to_line(json_pack(
        "{so so so so ss}", "secrets", secrets_to_json(), "spec", plan_to_json(&run->plan),
        "a_fingerprint", json_from_hash(run->plan.players[ROLE_A].fingerprint), "b_fingerprint",
        json_from_hash(run->plan.players[ROLE_B].fingerprint), "version", ARENA_VERSION));
    tell_all(cluster, TAG_MATCH, request);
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
    const Range range = schedule_claim(schedule, wanted, false);
    wire_send(cluster->wire, message->from, TAG_RANGE, &range, sizeof range);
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

/* ---- The ranks that only play ---- */

/* Longer than at home, to make up for the round trip that each range costs. */
static const double range_seconds = 0.1;
static const double alive_seconds = 1;

typedef struct {
    Wire *wire;
    Match *match;             /* NULL if it could not be opened */
    pthread_mutex_t claiming; /* one claim at a time, so that each gets its own answer */
} Service;

static Range claim_from_head(void *context, uint64_t wanted, bool waits) {
    Range range;
    Service *service = context;
    Message answer = {0};
    pthread_mutex_lock(&service->claiming);
    for (;; clock_sleep(0.002)) {
        wire_send(service->wire, HEAD, TAG_CLAIM, &wanted, sizeof wanted);
        message_wait(service->wire, TAG_RANGE, &answer);
        memcpy(&range, answer.bytes.bytes, sizeof range);
        if (!range.is_deferred || !waits)
            break;
    }
    pthread_mutex_unlock(&service->claiming);
    text_free(&answer.bytes);
    return range;
}

static void hand_to_head(void *context, Block *block) {
    AUTO(Text) bytes = {0};
    message_pack_block(block, &bytes);
    wire_send(((Service *)context)->wire, HEAD, TAG_BLOCK, bytes.bytes, bytes.length);
    block_free(block);
}

/* Runs beside the workers, which may be deep in a search when the match ends. */
static void *await_stop(void *context) {
    Service *service = context;
    Message message = {0};
    const double start = clock_seconds();
    for (double spoke = start; !wire_poll(service->wire, TAG_STOP, &message);) {
        const double now = clock_seconds();
        message_pause(now - start);
        if (now - spoke > alive_seconds) {
            wire_send(service->wire, HEAD, TAG_ALIVE, "", 0);
            spoke = now;
        }
    }
    if (service->match)
        service->match->stop = true;
    text_free(&message.bytes);
    return NULL;
}

static bool is_same_match(const json_t *request, const Match *match, Error *error) {
    static const char *const keys[] = {"a_fingerprint", "b_fingerprint"};
    if (!str_equal(json_text_at(request, "version"), ARENA_VERSION))
        return FAIL_SYSTEM(error, "it runs another version of arena, " ARENA_VERSION);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!match->plan->players[role].rev && /* each machine builds a commit for itself */
            match->entrants[role]->fingerprint != json_hash_at(request, keys[role]))
            return FAIL_SYSTEM(error, "its copy of \"%s\" differs", match->entrants[role]->name);
    return true;
}

static void serve_match(const Runner *runner, const char *text, int threads) {
    Wire *wire = runner->cluster->wire;
    json_auto_t *request = json_loads(text, 0, NULL);
    secrets_from_json(json_object_get(request, "secrets"));
    AUTO(Plan) plan = {0};
    Readiness readiness = {0};
    Service service = {.wire = wire, .claiming = PTHREAD_MUTEX_INITIALIZER};

    if (plan_from_json(json_object_get(request, "spec"), &plan) &&
        builder_restore(runner->builder, &plan, &readiness.error))
        service.match = match_open(runner, &plan, NULL, &readiness.error);
    if (service.match && is_same_match(request, service.match, &readiness.error))
        readiness.threads = match_fit_threads(runner, service.match, threads);
    wire_send(wire, HEAD, TAG_READY, &readiness, sizeof readiness);

    pthread_t listener;
    const bool listening = pthread_create(&listener, NULL, await_stop, &service) == 0;
    if (listening && readiness.threads > 0) {
        Flight *flight = flight_new(service.match);
        workers_play((WorkSource){service.match, claim_from_head, hand_to_head, &service,
                                  range_seconds, flight},
                     readiness.threads);
        flight_free(flight);
    }
    if (listening)
        pthread_join(listener, NULL);
    else
        await_stop(&service);
    wire_send(wire, HEAD, TAG_DONE, "", 0);
    match_close(service.match);
}

void cluster_serve(const Runner *runner, int threads) {
    Reserve reserve = {0};
    Runner keeping = *runner;
    keeping.reserve = &reserve;
    Message message = {0};
    for (;;) {
        message_wait(runner->cluster->wire, WIRE_ANY, &message);
        if (message.tag != TAG_MATCH)
            break;
        serve_match(&keeping, text_string(&message.bytes), threads);
    }
    reserve_empty(&reserve);
    text_free(&message.bytes);
}
