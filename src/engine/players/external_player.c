#include "engine/players/external_player.h"

#include "process/net.h"

#include <errno.h>
#include <inttypes.h>

static void hash_file(void *fingerprint, const char *directory, const char *path, bool installed) {
    file_hash(path, fingerprint);
}

bool shell_inspect(Entrant *entrant, Error *error) {
    if (strlen(entrant->argument) >= COMMAND_SIZE)
        return FAIL_INPUT(error, "the command of %s: is longer than the limit of %d bytes",
                          entrant->strategy->name, COMMAND_SIZE - 1);
    const ShellVisitor visitor = {.file = hash_file, .context = &entrant->fingerprint};
    return shell_visit(entrant->argument, entrant->settings.directory, &visitor, error) ||
           FAIL_WITHIN(error, "player \"%.200s\": ", entrant->spec);
}

void *external_player_new(size_t size, const PlayerMethods *methods, const Entrant *entrant) {
    ExternalPlayer *self = builtin_new(size, methods, entrant);
    channel_init(&self->channel, spawner_log(entrant->settings.spawner));
    self->channel.stop = entrant->settings.stop;
    return self;
}

void external_player_destroy(Player *player) {
    channel_close(&((ExternalPlayer *)player)->channel);
    text_free(&((ExternalPlayer *)player)->message);
    builtin_destroy(player);
}

bool external_player_move_to(Player *player, const Entrant *entrant) {
    ExternalPlayer *self = (ExternalPlayer *)player;
    self->base.entrant = entrant;
    self->channel.stop = entrant->settings.stop;
    return !channel_is_closed(&self->channel);
}

static void mark_log(ExternalPlayer *self) {
    const Whereabouts *at = &self->base.player.whereabouts;
    if (at->role)
        talk_mark(&self->channel.talk, "game %" PRIu64 " move %" PRIu32 " %c", at->game, at->move,
                  at->role);
    else
        talk_mark(&self->channel.talk, "%s", self->base.entrant->name);
}

bool external_player_launch(ExternalPlayer *self, Launch launch, Violation *violation) {
    const Entrant *entrant = self->base.entrant;
    launch.shares_cores = entrant->settings.pinned;
    launch.trail = entrant->settings.trail;
    launch.game_directory = entrant->rules->directory;
    launch.confinement = entrant->settings.confinement;
    launch.confinement.sandbox = entrant_is_confined(entrant);
    launch.game = launch.confinement.sandbox ? entrant->rules->spec : rules_source(entrant->rules);
    if (!launch.directory)
        launch.directory = entrant->settings.directory;
    mark_log(self);
    Error error;
    return channel_launch(&self->channel, entrant->settings.spawner, launch, &error) ||
           FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%.500s", error.message);
}

/* ---- Whose fault it is ---- */

static void fail_closed(ExternalPlayer *self, Violation *violation) {
    const Phrase fate = channel_fate(&self->channel);
    const ChildEnd *end = &self->channel.end;
    const bool is_server = self->alive && self->base.entrant->strategy->remote;
    const Cause cause = is_server                      ? CAUSE_UNAVAILABLE
                        : child_ran_out_of_memory(end) ? CAUSE_MEMORY
                        : end->short_of_processes      ? CAUSE_SHORTAGE
                                                       : CAUSE_CRASH;
    violation_set(violation, cause, "it did not %s: it %s", self->task, fate.text);
    if (cause == CAUSE_SHORTAGE)
        violation_append(violation, ", when no more processes could be started (see ulimit -u)");
}

static void fail_late(ExternalPlayer *self, Violation *violation) {
    Deadline *deadline = &self->channel.deadline;
    const bool starved = deadline_starved(deadline);
    const Cause lateness = self->on_clock ? CAUSE_OUT_OF_TIME : CAUSE_TIMEOUT;
    violation_set(violation, starved ? CAUSE_SHORTAGE : lateness, "it did not %s within %g s",
                  self->task, deadline->limit);
    if (deadline->used.known)
        violation_append(
            violation, " (in the last %s it got %s of CPU time, and waited %s for a core)",
            number_duration(deadline->observed_to - deadline->observed_from).text,
            number_duration(deadline->used.ran).text, number_duration(deadline->used.waited).text);
    if (starved && deadline->owed > 0)
        violation_append(violation, "; earlier waits had taken %s off its clock",
                         number_duration(deadline->owed).text);
    if (starved)
        violation_append(violation, "; look for other work on the machine, or an opponent that "
                                    "thinks out of turn");
    else if (!self->alive)
        violation_append(
            violation,
            "; does it flush its output? If it is only slow to start, raise --start-time");
}

/* Whatever stops arena, such as a batch system's SIGTERM, may reach the program too. So a
 * cancellation outranks any other cause. */
static bool judge(ExternalPlayer *self, ChannelStatus status, Violation *violation) {
    if (status == CHANNEL_READY && !self->channel.deadline.missed)
        return true;
    if (status == CHANNEL_SHORT)
        violation_set(violation, CAUSE_SHORTAGE, "cannot connect: %s", strerror(errno));
    else if (status == CHANNEL_CLOSED || self->channel.deaf)
        fail_closed(self, violation);
    else
        fail_late(self, violation);
    if (!self->alive && cause_forfeits(violation->cause))
        violation->cause = CAUSE_NO_START;
    if (entrant_cancelled(self->base.entrant))
        violation_set(violation, CAUSE_CANCELLED, "cancelled");
    return false;
}

