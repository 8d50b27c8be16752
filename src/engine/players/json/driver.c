/* `driver:COMMAND`: a program that is run for every turn, with [position, color, dice] on stdin,
 * and prints its move. */
#include "engine/players/external_player.h"
#include "engine/players/json/format.h"
#include "engine/players/json/protocol.h"
#include "engine/players/shell.h"
#include "process/net.h"

/* The run is left as it is until the next, in case the guard wants its evidence. */
static json_t *run_once(ExternalPlayer *self, const Request *request, Violation *violation) {
    const State *state = request->state;
    const Entrant *entrant = self->base.entrant;
    link_renew(&self->link);
    self->link.stream.by_lines = false;
    text_add_char(&self->message, '[');
    protocol_add_position(self->base.game, state, &self->message);
    text_add_char(&self->message, ',');
    format_add_color(state->turn.side, &self->message);
    text_add_char(&self->message, ',');
    protocol_add_dice(self->base.game, state, &self->message);
    text_add(&self->message, "]\n");
    const bool sent =
        external_player_launch(self, (Launch){.command = entrant->argument}, violation) &&
        external_player_send_turn(self, "print a turn", request, violation);
    net_close(&self->link.child.input);
    return sent ? link_receive(&self->link, violation) : NULL;
}

/* A driver has no start-up of its own. A trial run on the opening position, whose answer is not
 * judged, tells one that cannot run at all from one that fails in a game. */
static const char *driver_name(Player *player, Violation *violation) {
    ExternalPlayer *self = (ExternalPlayer *)player;
    if (!self->link.alive) {
        State state = self->base.entrant->rules->initial;
        game_roll_if_due(self->base.game, &state, &(Rng){0});
        json_t *reply = state.turn.phase == PHASE_MOVE
                            ? run_once(self, &(Request){.state = &state}, violation)
                            : json_null();
        if (!reply && !cause_forfeits(violation->cause))
            return NULL;
        json_decref(reply);
        self->link.alive = true;
    }
    return builtin_name(player, violation);
}

static bool driver_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    const State *state = request->state;
    ExternalPlayer *self = (ExternalPlayer *)player;
    json_t *answer = run_once(self, request, violation);
    reply->nanoseconds = link_turn_nanoseconds(&self->link);
    const bool ok =
        answer && protocol_read_move(answer, self->base.game, state, &reply->move, violation);
    json_decref(answer);
    return ok;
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
