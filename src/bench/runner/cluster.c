#include "bench/runner/cluster.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/secret.h"
#include "base/version.h"
#include "bench/runner/workers.h"
#include "engine/referee/reserve.h"

/* Structs travel as bytes, because every rank runs the same build. */
enum {
    TAG_MATCH, /* JSON: {secrets, spec, fingerprints, version} */
    TAG_READY, /* Readiness */
    TAG_CLAIM, /* uint64_t: the games wanted */
    TAG_RANGE, /* Range */
    TAG_BLOCK, /* a Block, whose pointers then mean nothing, and what they pointed to */
    TAG_ALIVE,
    TAG_STOP,
    TAG_DONE,
    TAG_QUIT,
};

typedef struct {
    int threads; /* 0 if it cannot play */
    Error error;
} Readiness;

/* The pause before the next poll, given how long the last found nothing. */
static void pause_after(double idle_seconds) {
    clock_sleep(fmin(0.001, 0.00002 + idle_seconds / 8));
}

/* Waits without spinning, which MPI's own waits do, on a core that a worker needs. */
static Packet await(const Cluster *cluster, int tag) {
    Packet packet = {0};
    for (const double start = clock_seconds(); !cluster->poll(tag, &packet);)
        pause_after(clock_seconds() - start);
    return packet;
}

/* Returns the sender. */
static int await_struct(const Cluster *cluster, int tag, void *value, size_t size) {
    Packet packet = await(cluster, tag);
    memcpy(value, packet.bytes.bytes, size);
    text_free(&packet.bytes);
    return packet.from;
}

static void *take(const char **at, size_t count, size_t size, size_t *capacity) {
    *at += count * size;
    *capacity = count;
    return memory_copy(*at - count * size, count * size);
}

static Block *unpack_block(const char *at) {
    Block *block = take(&at, 1, sizeof *block, &(size_t){0});
    block->next = NULL;
    block->games = take(&at, block->count, sizeof *block->games, &block->capacity);
    block->forfeits.items =
        take(&at, block->forfeits.count, sizeof(Forfeit), &block->forfeits.capacity);
    block->samples.items =
        take(&at, block->samples.count, sizeof(GeneratorSample), &block->samples.capacity);
    block->moves.bytes = take(&at, block->moves.length + 1, 1, &block->moves.capacity);
    return block;
}

/* ---- Joining a job, and the head's side of it ---- */

/* A launcher normally ends the job when a rank dies. This is for when a whole machine vanishes. */
static const double silence_seconds = 60;

/* Starting MPI takes a third of a second, so a lone process does without. Slurm's variable comes
 * last, as an mpirun inside one of its steps knows better. */
bool cluster_join(const Cluster **cluster, Error *error) {
    static const char *const launchers[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                            "MV2_COMM_WORLD_SIZE"};
    const char *size = NULL;
    for (size_t i = 0; !size && i < COUNT_OF(launchers); i++)
        size = getenv(launchers[i]);
    if (!size && !getenv("SLURM_PTY_PORT")) /* a shell, and copies with no terminal */
        size = getenv("SLURM_STEP_NUM_TASKS");
    return !size || strtol(size, NULL, 10) < 2 || (*cluster = wire_open(error));
}

static void tell_all(const Cluster *cluster, int tag, const char *text) {
    for (int rank = 1; rank < cluster->size; rank++)
        cluster->send(rank, tag, text, strlen(text));
}

void cluster_leave(const Cluster *cluster) {
    if (cluster && cluster->rank == CLUSTER_HEAD)
        tell_all(cluster, TAG_QUIT, "");
    if (cluster)
        cluster->leave(false);
}

bool cluster_open_match(const Cluster *cluster, const Run *run, int *workers, Error *error) {
    AUTO_FREE char *request = json_to_line(json_pack(
        "{so so s[oo] ss}", "secrets", secrets_to_json(), "spec", plan_to_json(&run->plan),
        "fingerprints", json_from_hash(run->plan.players[ROLE_A].fingerprint),
        json_from_hash(run->plan.players[ROLE_B].fingerprint), "version", ARENA_VERSION));
    tell_all(cluster, TAG_MATCH, request);
    bool ok = true;
    for (int ranks = 1; ranks < cluster->size; ranks++) {
        Readiness readiness;
        const int rank = await_struct(cluster, TAG_READY, &readiness, sizeof readiness);
        *workers += readiness.threads;
        if (readiness.threads == 0)
            ok = FAIL_SYSTEM(error, "rank %d cannot play: %.1500s", rank, readiness.error.message);
    }
    return ok;
}

/* A claim never waits for room, because the block that would make it may be the next packet.
 * `heard` holds when each rank last spoke, or INFINITY once it is done. */
