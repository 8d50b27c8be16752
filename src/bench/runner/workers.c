#include "bench/runner/workers.h"

#include "bench/run/moves.h"
#include "engine/game/registry.h"
#include "process/deadline.h"

/* A range that turns out slow is handed in piece by piece. */
static const double piece_seconds = 0.1;

enum {
    TIMING_GAP_MAX = 2046,  /* even, so that the timed games alternate between the seats */
    DENSE_TIMED_GAMES = 16, /* in these every turn gives a sample of the generator, */
    SPARSE_SAMPLING = 8,    /* and later one turn in so many */
    SLOW_MOVE_NS = 10000,   /* beside moves this slow the clock is free: every game is timed */
};

typedef struct {
    const Match *match;
    const WorkSource *source;
    Referee referee;
    Block *block; /* being filled */
    Observer observer;
    bool keeps_moves;
    bool noted[2]; /* by Role: each of its moves has a time, and is stored with a note */
    Text notes;    /* of the game so far */
    const LuckMeter *meter;
    void *luck;       /* the open meter, or NULL */
    double game_luck; /* A's, so far */

    bool tests_speed; /* in this game */
    EffortMeter effort;
    TimeSum efforts[2]; /* by Role */

    /* Timed games grow further apart, so that a short match has enough samples and a long one
     * pays almost nothing. */
    uint64_t timed_games, games_until_timed;
    uint64_t game_nanoseconds;
    int64_t idle; /* nanoseconds in which this thread has not run, when it last asked */
    Rng sampling;
    TimingBatch *positions;
    size_t positions_timed;
} Worker;

static void time_generator(Worker *worker) {
    worker->positions_timed += worker->positions->count;
    const size_t count = timing_batch_measure(worker->positions);
    for (size_t i = 0; i < count; i++)
        vector_add(&worker->block->samples, worker->positions->samples[i]);
}

/* Since it last asked, which takes a system call. */
static int64_t time_not_running(Worker *worker) {
    const int64_t before = worker->idle;
    struct timespec ran;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
    worker->idle = (int64_t)clock_nanoseconds() - (ran.tv_sec * 1000000000 + ran.tv_nsec);
    return worker->idle - before;
}

/* A built-in player's time is CPU time. Only a slow move can have lost any to another process. */
static void time_move(Worker *worker, const State *state, Role role, uint64_t nanoseconds) {
    const int64_t lost = nanoseconds > SLOW_MOVE_NS ? time_not_running(worker) : 0;
    if (lost > 0 && !worker->match->entrants[role]->strategy->outside)
        nanoseconds -= (uint64_t)lost < nanoseconds ? (uint64_t)lost : nanoseconds;
    TimeSum *sum = &worker->block->player_times[role];
    sum->count++;
    sum->nanoseconds += (double)nanoseconds - worker->positions->clock_cost;
    worker->game_nanoseconds += nanoseconds;
    const bool sampled =
        worker->timed_games < DENSE_TIMED_GAMES || !rng_below(&worker->sampling, SPARSE_SAMPLING);
    if (timing_batch_add(worker->positions, state, sampled)) {
        time_generator(worker);
        time_not_running(worker);
    }
}

/* One process can be a few percent quicker than its twin for as long as it lives, which no number
 * of games would average out. So each pair gets new ones. */
static void begin_efforts(Worker *worker, uint64_t index) {
    Referee *referee = &worker->referee;
    worker->efforts[ROLE_A] = worker->efforts[ROLE_B] = (TimeSum){0};
    if (referee->pair != index / 2)
        referee_drop_players(referee);
    worker->effort = effort_begin(0);
}

/* A separate program's waits have been taken out already. */
static void add_effort(Worker *worker, Role role, double nanoseconds) {
    if (!worker->match->entrants[role]->strategy->separate)
        nanoseconds = 1e9 * effort_end(&worker->effort, nanoseconds * 1e-9);
    worker->efforts[role].count++;
    worker->efforts[role].nanoseconds += nanoseconds;
}

static float slowness(const TimeSum efforts[2]) {
    const TimeSum *a = &efforts[ROLE_A];
    const TimeSum *b = &efforts[ROLE_B];
    if (a->nanoseconds == 0 || b->nanoseconds == 0)
        return NAN;
    return (float)log(a->nanoseconds * (double)b->count / (b->nanoseconds * (double)a->count));
}

static void on_move(void *context, const State *state, Role role, const Reply *reply) {
    Worker *worker = context;
    if (worker->tests_speed)
        add_effort(worker, role, (double)reply->nanoseconds);
    if (worker->keeps_moves)
        move_list_add(&worker->block->moves, reply->move);
    if (worker->noted[ROLE_A] || worker->noted[ROLE_B])
        move_notes_add(&worker->notes, worker->noted[role] ? reply : NULL);
    if (worker->luck)
        worker->game_luck +=
            (role == ROLE_A ? 1 : -1) * worker->meter->of_roll(worker->luck, state);
    if (worker->observer.timed)
        time_move(worker, state, role, reply->nanoseconds);
    if (worker->tests_speed)
        worker->effort = effort_begin(0);
}

