#include "engine/players/external_player.h"

#include "process/net.h"

void *external_player_new(size_t size, const PlayerMethods *methods, const Entrant *entrant) {
    ExternalPlayer *self = builtin_new(size, methods, entrant);
    link_init(&self->link, entrant, &self->base.player.whereabouts);
    return self;
}

static bool send_message(ExternalPlayer *self, Violation *violation) {
    const bool sent = link_send(&self->link, &self->message, violation);
    text_clear(&self->message);
    return sent;
}

bool external_player_send(ExternalPlayer *self, const char *task, Violation *violation) {
    link_begin(&self->link, task);
    return send_message(self, violation);
}

bool external_player_send_turn(ExternalPlayer *self, const char *task, const Request *request,
                               Violation *violation) {
    link_begin_turn(&self->link, task, request);
    return send_message(self, violation);
}

bool external_player_send_patiently(ExternalPlayer *self, const char *task, Violation *violation) {
    const bool sent = external_player_send(self, task, violation);
    if (sent && !self->link.deaf)
        self->link.deadline.limit = entrant_start_time(self->link.entrant);
    return sent;
}

bool external_player_send_all(ExternalPlayer *self, const char *task, Violation *violation) {
    const bool sent = external_player_send(self, task, violation);
    net_close(&self->link.child.input);
    return sent;
}

bool external_player_launch(ExternalPlayer *self, Launch launch, Violation *violation) {
    Error error;
    return link_launch(&self->link, launch, &error) ||
           FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%.500s", error.message);
}

void external_player_add_evidence(Player *player, Violation *violation) {
    link_add_evidence(&((ExternalPlayer *)player)->link, violation);
}

void external_player_destroy(Player *player) {
    link_free(&((ExternalPlayer *)player)->link);
    text_free(&((ExternalPlayer *)player)->message);
    builtin_destroy(player);
}
