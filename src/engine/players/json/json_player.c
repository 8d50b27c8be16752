#include "engine/players/json/json_player.h"

#include "base/str.h"
#include "engine/players/json/protocol.h"

#include <stdlib.h>

typedef struct {
    ExternalPlayer base;
    JsonPlayerOpener *open; /* NULL once it has been */
    Wants wants;
    char *name;
    bool has_moved;
} JsonPlayer;

static json_t *ask(JsonPlayer *self, const char *task, Violation *violation) {
    return external_player_send(&self->base, task, violation)
               ? link_receive(&self->base.link, violation)
               : NULL;
}

/* A program that gets ready only once a game has begun is restarted, and is late again. `turn` is
 * NULL for any other message. */
static json_t *ask_in_game(JsonPlayer *self, const char *task, const Request *turn,
                           Violation *violation) {
    const bool restarts = self->base.link.child.group > 0;
    const bool sent = turn ? external_player_send_turn(&self->base, task, turn, violation)
                           : external_player_send(&self->base, task, violation);
    json_t *reply = sent ? link_receive(&self->base.link, violation) : NULL;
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
    json_t *reply = ask(self, "answer \"name\"", violation);
    const char *name = NULL;
    const bool ok = reply && protocol_read_name(reply, &name, &self->wants, violation);
    builtin_see_stakes(&self->base.base, self->wants & WANTS_STAKES);
    str_replace(&self->name, ok ? name : NULL);
    json_decref(reply);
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
    json_t *reply = ask_in_game(self, "answer start-game", NULL, violation);
    const bool ok = reply && protocol_read_okay(reply, "start-game", violation);
    json_decref(reply);
    return ok;
}

static bool json_player_turn(Player *player, const Request *request, Reply *reply,
                             Violation *violation) {
    const State *state = request->state;
    JsonPlayer *self = (JsonPlayer *)player;
    const Game *game = self->base.base.game;
    protocol_write_turn(game, request, self->wants, self->base.base.moves, &self->base.message);
    json_t *answer = ask_in_game(self, "answer take-turn", request, violation);
    reply->nanoseconds = link_turn_nanoseconds(&self->base.link);
    self->has_moved = true;
    const bool ok = answer && protocol_read_turn(answer, game, state, reply, violation);
    json_decref(answer);
    return ok;
}

static bool json_player_end_game(Player *player, const State *state, int points,
                                 Violation *violation) {
    JsonPlayer *self = (JsonPlayer *)player;
    protocol_write_end(self->base.base.game, state, points, self->wants, &self->base.message);
    json_t *reply = ask(self, "answer end-game", violation);
    const bool ok = reply && protocol_read_okay(reply, "end-game", violation);
    json_decref(reply);
    return ok;
}

static void json_player_destroy(Player *player) {
    free(((JsonPlayer *)player)->name);
    external_player_destroy(player);
}

Player *json_player_new(const Entrant *entrant, JsonPlayerOpener *open) {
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
    self->link.socket = socket;
    self->link.alive = true;
    return (Player *)self;
}