static void plan_next_timing(Worker *worker, const GameResult *result) {
    const uint64_t gap = worker->timed_games++;
    const bool slow = worker->game_nanoseconds > (uint64_t)SLOW_MOVE_NS * result->moves;
    worker->games_until_timed = slow ? 0 : gap < TIMING_GAP_MAX ? gap : TIMING_GAP_MAX;
    worker->game_nanoseconds = 0;
}

/* Plays the game after the block's last. Returns false if it has no result. */
static bool play_game(Worker *worker) {
    Block *block = worker->block;
    Referee *referee = &worker->referee;
    const uint64_t index = block->first + block->count;
    const size_t moves_before = block->moves.length;
    worker->tests_speed = worker->match->tests_speed;
    const bool timed = worker->observer.timed =
        worker->games_until_timed-- == 0 || worker->tests_speed;
    if (entrant_cancelled(worker->match->entrants[ROLE_A])) {
        block->failure = (Forfeit){index, ROLE_NONE, {.cause = CAUSE_CANCELLED}};
        return false;
    }
    const bool observed = timed || worker->keeps_moves || worker->luck;
    worker->game_luck = 0;
    if (timed)
        time_not_running(worker);
    if (worker->tests_speed)
        begin_efforts(worker, index);
    PlayedGame *record = block_next_game(block);
    if (!referee_play(referee, index, observed ? &worker->observer : NULL, &record->result)) {
        block->failure = (Forfeit){index, referee->culprit, referee->violation};
        return false;
    }
    if (timed)
        plan_next_timing(worker, &record->result);
    record->luck = record->result.forfeiter == ROLE_NONE ? worker->game_luck : 0;
    record->slowness = worker->tests_speed ? slowness(worker->efforts) : NAN;
    record->move_size = (uint32_t)(block->moves.length - moves_before);
    record->note_size = (uint32_t)worker->notes.length;
    if (record->note_size > 0) {
        text_add_bytes(&block->moves, worker->notes.bytes, record->note_size);
        text_clear(&worker->notes);
    }
    block_add_game(block, &referee->violation);
    return true;
}

static bool ready_luck(Worker *worker) {
    Error error;
    if (worker->luck || !worker->match->plan->luck_adjust)
        return true;
    worker->meter = game_accessories(worker->referee.rules->game)->luck_meter;
    worker->luck = worker->meter->open(&error);
    if (worker->luck)
        return true;
    Forfeit *failure = &worker->block->failure;
    *failure = (Forfeit){worker->block->first, ROLE_NONE, {.cause = CAUSE_INTERNAL}};
    str_fit(failure->violation.reason, sizeof failure->violation.reason, error.message);
    return false;
}

static bool has_memory(Block *block) {
    if (!memory_ran_short())
        return true;
    block->failure = (Forfeit){.game = block->first + block->count, .role = ROLE_NONE};
    return FAIL_VIOLATION(&block->failure.violation, CAUSE_SHORTAGE, "out of memory");
}

static bool worth_a_look_at_the_clock(const Block *block) {
    return block->count % 64 == 0 || block->forfeits.count > 0;
}

static bool play_range(Worker *worker, Range range) {
    const uint64_t end = range.first + range.count;
    bool ok = true;
    for (uint64_t next = range.first; ok && next < end;) {
        Block *block = worker->block = block_new(next, end - next);
        const double deadline = clock_seconds() + piece_seconds;
        do
            ok = has_memory(block) && ready_luck(worker) && play_game(worker);
        while (ok && next + block->count < end &&
               !(worth_a_look_at_the_clock(block) && clock_seconds() > deadline));
        /* A short match needs a figure too, so the batches start small, and then double. */
        if (worker->positions->count > worker->positions_timed)
            time_generator(worker);
        next += block->count;
        block->broken_off = !ok;
        worker->source->hand_in(worker->source->context, block);
    }
    return ok;
}

static void work(void *context) {
    const WorkSource *source = context;
    const Match *match = source->match;
    Worker worker = {
        .match = match,
        .source = source,
        .observer = {.on_move = on_move, .context = &worker},
        .keeps_moves = match_keeps_moves(match),
        .sampling = rng_seeded(clock_nanoseconds()),
        .positions = timing_batch_new(match->rules.game),
    };
    for (Role role = ROLE_A; worker.keeps_moves && role <= ROLE_B; role++) {
        const Entrant *entrant = match->entrants[role];
        worker.noted[role] =
            entrant_deliberates(entrant) || time_control_is_set(&entrant->settings.control);
    }
    referee_init(&worker.referee, match->entrants[ROLE_A], match->entrants[ROLE_B],
                 match->plan->seed);
    for (uint64_t wanted = 1;;) {
        const Range range = source->claim(source->context, wanted);
        const double start = clock_seconds();
        if (range.count == 0 || !play_range(&worker, range))
            break;
        const double growth = fmin(4, source->range_seconds / (clock_seconds() - start));
        wanted = (uint64_t)fmax(1, (double)range.count * growth);
    }
    referee_free(&worker.referee);
    if (worker.luck)
        worker.meter->close(worker.luck);
    text_free(&worker.notes);
    timing_batch_free(worker.positions);
}

void workers_play(WorkSource source, int threads) {
    match_on_workers(source.match, threads, work, &source);
}
