#include "engine/players/json/shared_player.h"

#include "engine/referee/reserve.h"

#include <inttypes.h>
#include <search.h>

struct Seat {
    Builtin base;
    SharedPlayer *shared;
    Address to;
    const State *state;
    void *owner;
    Text messages, info;
    bool is_playing, is_blamed, is_awaited;
    enum { TURN_NONE, TURN_WRITTEN, TURN_HELD, TURN_SENT } turn;
    size_t turn_at; /* in `messages` */
    json_t *answer;
    Outage outage;
    uint64_t line;        /* in which the turn was sent */
    uint64_t nanoseconds; /* when that was, and then how long the answer took */
    TAILQ_ENTRY(Seat) link;
};

static int by_id(const void *a, const void *b) {
    const uint64_t first = ((const Seat *)a)->to.id;
    return (first > ((const Seat *)b)->to.id) - (first < ((const Seat *)b)->to.id);
}

static void stop_awaiting(Seat *seat) {
    TAILQ_REMOVE(&seat->shared->awaited, seat, link);
    seat->is_awaited = false;
    seat->turn = TURN_NONE;
}

static void add_to_batch(Seat *seat) {
    text_add_bytes(&seat->shared->batch, text_string(&seat->messages), seat->messages.length);
    text_clear(&seat->messages);
}

/* ---- A seat ---- */

static const char *seat_name(Player *player, Violation *violation) {
    return ((Seat *)player)->shared->guard.name;
}

static bool seat_start_game(Player *player, const GameStart *start, Violation *violation) {
    Seat *seat = (Seat *)player;
    seat->is_playing =
        json_player_write_start(shared_program(seat->shared), start, seat->to, violation);
    return seat->is_playing;
}

static bool is_blameless(const Seat *seat, Violation *violation) {
    if (seat->is_blamed)
        *violation = seat->shared->guard.violation;
    return !seat->is_blamed;
}

static bool seat_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Seat *seat = (Seat *)player;
    if (!is_blameless(seat, violation))
        return false;
    const bool is_answered = seat->nanoseconds > 0;
    const char *reason = is_answered ? protocol_read_unavailable(seat->answer) : NULL;
    reply->nanoseconds = seat->nanoseconds;
    seat->nanoseconds = 0;
    if (is_answered && !reason) {
        seat->outage = (Outage){0};
        return protocol_read_turn(seat->answer, seat->base.game, request->state, reply, &seat->info,
                                  violation);
    }
    if (reason && !outage_extend(&seat->outage, seat->base.entrant, reason, violation))
        return false;
    seat->turn_at = seat->messages.length;
    protocol_write_turn(seat->base.game, request, seat->base.moves, seat->to);
    seat->turn = TURN_WRITTEN;
    return reply->pending = true;
}

static bool seat_end_game(Player *player, const State *state, int points, Violation *violation) {
    Seat *seat = (Seat *)player;
    protocol_write_end(seat->base.game, state, points, seat->to);
    seat->is_playing = false;
    return is_blameless(seat, violation);
}

static void seat_add_evidence(Player *player, Violation *violation) {
    const Seat *seat = (Seat *)player;
    if (seat->is_blamed || !seat->answer)
        return;
    AUTO_FREE char *line = json_to_line(json_incref(seat->answer));
    str_fit(violation->reply, sizeof violation->reply, line);
    const Entrant *entrant = seat->base.entrant; /* the channel is not this thread's to use */
    log_file_add(spawner_log(entrant->settings.spawner), "%s # %s: %s", entrant->name,
                 cause_name(violation->cause), violation->reason);
}

static void seat_destroy(Player *player) {
    Seat *seat = (Seat *)player;
    SharedPlayer *shared = seat->shared;
    if (seat->turn != TURN_NONE) {
        shared->stale_turns += seat->turn == TURN_SENT;
        shared->held.count = 0;
        text_truncate(&seat->messages, seat->turn == TURN_SENT ? 0 : seat->turn_at);
    }
    if (seat->turn == TURN_SENT)
        stop_awaiting(seat);
    if (seat->is_playing)
        protocol_write_end(seat->base.game, seat->state, -1, seat->to);
    add_to_batch(seat);
    tdelete(seat, &shared->by_id, by_id);
    text_free(&seat->messages);
    text_free(&seat->info);
    json_decref(seat->answer);
    builtin_destroy(player);
}

Player *seat_new(SharedPlayer *shared, uint64_t id, const State *state, void *owner) {
    static const PlayerMethods methods = {.name = seat_name,
                                          .start_game = seat_start_game,
                                          .turn = seat_turn,
                                          .end_game = seat_end_game,
                                          .add_evidence = seat_add_evidence,
                                          .destroy = seat_destroy};
    Seat *seat = builtin_new(sizeof *seat, &methods, shared->entrant);
    seat->shared = shared;
    seat->to = (Address){&seat->messages, shared_program(shared)->greeting.wants, id};
    seat->state = state;
    seat->owner = owner;
    builtin_see_stakes(&seat->base, seat->to.wants & WANTS_STAKES);
    shared_program(shared)->games++;
    tsearch(seat, &shared->by_id, by_id);
    return &seat->base.player;
}

void seat_submit(Player *player) {
    Seat *seat = (Seat *)player;
    if (seat->turn != TURN_WRITTEN)
        return;
    seat->turn = TURN_HELD;
    vector_add(&seat->shared->held, seat);
}

bool seat_blame(Player *player) {
    Seat *seat = (Seat *)player;
    seat->is_blamed = true;
    return seat->turn != TURN_NONE;
}

