#include "bench/runner/slot.h"

#include "base/clock.h"
#include "bench/run/moves.h"
#include "engine/game/registry.h"

enum {
    TIMING_GAP_MAX = 2046, /* even, so that the timed games alternate between the seats */
    SHORT_MATCH = 32,      /* games; in such every timed turn gives a sample of the generator, */
    SPARSE_SAMPLING = 8,   /* and otherwise one in so many */
    SLOW_MOVE_NS = 10000,  /* beside moves this slow the clock is free: every game is timed */
};

Worker worker_new(const Match *match) {
    Worker worker = {
        .match = match,
        .keeps_moves = match_keeps_moves(match),
        .meter = match->plan->luck_adjust ? game_accessories(match->rules.game)->luck_meter : NULL,
        .sampling = rng_seeded(clock_nanoseconds()),
        .positions = timing_batch_new(match->rules.game)};
    for (Role role = ROLE_A; worker.keeps_moves && role <= ROLE_B; role++) {
        const Entrant *entrant = match->entrants[role];
        worker.noted[role] =
            entrant_deliberates(entrant) || time_control_is_set(&entrant->settings.control);
    }
    return worker;
}

void worker_free(Worker *worker) {
    if (worker->luck)
        worker->meter->close(worker->luck);
    timing_batch_free(worker->positions);
}

static void time_generator(Worker *worker, Block *block) {
    worker->positions_timed += worker->positions->count;
    const size_t count = timing_batch_measure(worker->positions);
    for (size_t i = 0; i < count; i++)
        vector_add(&block->samples, worker->positions->samples[i]);
}

/* Since it last asked. */
static int64_t time_not_running(Worker *worker) {
    const int64_t before = worker->idle;
    worker->idle = (int64_t)(clock_nanoseconds() - clock_cpu_nanoseconds());
    return worker->idle - before;
}

/* A built-in player's time is CPU time. Only a slow move can have lost any to another process. */
static void time_move(Slot *slot, const State *state, Role role, uint64_t nanoseconds) {
    Worker *worker = slot->worker;
    Entrant *const *entrants = worker->match->entrants;
    const bool is_any_built_in =
        !entrants[ROLE_A]->strategy->outside || !entrants[ROLE_B]->strategy->outside;
    const int64_t lost =
        nanoseconds > SLOW_MOVE_NS && is_any_built_in ? time_not_running(worker) : 0;
    if (lost > 0 && !entrants[role]->strategy->outside)
        nanoseconds -= (uint64_t)lost < nanoseconds ? (uint64_t)lost : nanoseconds;
    TimeSum *sum = &slot->block->player_times[role];
    sum->count++;
    sum->nanoseconds += (double)nanoseconds - worker->positions->clock_cost;
    slot->nanoseconds += nanoseconds;
    const bool sampled =
        worker->match->plan->games <= SHORT_MATCH || !rng_below(&worker->sampling, SPARSE_SAMPLING);
    if (timing_batch_add(worker->positions, state, sampled)) {
        time_generator(worker, slot->block);
        time_not_running(worker);
    }
}

/* One process can be a few percent quicker than its twin for as long as it lives, which no number
 * of games would average out. So each pair gets new ones. */
static void begin_efforts(Slot *slot, uint64_t index) {
    Referee *referee = &slot->referee;
    slot->efforts[ROLE_A] = slot->efforts[ROLE_B] = (TimeSum){0};
    if (referee->pair != index / 2)
        referee_drop_players(referee);
    slot->effort = effort_begin(0);
}

/* A separate program's waits have been taken out already. */
static void add_effort(Slot *slot, Role role, double nanoseconds) {
    if (!slot->referee.entrants[role]->strategy->separate)
        nanoseconds = 1e9 * effort_end(&slot->effort, nanoseconds * 1e-9);
    slot->efforts[role].count++;
    slot->efforts[role].nanoseconds += nanoseconds;
}

static float slowness(const TimeSum efforts[2]) {
    const TimeSum *a = &efforts[ROLE_A];
    const TimeSum *b = &efforts[ROLE_B];
    if (a->nanoseconds == 0 || b->nanoseconds == 0)
        return NAN;
    return (float)log(a->nanoseconds * (double)b->count / (b->nanoseconds * (double)a->count));
}

static void on_move(void *context, const State *state, Role role, const Reply *reply) {
    Slot *slot = context;
    const Worker *worker = slot->worker;
    if (slot->tests_speed)
        add_effort(slot, role, (double)reply->nanoseconds);
    if (worker->keeps_moves)
        move_list_add(&slot->block->moves, reply->move);
    if (worker->noted[ROLE_A] || worker->noted[ROLE_B])
        move_notes_add(&slot->notes, worker->noted[role] ? reply : NULL);
    if (reply->info) {
        text_add_char(&slot->infos, (char)role);
        text_add_bytes(&slot->infos, reply->info, strlen(reply->info) + 1);
    }
    if (worker->luck)
        slot->luck += (role == ROLE_A ? 1 : -1) * worker->meter->of_roll(worker->luck, state);
    if (slot->observer.timed)
        time_move(slot, state, role, reply->nanoseconds);
    if (slot->tests_speed)
        slot->effort = effort_begin(0);
}

