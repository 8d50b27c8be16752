#include "bench/analysis/analysis.h"

#include <math.h>

/* Costs are summed as whole millionths, so that the order of the games does not matter. */
#define COST_UNIT 1e-6

typedef struct {
    uint64_t moves, errors, cost;
} Counts;

typedef struct {
    Counts of[2][SELECTIONS];
} Group;

typedef struct {
    const Judge *judge;
    const GameSource *source;
    AnalysisProgress *on_progress;
    void *context;
    atomic_uint_fast64_t next;
    atomic_bool failed;
    /* For one thread at a time. */
    Group *groups;
    int64_t luck[2];
    Analysis *analysis;
    Error *error;
} Work;

static bool comes_before(const Mistake *a, const Mistake *b) {
    if (a->review.cost != b->review.cost)
        return a->review.cost > b->review.cost;
    return a->game != b->game ? a->game < b->game : a->number < b->number;
}

static void offer(const Game *game, PlayerAnalysis *player, const Mistake *mistake) {
    Mistake *kept = player->costliest;
    size_t at = 0;
    while (at < player->costliest_count &&
           !(kept[at].ply.move == mistake->ply.move &&
             game_same_state(game, &kept[at].ply.before, &mistake->ply.before)))
        at++;
    at -= at == COSTLIEST_KEPT;
    if (at == player->costliest_count)
        player->costliest_count++;
    else if (!comes_before(mistake, &kept[at]))
        return;
    for (; at > 0 && comes_before(mistake, &kept[at - 1]); at--)
        kept[at] = kept[at - 1];
    kept[at] = *mistake;
}

static void count(Counts *counts, const MoveReview *review) {
    counts->moves++;
    counts->errors += review_is_error(review);
    counts->cost += (uint64_t)llround(review->cost / COST_UNIT);
}

static void take_game(Work *work, uint64_t index, const Transcript *transcript,
                      const MoveReview *reviews) {
    const Game *game = work->judge->entrant->rules->game;
    const GameSource *source = work->source;
    Group *group = &work->groups[index / source->group_size % source->groups];
    for (size_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        work->luck[ply->role] += llround(reviews[i].luck / COST_UNIT);
        if (reviews[i].forced)
            continue;
        count(&group->of[ply->role][STAGES * i / transcript->count], &reviews[i]);
        count(&group->of[ply->role][STAGE_ALL], &reviews[i]);
        const bool of_stakes = game_stake_decision(game, &ply->before, &(Move){0});
        count(&group->of[ply->role][of_stakes ? KIND_STAKES : KIND_PLAY], &reviews[i]);
        if (reviews[i].verdict)
            offer(game, &work->analysis->players[ply->role],
                  &(Mistake){index, i + 1, *ply, reviews[i]});
    }
    work->analysis->games++;
    if (work->on_progress)
        work->on_progress(work->context, work->analysis->games, source->games);
}

static void work_through(Work *work) {
    const GameSource *source = work->source;
    Reviewer reviewer = {.judge = work->judge};
    Error error;
    void *reader = source->open(source->context, &error);
    bool ok = reader != NULL;
    for (uint64_t index = 0; ok && !work->failed && (index = work->next++) < source->games;) {
        const Transcript *transcript = source->read(reader, index, &error);
        MoveReview *reviews = transcript ? reviewer_review(&reviewer, transcript, &error) : NULL;
        ok = reviews != NULL;
#pragma omp critical(analysis)
        if (reviews)
            take_game(work, index, transcript, reviews);
        free(reviews);
    }
    if (!ok && !atomic_exchange(&work->failed, true))
        *work->error = error;
    reviewer_free(&reviewer);
    if (reader)
        source->close(reader);
}

/* Each is a ratio of two sums over the groups, whose spread is that of the groups' residuals. */
static Accuracy accuracy_of(const Work *work, Role role, size_t stage) {
    Counts all = {0};
    double groups = 0;
    for (size_t i = 0; i < work->source->groups; i++) {
        const Counts *counts = &work->groups[i].of[role][stage];
        all = (Counts){all.moves + counts->moves, all.errors + counts->errors,
                       all.cost + counts->cost};
        groups += counts->moves > 0;
    }
    if (all.moves == 0)
        return (Accuracy){0, 0, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
    const double moves = (double)all.moves;
    Moments rate = {groups, (double)all.errors / moves, 0};
    Moments cost = {groups, (double)all.cost * COST_UNIT / moves, 0};
    for (size_t i = 0; i < work->source->groups; i++) {
        const Counts *counts = &work->groups[i].of[role][stage];
        const double errors = (double)counts->errors - rate.mean * (double)counts->moves;
        const double points = (double)counts->cost * COST_UNIT - cost.mean * (double)counts->moves;
        rate.variance += errors * errors * groups / (moves * moves);
        cost.variance += points * points * groups / (moves * moves);
    }
    /* The rate gets the interval of as many independent moves as would be this uncertain. Groups
     * that are all alike say nothing of that, and count as one move each. */
    const double reach = estimate_from_moments(rate).high - rate.mean;
    const double size =
        reach > 1e-9 ? fmin(moves, Z_95 * Z_95 * rate.mean * (1 - rate.mean) / (reach * reach))
                     : groups;
    const Sample sample = {.counts = {size * (1 - rate.mean), size * rate.mean}, .cells = 2};
    Accuracy accuracy = {all.moves, all.errors,
                         estimate_around(rate.mean, estimate_from_sample(&sample)),
                         estimate_from_moments(cost)};
    if (accuracy.cost.low < 0)
        accuracy.cost.low = 0;
    return accuracy;
}

bool analysis_run(const Judge *judge, const GameSource *source, int threads,
                  AnalysisProgress *on_progress, void *context, Analysis *analysis, Error *error) {
    *analysis = (Analysis){0};
    Work work = {.judge = judge,
                 .source = source,
                 .on_progress = on_progress,
                 .context = context,
                 .groups = calloc(source->groups + 1, sizeof(Group)),
                 .analysis = analysis,
                 .error = error};
    if (!work.groups)
        return FAIL_SYSTEM(error, "no memory to analyse so many games; give a smaller --n");
    if (source->games > 0) {
#pragma omp parallel num_threads(source->games < (uint64_t)threads ? (int)source->games : threads)
        work_through(&work);
    }
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        for (size_t stage = 0; stage < SELECTIONS; stage++)
            analysis->players[role].stages[stage] = accuracy_of(&work, role, stage);
        analysis->players[role].luck = (double)work.luck[role] * COST_UNIT;
    }
    free(work.groups);
    return !work.failed;
}
