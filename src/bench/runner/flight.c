#include "bench/runner/flight.h"

#include "engine/players/json/shared_player.h"
#include "engine/referee/reserve.h"
#include <sys/param.h>

enum { CLAIM_MAX = 64, SHARE_MAX = 64, GROUP_SHRINKS_BY = 8 };

typedef struct {
    uint64_t index;
    size_t limit; /* on the games in flight while it is played */
} DueGame;

struct Flight {
    pthread_mutex_t lock; /* on all but `games`, and the slots that are not `busy` */
    pthread_cond_t change;
    enum { UNDECIDED, SINGLY, FLYING, LANDED } state;
    const WorkSource *source;
    SharedPlayer *shared[2]; /* by Role; or NULL */
    bool has_single;         /* the other player is a program too, with one game to a process */
    Reserve lenders;
    size_t concurrency, limit, workers;

    VECTOR(DueGame) due; /* the next is last */
    bool is_exhausted;   /* the source has no more */
    VECTOR(Slot *) slots, idle, ready;
    size_t next_ready;
    size_t busy; /* workers that are playing */
    bool is_listening;
    bool has_trouble; /* a program has just failed */
    bool has_failure; /* a game has no result: */
    Forfeit failure;
    atomic_size_t games;
};

Flight *flight_new(void) {
    return memory_copy(&(Flight){PTHREAD_MUTEX_INITIALIZER, .change = PTHREAD_COND_INITIALIZER},
                       sizeof(Flight));
}

size_t flight_games(const Flight *flight) {
    return flight->games;
}

static bool is_broken(const SharedPlayer *shared) {
    return shared && shared->guard.phase == GUARD_BROKEN;
}

static void fail(Flight *flight, Role role, const Violation *violation) {
    if (!flight->has_failure)
        flight->failure = (Forfeit){0, role, *violation};
    flight->has_failure = true;
}

/* ---- Games ---- */

static void add_due(Flight *flight, Range range) {
    for (uint64_t index = range.first + range.count; index-- > range.first;)
        vector_add(&flight->due, (DueGame){index, flight->concurrency});
    flight->is_exhausted = range.count == 0 && !range.is_deferred;
}

static void begin_game(Flight *flight, uint64_t index) {
    const Match *match = flight->source->match;
    Slot *slot = flight->idle.count ? flight->idle.items[--flight->idle.count]
                                    : *vector_add(&flight->slots, slot_new(match));
    slot->block = block_new(index, 1);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        Guard *guard = &slot->referee.guards[role];
        if (flight->shared[role])
            guard_init(guard,
                       seat_new(flight->shared[role], index, &slot->referee.record.state, slot),
                       match->rules.game);
        else if (!guard->player && !match->entrants[role]->strategy->outside)
            guard_init(guard, reserve_new_borrower(&flight->lenders, match->entrants[role]),
                       match->rules.game);
    }
    flight->games++;
    vector_add(&flight->ready, slot);
}

/* Games of another limit wait until those in flight are over, and so does a new program. */
static void begin_games(Flight *flight) {
    const WorkSource *source = flight->source;
    while (flight->games < MIN(flight->limit, flight->has_single ? flight->workers : SIZE_MAX)) {
        if (flight->due.count == 0 && !flight->is_exhausted)
            add_due(flight, source->claim(source->context, MIN(flight->limit, CLAIM_MAX),
                                          flight->games == 0));
        if (flight->due.count == 0 ||
            (flight->games > 0 && vector_last(&flight->due)->limit != flight->limit))
            return;
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            if (!is_broken(flight->shared[role]))
                continue;
            if (flight->games > 0 || flight->is_listening)
                return;
            if (!shared_restart(flight->shared[role])) {
                fail(flight, role, &flight->shared[role]->guard.violation);
                return;
            }
        }
        flight->limit = vector_last(&flight->due)->limit;
        begin_game(flight, flight->due.items[--flight->due.count].index);
    }
}

/* A player that is in the middle of the game goes too. */
static void vacate(Flight *flight, Slot *slot) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (flight->shared[role] || slot->referee.guards[role].phase != GUARD_IDLE)
            guard_free(&slot->referee.guards[role]);
    slot->referee.waits = false;
    flight->games--;
    vector_add(&flight->idle, slot);
}