Slot *slot_new(const Match *match) {
    Slot *slot = memory_new(1, sizeof *slot);
    referee_init(&slot->referee, match->entrants[ROLE_A], match->entrants[ROLE_B],
                 match->plan->seed);
    slot->observer = (Observer){.on_move = on_move, .context = slot};
    return slot;
}

void slot_free(Slot *slot) {
    referee_free(&slot->referee);
    block_free(slot->block);
    text_free(&slot->notes);
    text_free(&slot->infos);
    free(slot);
}

/* Returns false. */
RARELY_CALLED static bool break_off(const Slot *slot, Cause cause, const char *reason) {
    Violation violation;
    violation_set(&violation, cause, "%.500s", reason);
    block_break_off(slot->block, ROLE_NONE, &violation);
    return false;
}

RARELY_CALLED static bool open_meter(const Slot *slot) {
    Error error;
    slot->worker->luck = slot->worker->meter->open(&error);
    return slot->worker->luck || break_off(slot, CAUSE_INTERNAL, error.message);
}

static bool begin_game(Slot *slot, uint64_t index) {
    Worker *worker = slot->worker;
    if (memory_ran_short())
        return break_off(slot, CAUSE_SHORTAGE, "out of memory");
    if (entrant_cancelled(worker->match->entrants[ROLE_A]))
        return break_off(slot, CAUSE_CANCELLED, "cancelled");
    slot->moves_before = slot->block->moves.length;
    slot->notes.length = slot->infos.length = 0;
    slot->luck = 0;
    slot->nanoseconds = 0;
    slot->tests_speed = worker->match->tests_speed;
    slot->observer.timed = worker->games_until_timed == 0 || slot->tests_speed;
    worker->games_until_timed -= !slot->observer.timed;
    if (slot->observer.timed)
        time_not_running(worker);
    if (slot->tests_speed)
        begin_efforts(slot, index);
    return true;
}

static void plan_next_timing(const Slot *slot, const GameResult *result) {
    const uint64_t gap = slot->worker->timed_games++;
    const bool slow = slot->nanoseconds > (uint64_t)SLOW_MOVE_NS * result->moves;
    slot->worker->games_until_timed = slow ? 0 : gap < TIMING_GAP_MAX ? gap : TIMING_GAP_MAX;
}

/* Returns its size. */
static uint32_t add_blob(Block *block, const Text *blob) {
    if (blob->length > 0)
        text_add_bytes(&block->moves, blob->bytes, blob->length);
    return (uint32_t)blob->length;
}

/* They are too quick to look at anything else in between. Returns whether any was played. */
static bool play_random_games(Slot *slot, uint64_t most) {
    Block *block = slot->block;
    const size_t before = block->count;
    uint64_t *untimed = &slot->worker->games_until_timed;
    for (; most > 0 && *untimed > 0; most--, --*untimed, block->count++) {
        PlayedGame *game = block_next_game(block);
        *game = (PlayedGame){.slowness = NAN};
        if (!slot->referee.play_random(&slot->referee, block->first + block->count, &game->result))
            break;
    }
    return block->count > before;
}

bool slot_play(Slot *slot, uint64_t most) {
    if (slot->referee.play_random && !slot->worker->keeps_moves && !slot->worker->meter &&
        !slot->tests_speed && play_random_games(slot, most))
        return true;
    const Worker *worker = slot->worker;
    Block *block = slot->block;
    Referee *referee = &slot->referee;
    const uint64_t index = block->first + block->count;
    if ((worker->meter && !worker->luck && !open_meter(slot)) ||
        (!referee->waits && !begin_game(slot, index)))
        return false;
    const bool observed =
        slot->observer.timed || worker->keeps_moves || worker->luck || !referee->plain;
    PlayedGame *record = block_next_game(block);
    if (!referee_play(referee, index, observed ? &slot->observer : NULL, &record->result)) {
        if (!referee->waits)
            block_break_off(block, referee->culprit, &referee->violation);
        return false;
    }
    if (slot->observer.timed)
        plan_next_timing(slot, &record->result);
    record->luck = record->result.forfeiter == ROLE_NONE ? slot->luck : 0;
    record->slowness = slot->tests_speed ? slowness(slot->efforts) : NAN;
    record->move_size = (uint32_t)(block->moves.length - slot->moves_before);
    record->note_size = add_blob(block, &slot->notes);
    record->info_size = add_blob(block, &slot->infos);
    block_add_game(block, &referee->violation);
    return true;
}

/* A short match needs a figure for the generator too, so the batches start small and double. */
Block *slot_take_block(Slot *slot) {
    if (slot->worker->positions->count > slot->worker->positions_timed)
        time_generator(slot->worker, slot->block);
    return TAKE(slot->block);
}
