#include "engine/players/json/json_player.h"

#include "process/net.h"

#include <fcntl.h>

bool outage_extend(Outage *outage, const Entrant *entrant, const char *reason,
                   Violation *violation) {
    if (entrant_is_confined(entrant))
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY,
                              "a confined player may not be unavailable");
    const double now = clock_seconds();
    outage->since = outage->since > 0 ? outage->since : now;
    const double lasted = now - outage->since;
    outage->retry_at = now + fmin(30, fmax(0.1, lasted / 2));
    return lasted < 4 * entrant_start_time(entrant) ||
           FAIL_VIOLATION(violation, CAUSE_UNAVAILABLE, "it has said so for %s%s%.300s",
                          number_duration(lasted).text, *reason ? ": " : "", reason);
}

/* A program that gets ready only once a game has begun is restarted, and is late again. `turn` is
 * NULL for any other message. */
static bool cmd_open(ExternalPlayer *self, Violation *violation) {
    return external_player_launch(self, (Launch){.command = self->base.entrant->argument},
                                  violation);
}

static int try_accept(const void *listener) {
    return net_accept(*(const int *)listener);
}

/* Its program reads an address on stdin, and plays there. */
static bool tcp_open(ExternalPlayer *self, Violation *violation) {
    Error error;
    uint16_t port = 0;
    AUTO_CLOSE const int listener = net_listen(NET_LOOPBACK, &port, &error);
    if (listener < 0)
        return FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%.500s", error.message);
    text_format(&self->message, "{\"host\":\"" NET_LOOPBACK "\",\"port\":%u}\n", port);
    const Launch launch = {
        .command = self->base.entrant->argument, .logs_output = true, .port = port};
    return external_player_launch(self, launch, violation) &&
           external_player_connect(self, "read its address", try_accept, &listener, listener,
                                   violation);
}

static bool connect_open(ExternalPlayer *self, Violation *violation) {
    const Entrant *entrant = self->base.entrant;
    Error error;
    self->channel.socket = net_connect_to(entrant->argument, entrant->settings.directory,
                                          fmin(NET_PATIENCE, entrant_start_time(entrant)), &error);
    return fcntl(self->channel.socket, F_SETFL, O_NONBLOCK) == 0 ||
           FAIL_VIOLATION(violation,
                          entrant_cancelled(entrant) ? CAUSE_CANCELLED : CAUSE_UNAVAILABLE,
                          "%.500s", error.message);
}

static bool wants_many(const JsonPlayer *self) {
    return self->greeting.wants & WANTS_MANY;
}

static Address address_of(JsonPlayer *self) {
    return (Address){&self->base.message, self->greeting.wants, ((Player *)self)->whereabouts.game};
}

/* `turn` is NULL for any other message. */
static json_t *ask(ExternalPlayer *self, const char *task, const Request *turn,
                   Violation *violation) {
    const bool sent = turn ? external_player_send_turn(self, task, turn, violation)
                           : external_player_send(self, task, violation);
    return sent ? external_player_receive(self, violation) : NULL;
}

/* A program that gets ready only once a game has begun is restarted, and is late again. */
static json_t *ask_in_game(JsonPlayer *self, const char *task, const Request *turn,
                           Violation *violation) {
    const bool restarts = self->base.channel.child.group > 0;
    json_t *reply = ask(&self->base, task, turn, violation);
    if (!reply && violation->cause == CAUSE_TIMEOUT && restarts && !self->has_moved)
        violation_append(violation,
                         "; a fresh process timed out on its first move, and so will each that "
                         "replaces it if it is slow to get ready: do that before answering "
                         "\"name\", which may take %g s (see --start-time), or raise --move-time",
                         entrant_start_time(self->base.base.entrant));
    return reply;
}