static void put_back(Flight *flight, Slot *slot, Block *finished) {
    for (Role role = ROLE_A; role <= ROLE_B && slot->referee.waits; role++)
        if (flight->shared[role])
            seat_submit(slot->referee.guards[role].player);
    if (finished) {
        vacate(flight, slot);
        flight->source->hand_in(flight->source->context, finished);
    } else if (slot->block->broken_off) {
        const Forfeit *failure = vector_last(&slot->block->forfeits);
        fail(flight, failure->role, &failure->violation);
    }
}

/* Plays this worker's share of the games that can go on. */
static void play_ready(Flight *flight, Worker *worker) {
    Slot *slots[SHARE_MAX];
    Block *finished[SHARE_MAX];
    const size_t count =
        MIN(SHARE_MAX, (flight->ready.count - flight->next_ready - 1) / (2 * flight->workers) + 1);
    for (size_t i = 0; i < count; i++)
        slots[i] = flight->ready.items[flight->next_ready++];
    if (flight->next_ready == flight->ready.count)
        flight->next_ready = flight->ready.count = 0;
    if (flight->ready.count > 0 || flight->has_single)
        pthread_cond_signal(&flight->change);
    flight->busy++;
    pthread_mutex_unlock(&flight->lock);
    for (size_t i = 0; i < count; i++) {
        slots[i]->worker = worker;
        finished[i] = slot_play(slots[i], 1) ? slot_take_block(slots[i]) : NULL;
    }
    pthread_mutex_lock(&flight->lock);
    flight->busy--;
    for (size_t i = 0; i < count; i++)
        put_back(flight, slots[i], finished[i]);
}

static int by_later_index(const void *a, const void *b) {
    const uint64_t index = ((const DueGame *)a)->index;
    return (index < ((const DueGame *)b)->index) - (index > ((const DueGame *)b)->index);
}

/* Gives up all the games in flight, which are due again, so many at a time. */
static void recall(Flight *flight, size_t limit) {
    vector_for (slot, &flight->slots) {
        if (!(*slot)->block)
            continue;
        vector_add(&flight->due, (DueGame){(*slot)->block->first, limit});
        block_free(TAKE((*slot)->block));
        vacate(flight, *slot);
    }
    flight->next_ready = flight->ready.count = 0;
    if (flight->due.count > 0)
        qsort(flight->due.items, flight->due.count, sizeof(DueGame), by_later_index);
}

/* ---- Programs ---- */

static void hear_replies(Flight *flight) {
    Channel *channels[2] = {0};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (flight->shared[role] && !is_broken(flight->shared[role]))
            channels[role] = &shared_program(flight->shared[role])->base.channel;
    flight->is_listening = true;
    channel_await_either(channels, &flight->lock);
    flight->is_listening = false;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        for (Slot *slot = NULL; channels[role] && (slot = shared_receive(flight->shared[role]));)
            vector_add(&flight->ready, slot);
        flight->has_trouble |= channels[role] && is_broken(flight->shared[role]);
    }
}

static void recover(Flight *flight, Role role) {
    const SharedPlayer *shared = flight->shared[role];
    if (!cause_forfeits(shared->guard.violation.cause)) {
        fail(flight, role, &shared->guard.violation);
    } else if (shared_program(shared)->games > 1 || flight->games != 1) {
        if (flight->games > 0 && flight->limit == flight->concurrency)
            sink_say(flight->source->match->sink, EVENT_WARNING,
                     "player \"%s\" failed with games in flight (%s); they are played again in "
                     "smaller groups, and only one that it fails in alone is forfeited",
                     shared->entrant->name, cause_name(shared->guard.violation.cause));
        recall(flight, flight->games / GROUP_SHRINKS_BY + 1);
    } else {
        vector_for (slot, &flight->slots)
            if ((*slot)->block && seat_blame((*slot)->referee.guards[role].player))
                vector_add(&flight->ready, *slot);
    }
}

/* A failure is handed in as that of the first game that is missing, which is where the run ends. */
static void land(Flight *flight) {
    recall(flight, 0);
    if (flight->due.count > 0) {
        Block *block = block_new(vector_last(&flight->due)->index, 0);
        block_break_off(block, flight->failure.role, &flight->failure.violation);
        flight->source->hand_in(flight->source->context, block);
    }
    vector_for (slot, &flight->slots)
        slot_free(*slot);
    shared_free(flight->shared[ROLE_A]);
    shared_free(flight->shared[ROLE_B]);
    reserve_empty(&flight->lenders);
    vector_free(&flight->slots);
    vector_free(&flight->idle);
    vector_free(&flight->ready);
    vector_free(&flight->due);
    flight->state = LANDED;
    pthread_cond_broadcast(&flight->change);
}

