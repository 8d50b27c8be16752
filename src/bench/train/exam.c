#include "bench/train/exam.h"

#include <stdlib.h>

static void explain(const Referee *referee, Error *error) {
    if (referee->violation.cause == CAUSE_CANCELLED)
        (void)FAIL_INTERRUPTED(error);
    else
        error_set(error, ERROR_SYSTEM, "%s could not play: %s",
                  referee->entrants[referee->culprit]->name, referee->violation.reason);
}

bool exam_play(const Entrant *pupil, const Entrant *opponent, uint64_t seed, size_t games,
               int threads, Tally *tally, Error *error) {
    GameResult *results = memory_new(games, sizeof *results);
    atomic_bool failed = false;
#pragma omp parallel num_threads(threads)
    {
        Referee referee;
        referee_init(&referee, pupil, opponent, seed);
#pragma omp for schedule(dynamic)
        for (size_t game = 0; game < games; game++) {
            if (failed || interrupt_requested())
                continue;
            if (!referee_play(&referee, game, NULL, &results[game]) &&
                !atomic_exchange(&failed, true))
                explain(&referee, error);
        }
        referee_free(&referee);
    }
    *tally = (Tally){0};
    for (size_t game = 0; game < games; game++)
        tally_add(tally, &results[game], 0);
    free(results);
    return !failed && (!interrupt_requested() || FAIL_INTERRUPTED(error));
}