static const char *json_player_name(Player *player, Violation *violation) {
    JsonPlayer *self = (JsonPlayer *)player;
    const Entrant *entrant = self->base.base.entrant;
    const Strategy *kind = entrant->strategy;
    self->is_open = self->is_open || (kind->remote      ? connect_open
                                      : kind->networked ? tcp_open
                                                        : cmd_open)(&self->base, violation);
    if (!self->is_open || wants_many(self))
        return self->greeting.name;
    text_add(&self->base.message, "\"name\"\n");
    json_auto_t *reply = ask(&self->base, "answer \"name\"", NULL, violation);
    if (!reply || !protocol_read_name(reply, entrant->rules->game, &self->greeting, violation))
        return NULL;
    self->base.channel.stream.batched = wants_many(self);
    builtin_see_stakes(&self->base.base, self->greeting.wants & WANTS_STAKES);
    return self->greeting.name;
}

bool json_player_write_start(const JsonPlayer *self, const GameStart *start, Address to,
                             Violation *violation) {
    const Entrant *entrant = self->base.base.entrant;
    const PlayerOptions *options = &entrant->player_options;
    if (options->count > 0 && !(to.wants & WANTS_OPTIONS))
        return FAIL_VIOLATION(violation, CAUSE_NO_START,
                              "it would never hear of the option \"%.100s\", for its name reply "
                              "has no \"options\" among its \"wants\"",
                              options->items[0].name);
    const Rules *rules = entrant->rules;
    Rules seen;
    if (self->base.base.player.ignores_stakes && to.wants & (WANTS_GAME | WANTS_BOARD)) {
        seen = rules_without_stakes(rules);
        rules = &seen;
    }
    protocol_write_start(rules, start, options, to);
    return true;
}

static bool json_player_start_game(Player *player, const GameStart *start, Violation *violation) {
    JsonPlayer *self = (JsonPlayer *)player;
    if (!json_player_write_start(self, start, address_of(self), violation))
        return false;
    if (wants_many(self)) /* it goes with the next message */
        return true;
    json_auto_t *reply = ask_in_game(self, "answer start-game", NULL, violation);
    return reply && protocol_read_okay(reply, "start-game", violation);
}

static bool json_player_turn(Player *player, const Request *request, Reply *reply,
                             Violation *violation) {
    JsonPlayer *self = (JsonPlayer *)player;
    const Builtin *builtin = &self->base.base;
    const Address to = address_of(self);
    for (Outage outage = {0};;) {
        protocol_write_turn(builtin->game, request, builtin->moves, to);
        if (wants_many(self))
            protocol_end_batch(to.text);
        json_auto_t *answer = ask_in_game(self, "answer take-turn", request, violation);
        self->has_moved = true;
        reply->nanoseconds = external_player_end_turn(&self->base);
        uint64_t id = to.id;
        if (!answer || (wants_many(self) && !protocol_read_id(answer, &id, violation)))
            return false;
        if (id != to.id)
            return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "its reply has the wrong id");
        const char *reason = protocol_read_unavailable(answer);
        if (!reason)
            return protocol_read_turn(answer, builtin->game, request->state, reply, &self->info,
                                      violation);
        if (!outage_extend(&outage, builtin->entrant, reason, violation))
            return false;
        while (clock_seconds() < outage.retry_at && !entrant_cancelled(builtin->entrant))
            clock_sleep(0.02);
    }
}

static bool json_player_end_game(Player *player, const State *state, int points,
                                 Violation *violation) {
    JsonPlayer *self = (JsonPlayer *)player;
    protocol_write_end(self->base.base.game, state, points, address_of(self));
    if (wants_many(self)) {
        protocol_end_batch(&self->base.message);
        return external_player_send(&self->base, "read end-game", violation);
    }
    json_auto_t *reply = ask(&self->base, "answer end-game", NULL, violation);
    return reply && protocol_read_okay(reply, "end-game", violation);
}

static void json_player_destroy(Player *player) {
    free(((JsonPlayer *)player)->greeting.name);
    text_free(&((JsonPlayer *)player)->info);
    external_player_destroy(player);
}

static JsonPlayer *json_player_new(const Entrant *entrant) {
    static const PlayerMethods methods = {.name = json_player_name,
                                          .start_game = json_player_start_game,
                                          .turn = json_player_turn,
                                          .end_game = json_player_end_game,
                                          .add_evidence = external_player_add_evidence,
                                          .destroy = json_player_destroy,
                                          .move_to = external_player_move_to};
    return external_player_new(sizeof(JsonPlayer), &methods, entrant);
}