void cluster_feed(const Cluster *cluster, const Match *match, Schedule *schedule) {
    AUTO_FREE double *heard = memory_new((size_t)cluster->size, sizeof *heard);
    Stopwatch watch = stopwatch_start();
    double last_heard = 0;
    Packet packet = {0};
    bool stopped = false;
    for (int playing = cluster->size - 1; playing > 0;) {
        if (!stopped && (stopped = match->stop))
            tell_all(cluster, TAG_STOP, "");
        const double now = stopwatch_read(&watch);
        if (!cluster->poll(WIRE_ANY, &packet)) {
            for (int rank = 1; rank < cluster->size; rank++) {
                if (now - heard[rank] > silence_seconds) {
                    fprintf(stderr, "arena: rank %d is lost; arena resume carries on\n", rank);
                    cluster->leave(true);
                }
            }
            pause_after((now - last_heard) / 4);
            continue;
        }
        last_heard = now;
        heard[packet.from] = packet.tag == TAG_DONE ? INFINITY : now;
        playing -= packet.tag == TAG_DONE;
        if (packet.tag == TAG_BLOCK)
            schedule_hand_in(schedule, unpack_block(packet.bytes.bytes));
        if (packet.tag == TAG_CLAIM) {
            const Range range =
                schedule_claim(schedule, *(uint64_t *)(void *)packet.bytes.bytes, false);
            cluster->send(packet.from, TAG_RANGE, &range, sizeof range);
        }
    }
    text_free(&packet.bytes);
}

/* ---- The ranks that only play ---- */

/* Longer than at home, to make up for the round trip that each range costs. */
static const double range_seconds = 0.1;
static const double alive_seconds = 1;

typedef struct {
    const Cluster *cluster;
    pthread_mutex_t claiming; /* one claim at a time, so that each gets its own answer */
    Match *match;             /* NULL if it could not be opened */
} Service;

static Range claim_from_head(void *context, uint64_t wanted, bool waits) {
    Service *service = context;
    AUTO_LOCK(&service->claiming);
    for (Range range;; clock_sleep(0.002)) {
        service->cluster->send(CLUSTER_HEAD, TAG_CLAIM, &wanted, sizeof wanted);
        await_struct(service->cluster, TAG_RANGE, &range, sizeof range);
        if (!range.is_deferred || !waits)
            return range;
    }
}

static void hand_to_head(void *context, Block *block) {
    AUTO(Text) bytes = {0};
    text_add_bytes(&bytes, block, sizeof *block);
    text_add_bytes(&bytes, block->games, block->count * sizeof *block->games);
    text_add_bytes(&bytes, block->forfeits.items, block->forfeits.count * sizeof(Forfeit));
    text_add_bytes(&bytes, block->samples.items, block->samples.count * sizeof(GeneratorSample));
    text_add_bytes(&bytes, text_string(&block->moves), block->moves.length + 1);
    ((Service *)context)->cluster->send(CLUSTER_HEAD, TAG_BLOCK, bytes.bytes, bytes.length);
    block_free(block);
}

/* Runs beside the workers, which may be deep in a search when the match ends. */
static void *await_stop(void *context) {
    Service *service = context;
    Packet packet = {0};
    const double start = clock_seconds();
    for (double spoke = start; !service->cluster->poll(TAG_STOP, &packet);) {
        const double now = clock_seconds();
        pause_after(now - start);
        if (now - spoke > alive_seconds) {
            service->cluster->send(CLUSTER_HEAD, TAG_ALIVE, "", 0);
            spoke = now;
        }
    }
    if (service->match)
        service->match->stop = true;
    text_free(&packet.bytes);
    return NULL;
}

static bool is_same_match(const json_t *request, const Match *match, Error *error) {
    const json_t *fingerprints = json_object_get(request, "fingerprints");
    if (!str_equal(json_text_at(request, "version"), ARENA_VERSION))
        return FAIL_SYSTEM(error, "it runs another version of arena, " ARENA_VERSION);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!match->plan->players[role].rev && /* each machine builds a commit for itself */
            match->entrants[role]->fingerprint != json_to_hash(json_array_get(fingerprints, role)))
            return FAIL_SYSTEM(error, "its copy of \"%s\" differs", match->entrants[role]->name);
    return true;
}

static void serve_match(const Runner *runner, const char *text, int threads) {
    json_auto_t *request = json_loads(text, 0, NULL);
    secrets_from_json(json_object_get(request, "secrets"));
    AUTO(Plan) plan = {0};
    Readiness readiness = {0};
    Service service = {runner->cluster, PTHREAD_MUTEX_INITIALIZER, NULL};
    if (plan_from_json(json_object_get(request, "spec"), &plan) &&
        builder_restore(runner->builder, &plan, &readiness.error))
        service.match = match_open(runner, &plan, NULL, &readiness.error);
    if (service.match && is_same_match(request, service.match, &readiness.error))
        readiness.threads = match_fit_threads(service.match, threads);
    runner->cluster->send(CLUSTER_HEAD, TAG_READY, &readiness, sizeof readiness);

    pthread_t listener;
    if (pthread_create(&listener, NULL, await_stop, &service) == 0) {
        if (readiness.threads > 0)
            workers_play((WorkSource){service.match, claim_from_head, hand_to_head, &service,
                                      range_seconds, NULL},
                         readiness.threads);
        pthread_join(listener, NULL);
    } else {
        await_stop(&service);
    }
    runner->cluster->send(CLUSTER_HEAD, TAG_DONE, "", 0);
    match_close(service.match);
}

void cluster_serve(const Runner *runner, int threads) {
    Runner keeping = *runner;
    keeping.reserve = &(Reserve){0};
    for (int tag = TAG_MATCH; tag == TAG_MATCH;) {
        Packet packet = await(runner->cluster, WIRE_ANY);
        if ((tag = packet.tag) == TAG_MATCH)
            serve_match(&keeping, packet.bytes.bytes, threads);
        text_free(&packet.bytes);
    }
    reserve_empty(keeping.reserve);
}
