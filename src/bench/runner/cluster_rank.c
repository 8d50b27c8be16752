/* The side of the ranks that only play. */
#include "base/clock.h"
#include "base/secret.h"
#include "base/str.h"
#include "base/version.h"
#include "bench/match/builder.h"
#include "bench/runner/cluster_messages.h"
#include "bench/runner/workers.h"

#include <pthread.h>
#include <stdio.h>

/* Longer than at home, to make up for the round trip that each range costs. */
static const double range_seconds = 0.1;
static const double alive_seconds = 1;

typedef struct {
    Wire *wire;
    Match *match;             /* NULL if it could not be opened */
    pthread_mutex_t claiming; /* one claim at a time, so that each gets its own answer */
} Service;

static Range claim_from_head(void *context, uint64_t wanted) {
    Service *service = context;
    Message answer = {0};
    pthread_mutex_lock(&service->claiming);
    for (;; clock_sleep(0.002)) {
        wire_send(service->wire, HEAD, TAG_CLAIM, &wanted, sizeof wanted);
        message_wait(service->wire, TAG_RANGE, &answer);
        if (answer.bytes.length > 0)
            break;
    }
    pthread_mutex_unlock(&service->claiming);
    Range range;
    memcpy(&range, answer.bytes.bytes, sizeof range);
    text_free(&answer.bytes);
    return range;
}

static void hand_to_head(void *context, Block *block) {
    Text bytes = {0};
    message_pack_block(block, &bytes);
    wire_send(((Service *)context)->wire, HEAD, TAG_BLOCK, bytes.bytes, bytes.length);
    text_free(&bytes);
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
        if (match->entrants[role]->fingerprint != json_hash_at(request, keys[role]))
            return FAIL_SYSTEM(error, "its copy of \"%s\" differs", match->entrants[role]->name);
    return true;
}

static void serve_match(Wire *wire, const char *text, Spawner *spawner, GameLoader *loader,
                        int threads) {
    json_t *request = json_loads(text, 0, NULL);
    secrets_from_json(json_object_get(request, "secrets"));
    MatchSpec spec;
    Readiness readiness = {0};
    Service service = {.wire = wire, .claiming = PTHREAD_MUTEX_INITIALIZER};
    const Builder builder = builder_new(spawner);
    if (spec_from_json(json_object_get(request, "spec"), &spec) &&
        builder_restore(&builder, &spec, &readiness.error)) {
        spec.loader = loader;
        service.match = match_open(&spec, spawner, NULL, &readiness.error);
    }
    Phrase warning = {""};
    if (service.match && is_same_match(request, service.match, &readiness.error))
        readiness.threads = match_pin(service.match, threads, &warning);
    if (*warning.text)
        fprintf(stderr, "arena: rank %d: %s\n", wire_rank(wire), warning.text);
    wire_send(wire, HEAD, TAG_READY, &readiness, sizeof readiness);

    pthread_t listener;
    const bool listening = pthread_create(&listener, NULL, await_stop, &service) == 0;
    if (listening && readiness.threads > 0)
        workers_play(service.match, readiness.threads,
                     &(WorkSource){claim_from_head, hand_to_head, &service, range_seconds});
    if (listening)
        pthread_join(listener, NULL);
    else
        await_stop(&service);
    wire_send(wire, HEAD, TAG_DONE, "", 0);
    match_close(service.match);
    spec_free(&spec);
    json_decref(request);
}

void cluster_serve(Cluster *cluster, Spawner *spawner, GameLoader *loader, int threads) {
    Message message = {0};
    for (;;) {
        message_wait(cluster->wire, WIRE_ANY, &message);
        if (message.tag != TAG_MATCH)
            break;
        serve_match(cluster->wire, text_string(&message.bytes), spawner, loader, threads);
    }
    text_free(&message.bytes);
}