void external_player_add_evidence(Player *player, Violation *violation) {
    Channel *channel = &((ExternalPlayer *)player)->channel;
    const bool replies_on_stdout = channel->child.output >= 0;
    channel_kill(channel);
    stream_quote(&channel->stream, violation->reply, sizeof violation->reply);
    /* Every reply that must fit on a line is an object or a string. */
    if (replies_on_stdout && violation->cause == CAUSE_BAD_REPLY &&
        (channel->stream.malformed ||
         (channel->stream.by_lines && !strchr("{\"", violation->reply[0]))))
        violation_append(violation, "; stdout is for replies alone, so print the rest on stderr");
    str_fit(violation->log, sizeof violation->log, str_trim(channel->end.tail.text));
    talk_quote(&channel->talk, violation->exchanges, sizeof violation->exchanges);
    talk_note(&channel->talk, cause_name(violation->cause), violation->reason);
}

/* ---- Tasks ---- */

static void begin(ExternalPlayer *self, const char *task, bool is_patient) {
    const Entrant *entrant = self->base.entrant;
    mark_log(self);
    self->task = task;
    self->on_clock = false;
    channel_begin(&self->channel, is_patient || !self->alive ? entrant_start_time(entrant)
                                                             : entrant_move_time(entrant));
}

static bool send_message(ExternalPlayer *self, bool is_turn, Violation *violation) {
    const ChannelStatus status = channel_send(&self->channel, &self->message, is_turn);
    text_clear(&self->message);
    return status == CHANNEL_READY || judge(self, status, violation);
}

bool external_player_send(ExternalPlayer *self, const char *task, Violation *violation) {
    begin(self, task, false);
    return send_message(self, false, violation);
}

bool external_player_send_patiently(ExternalPlayer *self, const char *task, Violation *violation) {
    begin(self, task, true);
    return send_message(self, false, violation);
}

bool external_player_connect(ExternalPlayer *self, const char *task, Connector *try_connect,
                             const void *context, int watched, Violation *violation) {
    if (!external_player_send(self, task, violation))
        return false;
    net_close(&self->channel.child.input);
    begin(self, "connect", false);
    return judge(self, channel_connect(&self->channel, try_connect, context, watched), violation);
}

bool external_player_send_turn(ExternalPlayer *self, const char *task, const Request *request,
                               Violation *violation) {
    const EntrantSettings *settings = &self->base.entrant->settings;
    const Clock *clock = request->clocks ? &request->clocks->of[request->state->turn.side] : NULL;
    const bool runs_down = clock && clock->control.base > 0;
    if (runs_down &&
        clock->left == clock->control.base + clock->control.increment) { /* untouched */
        self->game_effort = effort_begin(self->channel.child.group);
        self->spent = 0;
    }
    self->metered = settings->tests_speed && *settings->tests_speed;
    if (self->metered)
        self->effort = effort_begin(self->channel.child.group);
    begin(self, task, false);
    Deadline *deadline = &self->channel.deadline;
    const double allowance = clock ? clock_allowance(clock) : INFINITY;
    self->on_clock =
        settings->move_time > 0 ? allowance <= settings->move_time : isfinite(allowance);
    if (self->on_clock)
        deadline->limit = allowance;
    if (self->on_clock && runs_down) {
        deadline->game = &self->game_effort;
        deadline->spent = self->spent;
    }
    return send_message(self, true, violation);
}

/* An answer that met its deadline was in time, however late arena came to read it. */
uint64_t external_player_end_turn(ExternalPlayer *self) {
    const double heard_at = self->channel.heard_at;
    self->spent += heard_at;
    const double seconds = self->metered ? effort_end(&self->effort, heard_at) : heard_at;
    return (uint64_t)fmax(1, fmin(seconds * 1e9, self->channel.deadline.limit * 1e9 - 1));
}

static bool receive(ExternalPlayer *self, json_t **value, const char **line, bool waits,
                    Violation *violation) {
    Error error;
    const ChannelStatus status = channel_receive(&self->channel, value, line, waits, &error);
    if (status == CHANNEL_READY && !waits && !*value)
        return true;
    /* Node 12 begins to tell of a full heap on stdout. */
    if (status == CHANNEL_GARBLED &&
        strstr(text_string(&self->channel.stream.text), "<--- Last few GCs"))
        return judge(self, CHANNEL_CLOSED, violation);
    if (status == CHANNEL_GARBLED)
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "it did not %s: %.400s", self->task,
                              error.message);
    const bool ok = judge(self, status, violation);
    self->alive |= ok;
    return ok;
}

json_t *external_player_receive(ExternalPlayer *self, Violation *violation) {
    json_auto_t *value = NULL;
    return receive(self, &value, NULL, true, violation) ? TAKE(value) : NULL;
}

const char *external_player_receive_line(ExternalPlayer *self, Violation *violation) {
    const char *line = NULL;
    return receive(self, NULL, &line, true, violation) ? line : NULL;
}

bool external_player_try_receive(ExternalPlayer *self, json_t **value, Violation *violation) {
    return receive(self, value, NULL, false, violation);
}
