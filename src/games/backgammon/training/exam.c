#include "games/backgammon/training/exam.h"

#include "bench/runner/workers.h"

typedef struct {
    Match match;
    GameResult *results;
    _Atomic uint64_t claimed;
    Error *error; /* set by whoever stops the match */
} Exam;

static Range claim(void *context, uint64_t wanted) {
    Exam *exam = context;
    const uint64_t game = exam->claimed++;
    return (Range){game, game < exam->match.spec->games && !exam->match.stop};
}

static void hand_in(void *context, Block *block) {
    Exam *exam = context;
    const Forfeit *failure = &block->failure;
    if (!block->broken_off)
        exam->results[block->first] = block->games[0].result;
    else if (!atomic_exchange(&exam->match.stop, true))
        violation_to_error(&failure->violation, exam->match.entrants[failure->role == ROLE_B]->name,
                           exam->error);
    block_free(block);
}

bool exam_play(Entrant *pupil, Entrant *opponent, uint64_t seed, size_t games, int threads,
               Tally *tally, Error *error) {
    const MatchSpec spec = {.games = games, .seed = seed, .summary_only = true};
    Exam exam = {.match = {.spec = &spec, .rules = *pupil->rules, .entrants = {pupil, opponent}},
                 .results = memory_new(games, sizeof(GameResult)),
                 .error = error};
    workers_play(&exam.match, threads, &(WorkSource){claim, hand_in, &exam, 0});
    *tally = (Tally){0};
    for (size_t game = 0; game < games; game++)
        tally_add(tally, &exam.results[game], 0);
    free(exam.results);
    return !exam.match.stop && (!interrupt_requested() || FAIL_INTERRUPTED(error));
}