/* ---- Workers ---- */

/* Does whatever is most urgent. Returns false if that is left to other workers. A batch waits until
 * all of them are idle, unless the opponent is a program, which would then wait too. */
static bool work(Flight *flight, Worker *worker) {
    const bool is_alone = flight->busy == 0 && !flight->is_listening;
    if (flight->has_trouble && is_alone) {
        flight->has_trouble = false;
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            if (is_broken(flight->shared[role]))
                recover(flight, role);
        return true;
    }
    if (!flight->has_trouble && !flight->has_failure)
        begin_games(flight);
    if (flight->has_trouble || flight->has_failure || flight->games == 0) {
        if (is_alone)
            land(flight);
        return is_alone;
    }
    if (flight->ready.count > 0) {
        play_ready(flight, worker);
        return true;
    }
    if (flight->busy > 0 && !flight->has_single)
        return false;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (flight->shared[role])
            shared_send(flight->shared[role]);
    if (flight->is_listening)
        return false;
    hear_replies(flight);
    return true;
}

static bool may_share(const Match *match, Role role) {
    const Entrant *entrant = match->entrants[role];
    return entrant->strategy->may_share && !match->plan->pin && !match->tests_speed &&
           !entrant_is_confined(entrant) && !entrant->settings.restarts &&
           !time_control_is_timed(&entrant->settings.control);
}

/* Returns whether a player wants "many". */
static bool take_off(Flight *flight, Referee *referee, Range first) {
    const Match *match = flight->source->match;
    if (!may_share(match, ROLE_A) && !may_share(match, ROLE_B))
        return false;
    referee_seat_players(referee, first.first);
    flight->concurrency = SIZE_MAX;
    for (Role role = ROLE_A; role <= ROLE_B && referee->culprit == ROLE_NONE; role++) {
        const Entrant *entrant = match->entrants[role];
        SharedPlayer *shared = flight->shared[role] =
            may_share(match, role) ? shared_adopt(&referee->guards[role], entrant) : NULL;
        if (shared)
            flight->concurrency =
                MIN(flight->concurrency, shared_program(shared)->greeting.concurrency);
        flight->has_single |= !shared && entrant->strategy->separate;
    }
    if (flight->concurrency == SIZE_MAX)
        return false;
    flight->limit = flight->concurrency =
        match->plan->concurrency ? (size_t)match->plan->concurrency : flight->concurrency;
    Slot *slot = *vector_add(&flight->slots, slot_new(match));
    vector_add(&flight->idle, slot);
    for (Role role = ROLE_A; role <= ROLE_B && flight->has_single; role++) {
        slot->referee.guards[role] = referee->guards[role];
        referee->guards[role] = (Guard){0};
    }
    slot->referee.twins_seat = referee->twins_seat;
    add_due(flight, first);
    return true;
}

static Range decide(Flight *flight, const WorkSource *source, Referee *referee) {
    const Range first = source->claim(source->context, 1, true);
    flight->source = source;
    flight->state = first.count > 0 && take_off(flight, referee, first) ? FLYING : SINGLY;
    if (flight->state == SINGLY || flight->has_single)
        match_warn_if_crowded(source->match);
    const bool has_begun =
        first.count > 0 && !(referee->is_seated && referee->culprit != ROLE_NONE);
    if (flight->state == SINGLY && has_begun && source->match->plan->concurrency)
        sink_say(source->match->sink, EVENT_WARNING,
                 "--concurrency has no effect where no player is given many games at once: one "
                 "must want \"many\", and have no clock, sandbox, --restart or --pin");
    return first;
}

Range flight_join(const WorkSource *source, Slot *own) {
    Flight *flight = source->flight;
    pthread_mutex_lock(&flight->lock);
    const bool is_first = flight->state == UNDECIDED;
    const Range first = is_first ? decide(flight, source, &own->referee) : (Range){0};
    flight->workers++;
    while (flight->state == FLYING)
        if (!work(flight, own->worker))
            pthread_cond_wait(&flight->change, &flight->lock);
    const bool has_flown = flight->state == LANDED;
    pthread_mutex_unlock(&flight->lock);
    return has_flown ? (Range){0} : is_first ? first : source->claim(source->context, 1, true);
}
