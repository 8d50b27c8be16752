#include "bench/runner/crew.h"

#include "base/vector.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    CrewTask *task;
    void *context;
    int place;
} Job;

struct Crew {
    pthread_mutex_t lock;
    pthread_cond_t change;
    VECTOR(Job) jobs;
    size_t taken, idle;
    bool is_dismissed;

    Director *direct;
    void *context;
    Error *error;
    bool ok;
};

void crew_add(Crew *crew, CrewTask *task, void *context, int places) {
    pthread_mutex_lock(&crew->lock);
    for (int place = 0; place < places; place++)
        vector_add(&crew->jobs, (Job){task, context, place});
    pthread_cond_broadcast(&crew->change);
    pthread_mutex_unlock(&crew->lock);
}

bool crew_has_idle(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    const bool has_idle = crew->idle > crew->jobs.count - crew->taken;
    pthread_mutex_unlock(&crew->lock);
    return has_idle;
}

static void serve(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    while (!crew->is_dismissed) {
        if (crew->taken == crew->jobs.count) {
            crew->taken = crew->jobs.count = 0;
            crew->idle++;
            pthread_cond_wait(&crew->change, &crew->lock);
            crew->idle--;
            continue;
        }
        const Job job = crew->jobs.items[crew->taken++];
        pthread_mutex_unlock(&crew->lock);
        job.task(job.context, job.place);
        pthread_mutex_lock(&crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

static void *direct_and_dismiss(void *context) {
    Crew *crew = context;
    crew->ok = crew->direct(crew, crew->context, crew->error);
    pthread_mutex_lock(&crew->lock);
    crew->is_dismissed = true;
    pthread_cond_broadcast(&crew->change);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

bool crew_direct(int threads, Director *direct, void *context, Error *error) {
    Crew crew = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .direct = direct,
                 .context = context, .error = error};
    pthread_t director;
    const int cause = pthread_create(&director, NULL, direct_and_dismiss, &crew);
    if (cause)
        return FAIL_SYSTEM(error, "cannot start a thread: %s", strerror(cause));
#pragma omp parallel num_threads(threads)
    serve(&crew);
    pthread_join(director, NULL);
    vector_free(&crew.jobs);
    return crew.ok;
}