Player *json_player_on_socket(const Entrant *entrant, int socket) {
    JsonPlayer *self = json_player_new(entrant);
    self->base.channel.socket = socket;
    self->base.alive = self->is_open = true;
    return (Player *)self;
}

/* cmd: is started at once, to get ready while its opponent does. If that fails, `name` says why. */
static Player *json_player_create(const Entrant *entrant, Error *error) {
    JsonPlayer *self = json_player_new(entrant);
    self->is_open = !entrant->strategy->networked && cmd_open(&self->base, &(Violation){0});
    return (Player *)self;
}

#define SPEAKS_THE_PROTOCOL                                                                        \
    .outside = true, .separate = true, .may_share = true, .takes_options = true,                   \
    .create = json_player_create, .try_manners = shared_try_manners

const Strategy cmd_strategy = {
    .name = "cmd",
    .summary = "a program in any language, speaking JSON lines on stdin and stdout",
    .argument = "COMMAND",
    .inspect = shell_inspect,
    SPEAKS_THE_PROTOCOL,
};

const Strategy tcp_strategy = {
    .name = "tcp",
    .summary = "a program that reads a host and port on stdin, and plays over TCP",
    .argument = "COMMAND",
    .networked = true,
    .inspect = shell_inspect,
    SPEAKS_THE_PROTOCOL,
};

const Strategy connect_strategy = {
    .name = "connect",
    .summary = "a server that is already running, at HOST:PORT or the path of a Unix socket",
    .argument = "ADDRESS",
    .networked = true,
    .remote = true,
    SPEAKS_THE_PROTOCOL,
};

/* ---- driver:COMMAND is run for every turn, with [position, color, dice] on stdin ---- */

/* The run is left as it is until the next, in case the guard wants its evidence. */
static json_t *run_once(ExternalPlayer *self, const Request *request, Violation *violation) {
    const State *state = request->state;
    channel_close(&self->channel);
    self->channel.stream.by_lines = false;
    text_add_char(&self->message, '[');
    format_of(self->base.game)->add_position(self->base.game, state, &self->message);
    text_add_char(&self->message, ',');
    format_add_color(state->turn.side, &self->message);
    text_add_char(&self->message, ',');
    format_of(self->base.game)->add_dice(self->base.game, state, &self->message);
    text_add(&self->message, "]\n");
    const bool sent = cmd_open(self, violation) &&
                      external_player_send_turn(self, "print a turn", request, violation);
    net_close(&self->channel.child.input);
    return sent ? external_player_receive(self, violation) : NULL;
}

/* A driver has no start-up of its own. A trial run on the opening position, whose answer is not
 * judged, tells one that cannot run at all from one that fails in a game. */
static const char *driver_name(Player *player, Violation *violation) {
    ExternalPlayer *self = (ExternalPlayer *)player;
    if (!self->alive) {
        State state = self->base.entrant->rules->initial;
        json_auto_t *reply = game_roll_if_due(self->base.game, &state, &(Rng){0})
                                 ? run_once(self, &(Request){.state = &state}, violation)
                                 : json_null();
        if (!reply && !cause_forfeits(violation->cause))
            return NULL;
        self->alive = true;
    }
    return builtin_name(player, violation);
}

static bool driver_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    ExternalPlayer *self = (ExternalPlayer *)player;
    json_auto_t *answer = run_once(self, request, violation);
    reply->nanoseconds = external_player_end_turn(self);
    return answer &&
           protocol_read_move(answer, self->base.game, request->state, &reply->move, violation);
}

static Player *driver_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {.name = driver_name,
                                          .start_game = builtin_start_game,
                                          .turn = driver_turn,
                                          .end_game = builtin_end_game,
                                          .add_evidence = external_player_add_evidence,
                                          .destroy = external_player_destroy};
    return external_player_new(sizeof(ExternalPlayer), &methods, entrant);
}

const Strategy driver_strategy = {
    .name = "driver",
    .summary = "a program run once a turn, with [board, color, dice] on stdin",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .inspect = shell_inspect,
    .create = driver_create,
};
