#include "bench/runner/runner.h"

#include "process/log.h"
#include "process/spawner.h"

#include <ctype.h>
#include <omp.h>
#include <pthread.h>

bool runner_open(Runner *runner, bool seats_players, Error *error) {
    if (seats_players && !(runner->spawner = spawner_start(error)))
        return false;
    runner->loader = game_loader_new(runner->spawner);
    runner->builder = memory_copy(
        &(Builder){runner->spawner, &runner->sink, runner->database, .culprit = ROLE_NONE},
        sizeof(Builder));
    runner->witness = memory_new(1, sizeof(Witness));
    return true;
}

void runner_close(Runner *runner) {
    store_close(runner->store);
    if (!runner->loader)
        return;
    witness_free(runner->witness);
    free(runner->witness);
    builder_free(runner->builder);
    free(runner->builder);
    game_loader_free(runner->loader);
    Error lost; /* lines of the log, which changes no result */
    if (!log_file_close(spawner_log(runner->spawner), &lost))
        sink_say(&runner->sink, EVENT_WARNING, "%s", lost.message);
    spawner_stop(runner->spawner);
}

bool runner_begin(Runner *runner, int threads, StoreMode mode, Error *error) {
    runner->threads = runner_secure_threads(runner, threads);
    runner->origin = origin_current();
    runner->store = store_open(runner->database, mode, &runner->sink, error);
    interrupt_catch();
    return runner->store != NULL;
}

/* ---- Threads ---- */

/* OMP_STACKSIZE is a number of KiB, unless B, K, M or G follows. 0 if it is not set. */
static size_t chosen_stack_size(void) {
    static const char units[] = "BKMG";
    const char *text = getenv("OMP_STACKSIZE");
    char *rest = NULL;
    const size_t number = strtoul(text ? text : "", &rest, 10);
    rest += strspn(rest, " ");
    const char *unit = strchr(units, *rest ? toupper((unsigned char)*rest) : 'K');
    return unit ? number << 10 * (unit - units) : 0;
}

static void *pass_through(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* How many more threads can exist at once, up to `most`. A `stack_size` of 0 is the default. */
static int count_possible(int most, size_t stack_size) {
    AUTO_FREE pthread_t *threads = memory_new((size_t)most, sizeof *threads);
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    int count = 0;
    pthread_mutex_lock(&gate);
    while (count < most && pthread_create(&threads[count], &attributes, pass_through, &gate) == 0)
        count++;
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
    return count;
}

/* The workers take at most half of the room, since the players and the database need some too. */
int runner_secure_threads(const Runner *runner, int wanted) {
    int started = 0;
    memory_keep_spare();
    omp_set_dynamic(0);
#pragma omp parallel num_threads(1 + count_possible(2 * wanted - 1, chosen_stack_size()) / 2) \
    reduction(+ : started)
    started++;
    if (started < wanted)
        sink_say(&runner->sink, EVENT_WARNING,
                 "using %d thread%s, not %d: the limits on processes, memory or OpenMP "
                 "(ulimit -u, ulimit -v, OMP_THREAD_LIMIT) leave no room for more",
                 started, started == 1 ? "" : "s", wanted);
    return started;
}

/* Threads and processes count against the same limits, and small threads are quicker to try. */
int runner_threads_with_programs(int wanted, int programs) {
    enum { SMALL_STACK = 256 << 10, PROCESSES_FOR_EACH = 6 };
    const int needed = programs * PROCESSES_FOR_EACH;
    const int fitting = count_possible(wanted * needed, SMALL_STACK) / needed;
    return fitting > 1 ? fitting : 1;
}
