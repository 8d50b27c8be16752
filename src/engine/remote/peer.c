#include "engine/remote/peer.h"

#include "base/str.h"
#include "engine/remote/protocol.h"

#include <stdlib.h>

typedef struct {
    Outsider base;
    PeerOpener *open; /* NULL once it has been */
    Wants wants;
    char *name;
} Peer;

static json_t *ask(Peer *self, const char *task, Violation *violation) {
    return outsider_send(&self->base, task, violation) ? link_receive(&self->base.link, violation)
                                                       : NULL;
}

static const char *peer_name(Player *player, Violation *violation) {
    Peer *self = (Peer *)player;
    if (self->open && !self->open(&self->base, violation))
        return NULL;
    self->open = NULL;
    text_add(&self->base.message, "\"name\"\n");
    json_t *reply = ask(self, "answer \"name\"", violation);
    const char *name = NULL;
    const bool ok = reply && protocol_read_name(reply, &name, &self->wants, violation);
    str_replace(&self->name, ok ? name : NULL);
    json_decref(reply);
    return self->name;
}

static bool peer_start_game(Player *player, const GameStart *start, Violation *violation) {
    Peer *self = (Peer *)player;
    protocol_write_start(self->base.base.entrant->rules, start, self->wants, &self->base.message);
    json_t *reply = ask(self, "answer start-game", violation);
    const bool ok = reply && protocol_read_okay(reply, "start-game", violation);
    json_decref(reply);
    return ok;
}

static bool peer_turn(Player *player, const State *state, Move *move, Violation *violation) {
    Peer *self = (Peer *)player;
    const Game *game = self->base.base.game;
    protocol_write_turn(game, state, self->wants, self->base.base.moves, &self->base.message);
    json_t *reply = ask(self, "answer take-turn", violation);
    const bool ok = reply && protocol_read_turn(reply, game, state, move, violation);
    json_decref(reply);
    return ok;
}

static bool peer_end_game(Player *player, const State *state, int points, Violation *violation) {
    Peer *self = (Peer *)player;
    protocol_write_end(self->base.base.game, state, points, self->wants, &self->base.message);
    json_t *reply = ask(self, "answer end-game", violation);
    const bool ok = reply && protocol_read_okay(reply, "end-game", violation);
    json_decref(reply);
    return ok;
}

static void peer_destroy(Player *player) {
    free(((Peer *)player)->name);
    outsider_destroy(player);
}

Player *peer_new(const Entrant *entrant, PeerOpener *open) {
    static const PlayerMethods methods = {peer_name,     peer_start_game,       peer_turn,
                                          peer_end_game, outsider_add_evidence, peer_destroy};
    Peer *self = outsider_new(sizeof *self, &methods, entrant);
    self->open = open;
    return (Player *)self;
}

Player *peer_on_socket(const Entrant *entrant, int socket) {
    Outsider *self = (Outsider *)peer_new(entrant, NULL);
    self->link.socket = socket;
    self->link.alive = true;
    return (Player *)self;
}
