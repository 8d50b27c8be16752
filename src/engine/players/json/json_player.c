#include "engine/players/json/json_player.h"

#include "engine/players/json/format.h"
#include "engine/players/json/protocol.h"
#include "process/net.h"

/* Brings the other end to life, when the name is first asked for. */
typedef bool JsonPlayerOpener(ExternalPlayer *self, Violation *violation);

typedef struct {
    ExternalPlayer base;
    JsonPlayerOpener *open; /* NULL once it has been */
    Wants wants;
    char *name;
    bool has_moved;
} JsonPlayer;

static json_t *ask(JsonPlayer *self, const char *task, Violation *violation) {
    return external_player_send(&self->base, task, violation)
               ? external_player_receive(&self->base, violation)
               : NULL;
}

/* A program that gets ready only once a game has begun is restarted, and is late again. `turn` is
 * NULL for any other message. */
static json_t *ask_in_game(JsonPlayer *self, const char *task, const Request *turn,
                           Violation *violation) {
    const bool restarts = self->base.channel.child.group > 0;
    const bool sent = turn ? external_player_send_turn(&self->base, task, turn, violation)
                           : external_player_send(&self->base, task, violation);
    json_t *reply = sent ? external_player_receive(&self->base, violation) : NULL;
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
    if (self->open && !self->open(&self->base, violation))
        return NULL;
    self->open = NULL;
    text_add(&self->base.message, "\"name\"\n");
    json_auto_t *reply = ask(self, "answer \"name\"", violation);
    const char *name = NULL;
    const bool ok =
        reply && protocol_read_name(reply, self->base.base.game, &name, &self->wants, violation);
    builtin_see_stakes(&self->base.base, self->wants & WANTS_STAKES);
    str_replace(&self->name, ok ? name : NULL);
    return self->name;
}

static bool json_player_start_game(Player *player, const GameStart *start, Violation *violation) {
    JsonPlayer *self = (JsonPlayer *)player;
    const Entrant *entrant = self->base.base.entrant;
    const PlayerOptions *options = &entrant->player_options;
    if (options->count > 0 && !(self->wants & WANTS_OPTIONS))
        return FAIL_VIOLATION(violation, CAUSE_NO_START,
                              "it would never hear of the option \"%.100s\", for its name reply "
                              "has no \"options\" among its \"wants\"",
                              options->items[0].name);
    const Rules *rules = entrant->rules;
    Rules seen;
    if (player->ignores_stakes && self->wants & WANTS_GAME) {
        seen = rules_without_stakes(rules);
        rules = &seen;
    }
    protocol_write_start(rules, start, options, self->wants, &self->base.message);
    json_auto_t *reply = ask_in_game(self, "answer start-game", NULL, violation);
    return reply && protocol_read_okay(reply, "start-game", violation);
}

static bool json_player_turn(Player *player, const Request *request, Reply *reply,
                             Violation *violation) {
    const State *state = request->state;
    JsonPlayer *self = (JsonPlayer *)player;
    const Game *game = self->base.base.game;
    protocol_write_turn(game, request, self->wants, self->base.base.moves, &self->base.message);
    json_auto_t *answer = ask_in_game(self, "answer take-turn", request, violation);
    reply->nanoseconds = external_player_end_turn(&self->base);
    self->has_moved = true;
    return answer && protocol_read_turn(answer, game, state, reply, violation);
}

static bool json_player_end_game(Player *player, const State *state, int points,
                                 Violation *violation) {
    JsonPlayer *self = (JsonPlayer *)player;
    protocol_write_end(self->base.base.game, state, points, self->wants, &self->base.message);
    json_auto_t *reply = ask(self, "answer end-game", violation);
    return reply && protocol_read_okay(reply, "end-game", violation);
}

static void json_player_destroy(Player *player) {
    free(((JsonPlayer *)player)->name);
    external_player_destroy(player);
}

static Player *json_player_new(const Entrant *entrant, JsonPlayerOpener *open) {
    static const PlayerMethods methods = {json_player_name,
                                          json_player_start_game,
                                          json_player_turn,
                                          json_player_end_game,
                                          external_player_add_evidence,
                                          json_player_destroy,
                                          NULL};
    JsonPlayer *self = external_player_new(sizeof *self, &methods, entrant);
    self->open = open;
    return (Player *)self;
}

Player *json_player_on_socket(const Entrant *entrant, int socket) {
    ExternalPlayer *self = (ExternalPlayer *)json_player_new(entrant, NULL);
    self->channel.socket = socket;
    self->alive = true;
    return (Player *)self;
}

/* ---- cmd:COMMAND speaks the protocol on its stdin and stdout ---- */

static bool cmd_open(ExternalPlayer *self, Violation *violation) {
    return external_player_launch(self, (Launch){.command = self->base.entrant->argument},
                                  violation);
}

static Player *cmd_create(const Entrant *entrant, Error *error) {
    return json_player_new(entrant, cmd_open);
}

const Strategy cmd_strategy = {
    .name = "cmd",
    .summary = "a program in any language, speaking JSON lines on stdin and stdout",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .takes_options = true,
    .inspect = shell_inspect,
    .create = cmd_create,
};

/* ---- tcp:COMMAND reads an address on stdin, and speaks it there ---- */

static int try_accept(const void *listener) {
    return net_accept(*(const int *)listener);
}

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
           external_player_send_all(self, "read its address", violation) &&
           external_player_connect(self, try_accept, &listener, listener, violation);
}

static Player *tcp_create(const Entrant *entrant, Error *error) {
    return json_player_new(entrant, tcp_open);
}

const Strategy tcp_strategy = {
    .name = "tcp",
    .summary = "a program that reads a host and port on stdin, and plays over TCP",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .networked = true,
    .takes_options = true,
    .inspect = shell_inspect,
    .create = tcp_create,
};

/* ---- driver:COMMAND is run for every turn, with [position, color, dice] on stdin ---- */

/* The run is left as it is until the next, in case the guard wants its evidence. */
static json_t *run_once(ExternalPlayer *self, const Request *request, Violation *violation) {
    const State *state = request->state;
    const Entrant *entrant = self->base.entrant;
    channel_close(&self->channel);
    self->channel.stream.by_lines = false;
    text_add_char(&self->message, '[');
    format_of(self->base.game)->add_position(self->base.game, state, &self->message);
    text_add_char(&self->message, ',');
    format_add_color(state->turn.side, &self->message);
    text_add_char(&self->message, ',');
    format_of(self->base.game)->add_dice(self->base.game, state, &self->message);
    text_add(&self->message, "]\n");
    const bool sent =
        external_player_launch(self, (Launch){.command = entrant->argument}, violation) &&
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
        game_roll_if_due(self->base.game, &state, &(Rng){0});
        json_auto_t *reply = state.turn.phase == PHASE_MOVE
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
    const State *state = request->state;
    ExternalPlayer *self = (ExternalPlayer *)player;
    json_auto_t *answer = run_once(self, request, violation);
    reply->nanoseconds = external_player_end_turn(self);
    return answer && protocol_read_move(answer, self->base.game, state, &reply->move, violation);
}

static Player *driver_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {driver_name,
                                          builtin_start_game,
                                          driver_turn,
                                          builtin_end_game,
                                          external_player_add_evidence,
                                          external_player_destroy,
                                          NULL};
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
