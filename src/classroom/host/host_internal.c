#include "classroom/host/host_internal.h"

#include "base/str.h"

#include <stdarg.h>

void host_tell(const Host *host, const char *format, ...) {
    char news[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(news, sizeof news, format, arguments);
    va_end(arguments);
    if (host->plan->tell)
        host->plan->tell(news);
}

Mention host_mention(const Host *host, const Contestant *contestant) {
    const size_t number = (size_t)(contestant - host->contestants) + 1;
    size_t bearers = 0;
    for (size_t i = 0; i < host->count; i++)
        bearers += str_equal(host->contestants[i].name, contestant->name);
    Mention mention;
    if (bearers > 1 && number <= host->plan->config.clients)
        snprintf(mention.text, sizeof mention.text, "%s (client %zu)", contestant->name, number);
    else
        str_fit(mention.text, sizeof mention.text, contestant->name);
    return mention;
}

Contestant *host_add(Host *host, EntrantMaker *make, const char *spec, const char *name,
                     Error *error) {
    Contestant *contestant = &host->contestants[host->count];
    str_fit(contestant->name, sizeof contestant->name, name);
    EntrantSettings settings = host->plan->settings;
    settings.name = contestant->name;
    contestant->entrant = make(spec, &host->rules, &settings, error);
    host->count += contestant->entrant != NULL;
    return contestant->entrant ? contestant : NULL;
}

Contestant *host_add_local(Host *host, const char *spec, const char *name, Error *error) {
    return host_add(host, entrant_open, spec, name, error);
}

void host_note_conduct(const Host *host, Contestant *contestant) {
    const Guard *guard = &contestant->guard;
    if (guard->named)
        str_fit(contestant->name, sizeof contestant->name, guard->name);
    if (contestant->cheated || guard->phase != GUARD_BROKEN ||
        !cause_forfeits(guard->violation.cause))
        return;
    contestant->cheated = true;
    contestant->offence = guard->violation;
    host_tell(host, "%s is out (%s): %s", host_mention(host, contestant).text,
              cause_name(guard->violation.cause), guard->violation.reason);
}
