#include "engine/remote/outsider.h"

#include "engine/remote/net.h"

void *outsider_new(size_t size, const PlayerMethods *methods, const Entrant *entrant) {
    Outsider *self = builtin_new(size, methods, entrant);
    link_init(&self->link, entrant);
    return self;
}

bool outsider_send(Outsider *self, const char *task, Violation *violation) {
    link_begin(&self->link, task);
    const bool sent = link_send(&self->link, &self->message, violation);
    text_clear(&self->message);
    return sent;
}

bool outsider_send_all(Outsider *self, const char *task, Violation *violation) {
    const bool sent = outsider_send(self, task, violation);
    net_close(&self->link.child.input);
    return sent;
}

bool outsider_launch(Outsider *self, Launch launch, Violation *violation) {
    Error error;
    return link_launch(&self->link, launch, &error) ||
           FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%.500s", error.message);
}

void outsider_add_evidence(Player *player, Violation *violation) {
    link_add_evidence(&((Outsider *)player)->link, violation);
}

void outsider_destroy(Player *player) {
    link_free(&((Outsider *)player)->link);
    text_free(&((Outsider *)player)->message);
    builtin_destroy(player);
}
