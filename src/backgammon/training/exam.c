#include "backgammon/training/exam.h"

#include "engine/referee/lone_player.h"

#include <stdlib.h>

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
                violation_to_error(&referee.violation, referee.entrants[referee.culprit]->name,
                                   error);
        }
        referee_free(&referee);
    }
    *tally = (Tally){0};
    for (size_t game = 0; game < games; game++)
        tally_add(tally, &results[game], 0);
    free(results);
    return !failed && (!interrupt_requested() || FAIL_INTERRUPTED(error));
}