/* ---- The program ---- */

static bool is_awaited(const SharedPlayer *shared) {
    return shared->stale_turns > 0 || !TAILQ_EMPTY(&shared->awaited);
}

static void restart_deadline(const SharedPlayer *shared) {
    ExternalPlayer *program = &shared_program(shared)->base;
    program->task = "answer take-turn";
    if (!program->channel.deaf)
        channel_begin(&program->channel,
                      is_awaited(shared) ? entrant_move_time(shared->entrant) : INFINITY);
}

bool guard_wants_many(const Guard *guard, const Entrant *entrant) {
    return entrant->strategy->may_share && guard->named &&
           ((JsonPlayer *)guard->player)->greeting.wants & WANTS_MANY;
}

static void begin(SharedPlayer *shared) {
    talk_mark(&shared_program(shared)->base.channel.talk, "%s", shared->entrant->name);
    restart_deadline(shared);
}

SharedPlayer *shared_adopt(Guard *guard, const Entrant *entrant) {
    if (guard->phase != GUARD_IDLE || !guard_wants_many(guard, entrant))
        return NULL;
    SharedPlayer *shared =
        memory_copy(&(SharedPlayer){entrant, *guard, .lines = 0}, sizeof *shared);
    TAILQ_INIT(&shared->awaited);
    *guard = (Guard){0};
    begin(shared);
    return shared;
}

bool shared_restart(SharedPlayer *shared) {
    Guard *guard = &shared->guard;
    guard_free(guard);
    guard_init(guard, entrant_create_player(shared->entrant, &(Error){0}),
               shared->entrant->rules->game);
    text_clear(&shared->batch);
    shared->stale_turns = 0;
    if (guard_name(guard) && !guard_wants_many(guard, shared->entrant)) {
        violation_set(&guard->violation, CAUSE_NO_START, "it no longer wants \"many\"");
        guard_convict(guard);
    }
    if (cause_forfeits(guard->violation.cause))
        guard->violation.cause = CAUSE_NO_START;
    begin(shared);
    return guard->phase != GUARD_BROKEN;
}

static void post_batch(SharedPlayer *shared) {
    if (shared->batch.length == 0)
        return;
    protocol_end_batch(&shared->batch);
    channel_post(&shared_program(shared)->base.channel, &shared->batch);
    text_clear(&shared->batch);
    shared->lines++;
}

/* No turn is asked while a stale one is unanswered, since they may have the same id. */
void shared_send(SharedPlayer *shared) {
    if (shared->guard.phase == GUARD_BROKEN || shared->stale_turns > 0)
        return;
    const bool was_awaited = is_awaited(shared);
    const uint64_t now = clock_nanoseconds();
    size_t kept = 0;
    vector_for (each, &shared->held) {
        Seat *seat = *each;
        if (seat->outage.retry_at > (double)now * 1e-9) {
            shared->held.items[kept++] = seat;
            continue;
        }
        add_to_batch(seat);
        seat->turn = TURN_SENT;
        seat->is_awaited = true;
        seat->line = shared->lines;
        seat->nanoseconds = now;
        TAILQ_INSERT_TAIL(&shared->awaited, seat, link);
    }
    shared->held.count = kept;
    if (!was_awaited)
        restart_deadline(shared);
    post_batch(shared);
}

/* NULL for a stale turn, and after a violation. */
static Seat *seat_of(SharedPlayer *shared, const json_t *answer) {
    Violation *violation = &shared->guard.violation;
    uint64_t id = 0;
    const bool has_id = protocol_read_id(answer, &id, violation);
    if (has_id && shared->stale_turns > 0) {
        shared->stale_turns--;
        restart_deadline(shared);
        return NULL;
    }
    Seat *const *found = &TAILQ_FIRST(&shared->awaited); /* most replies come in order */
    if (!*found || (*found)->to.id != id)
        found = tfind(&(Seat){.to.id = id}, &shared->by_id, by_id);
    if (has_id && found && (*found)->is_awaited)
        return *found;
    if (has_id)
        violation_set(violation, CAUSE_BAD_REPLY,
                      "it answered for the id %" PRIu64 ", which was waiting for no answer", id);
    guard_convict(&shared->guard);
    return NULL;
}

void *shared_receive(SharedPlayer *shared) {
    while (shared->guard.phase != GUARD_BROKEN) {
        json_auto_t *answer = NULL;
        if (!external_player_try_receive(&shared_program(shared)->base, &answer,
                                         &shared->guard.violation))
            guard_convict(&shared->guard);
        if (!answer || shared->guard.phase == GUARD_BROKEN)
            break;
        Seat *seat = seat_of(shared, answer);
        if (!seat)
            continue;
        const bool was_oldest = seat->line == TAILQ_FIRST(&shared->awaited)->line;
        stop_awaiting(seat);
        if (was_oldest)
            restart_deadline(shared);
        json_decref(seat->answer);
        seat->answer = TAKE(answer);
        seat->nanoseconds = clock_nanoseconds() - seat->nanoseconds + 1;
        return seat->owner;
    }
    return NULL;
}

void shared_free(SharedPlayer *shared) {
    if (!shared)
        return;
    if (shared->guard.phase != GUARD_BROKEN)
        post_batch(shared);
    if (shared->guard.phase != GUARD_BROKEN && shared->stale_turns == 0)
        reserve_keep_program(shared->entrant, TAKE(shared->guard.player));
    guard_free(&shared->guard);
    text_free(&shared->batch);
    vector_free(&shared->held);
    free(shared);
}
