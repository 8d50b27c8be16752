#include "bench/analysis/analysis.h"

#include "engine/game/registry.h"

enum { FILE_SIZE_MAX = 4 << 20 };

void recorded_games_free(RecordedGames *games) {
    vector_for (game, &games->games)
        free(game->plies);
    vector_free(&games->games);
    free(games->names[ROLE_A]);
    free(games->names[ROLE_B]);
    text_free(&games->warnings);
    *games = (RecordedGames){0};
}

/* Such files go by many extensions, so each game that has a reader tries. */
bool recorded_games_read(const char *path, const char *game_spec, RecordedGames *games,
                         Error *error) {
    *games = (RecordedGames){0};
    AUTO_FREE char *text = file_read_text(path, FILE_SIZE_MAX, error);
    if (!text)
        return false;
    Error refusal;
    error_set(&refusal, ERROR_INPUT, "no game has a reader for such files; give a run's number");
    for (const Game *const *game = game_registry; *game; game++) {
        const Accessories *accessories = game_accessories(*game);
        if (accessories->read_games && accessories->read_games(text, game_spec, games, &refusal)) {
            games->path = path;
            return true;
        }
        recorded_games_free(games);
    }
    return FAIL_INPUT(error, "%s: %s", path, refusal.message);
}

/* Costs are summed as whole millionths, so that the order of the games does not matter. */
#define COST_UNIT 1e-6

typedef struct {
    uint64_t moves, errors, cost;
} Counts;

typedef Counts Group[2][SELECTIONS]; /* by Role */

typedef struct {
    const Judge *judge;
    const GameSource *source;
    uint64_t group_count; /* only groups of games are independent of each other */
    atomic_uint_fast64_t next;
    atomic_bool failed;
    /* For one thread at a time. */
    Group *groups;
    int64_t luck[2];
    Analysis *analysis;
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
    counts->errors += review->verdict && !str_equal(review->verdict, "doubtful");
    counts->cost += (uint64_t)llround(review->cost / COST_UNIT);
}

static void take_game(Work *work, uint64_t index, const Transcript *transcript,
                      const MoveReview *reviews) {
    const Game *game = work->judge->entrant->rules->game;
    Counts(*group)[SELECTIONS] =
        work->groups[(work->source->run ? index / 2 : index) % work->group_count];
    for (size_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        work->luck[ply->role] += llround(reviews[i].luck / COST_UNIT);
        if (reviews[i].forced || work->judge->plays[ply->role])
            continue;
        count(&group[ply->role][GAME_STAGES * i / transcript->count], &reviews[i]);
        count(&group[ply->role][STAGE_ALL], &reviews[i]);
        const bool of_stakes = game_stake_decision(game, &ply->before, &(Move){0});
        count(&group[ply->role][of_stakes ? KIND_STAKES : KIND_PLAY], &reviews[i]);
        if (reviews[i].verdict)
            offer(game, &work->analysis->players[ply->role],
                  &(Mistake){index, i + 1, *ply, reviews[i]});
    }
    work->analysis->games++;
    sink_tell(&work->source->runner->sink,
              (Event){EVENT_COUNT, .done = work->analysis->games, .games = work->source->count});
}

/* One thread's share. */
static bool work_through(Work *work, Error *error) {
    const GameSource *source = work->source;
    AUTO(Reviewer) reviewer = {.judge = work->judge};
    AUTO(Replay) replay = {.runner = source->runner, .run = source->run, .rules = *source->rules};
    AUTO(Store) *store =
        source->run ? store_open(source->runner->database, STORE_READ, NULL, error) : NULL;
    if (source->run && !store)
        return false;
    for (uint64_t index = 0; !work->failed && (index = work->next++) < source->count;) {
        if (store && !replay_load(&replay, store, index, error))
            return false;
        const Transcript *game = store ? &replay.transcript : &source->file->games.items[index];
        AUTO_FREE MoveReview *reviews = reviewer_review(&reviewer, game, error);
        if (!reviews)
            return false;
#pragma omp critical(analysis)
        take_game(work, index, game, reviews);
    }
    return true;
}

/* Each is a ratio of two sums over the groups, whose spread is that of the groups' residuals. */
static Accuracy accuracy_of(const Work *work, Role role, size_t stage) {
    Counts all = {0};
    double groups = 0;
    for (size_t i = 0; i < work->group_count; i++) {
        const Counts *counts = &work->groups[i][role][stage];
        all = (Counts){all.moves + counts->moves, all.errors + counts->errors,
                       all.cost + counts->cost};
        groups += counts->moves > 0;
    }
    if (all.moves == 0)
        return (Accuracy){0, 0, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
    const double moves = (double)all.moves;
    Moments rate = {groups, (double)all.errors / moves, 0};
    Moments cost = {groups, (double)all.cost * COST_UNIT / moves, 0};
    for (size_t i = 0; i < work->group_count; i++) {
        const Counts *counts = &work->groups[i][role][stage];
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

/* The games of a pair share their dice, and all the pairs of one line of a book their opening. */
static uint64_t count_groups(const GameSource *source) {
    if (!source->run)
        return source->count;
    const uint64_t pairs = (source->count + 1) / 2;
    const uint64_t lines = source->rules->book ? source->rules->book->lines : pairs;
    return lines < pairs ? lines : pairs;
}

bool analysis_run(const Judge *judge, const GameSource *source, int threads, Analysis *analysis,
                  Error *error) {
    *analysis = (Analysis){0};
    Work work = {judge, source, count_groups(source), .analysis = analysis};
    work.groups = calloc(work.group_count, sizeof(Group));
    if (!work.groups)
        return FAIL_SYSTEM(error, "no memory to analyse so many games; give a smaller --n");
#pragma omp parallel num_threads(source->count < (uint64_t)threads ? (int)source->count : threads)
    {
        Error own;
        if (!work_through(&work, &own) && !atomic_exchange(&work.failed, true))
            *error = own;
    }
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        for (size_t stage = 0; stage < SELECTIONS; stage++)
            analysis->players[role].stages[stage] = accuracy_of(&work, role, stage);
        analysis->players[role].luck = (double)work.luck[role] * COST_UNIT;
    }
    free(work.groups);
    return !work.failed;
}
