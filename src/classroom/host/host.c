#include "classroom/host/host.h"

#include "base/clock.h"
#include "base/str.h"
#include "classroom/host/host_internal.h"
#include "engine/players/json/json_player.h"
#include "games/backgammon/rules/backgammon.h"
#include "process/net.h"

#include <errno.h>
#include <poll.h>

static bool set_up(Host *host, Error *error) {
    const HostPlan *plan = host->plan;
    uint16_t port = plan->config.port;
    host->spec = spec_new();
    if (!spec_set(&host->spec, "label", plan->label, error))
        return FAIL_WITHIN(error, "the label: ");
    if (!rules_parse(plan->game, &host->rules, error))
        return false;
    if (host->rules.game != &backgammon_game)
        return FAIL_INPUT(error, "host holds only backgammon, not %s", host->rules.game->name);
    host->listener = net_listen(plan->address, &port, error);
    host->store = host->listener >= 0 ? store_open(plan->database, STORE_CREATE, error) : NULL;
    if (!host->store)
        return false;
    host->spec.game = str_copy(host->rules.spec);
    host->spec.games = 1;
    host->spec.keep_moves = true;
    host->spec.move_time = plan->settings.move_time;
    host->origin = origin_current();
    origin_new_uuid(host->uuid);
    host_tell(host, "listening on %s port %u", plan->address, port);
    return true;
}

Host *host_open(const HostPlan *plan, Error *error) {
    Host *host = memory_new(1, sizeof *host);
    host->plan = plan;
    host->listener = -1;
    host->rng = rng_seeded(plan->seed);
    /* There are fewer fillers than clients, and one game needs two local players. */
    host->contestants = memory_new(2U * plan->config.clients + 1, sizeof(Contestant));
    if (set_up(host, error))
        return host;
    host_close(host);
    return NULL;
}

void host_close(Host *host) {
    if (!host)
        return;
    for (size_t i = 0; i < host->count; i++) {
        guard_free(&host->contestants[i].guard);
        entrant_close(host->contestants[i].entrant);
    }
    net_close(&host->listener);
    spec_free(&host->spec);
    store_close(host->store);
    free(host->contestants);
    free(host);
}

static int await_client(const Host *host, Error *error) {
    const double deadline = clock_seconds() + host->plan->wait;
    int socket = -1;
    while ((socket = net_accept(host->listener)) < 0 && !net_ran_short() &&
           !interrupt_requested() && clock_seconds() < deadline)
        poll(&(struct pollfd){host->listener, POLLIN, 0}, 1, 100);
    if (socket < 0 && interrupt_requested())
        error_set(error, ERROR_INTERRUPTED, "interrupted");
    else if (socket < 0 && net_ran_short())
        error_set(error, ERROR_SYSTEM, "cannot admit a client: %s", strerror(errno));
    else if (socket < 0)
        error_set(error, ERROR_SYSTEM, "%zu of %u clients came, and no more for %g s; see --wait",
                  host->count, host->plan->config.clients, host->plan->wait);
    return socket;
}

/* Until it gives a name of its own, a client goes by its number. */
static bool admit_client(Host *host, Error *error) {
    int socket = await_client(host, error);
    if (socket < 0)
        return false;
    char spec[32];
    snprintf(spec, sizeof spec, "remote:client %zu", host->count + 1);
    Contestant *client = host_add(host, entrant_inspect, spec, strchr(spec, ':') + 1, error);
    if (!client) {
        net_close(&socket);
        return false;
    }
    guard_init(&client->guard, json_player_on_socket(client->entrant, socket), host->rules.game);
    host_tell(host, "client %zu of %u has connected", host->count, host->plan->config.clients);
    if (host->plan->config.event != EVENT_ONE_GAME) { /* it might never get to play */
        guard_name(&client->guard);
        host_note_conduct(host, client);
    }
    return !interrupt_requested() || FAIL_INTERRUPTED(error);
}

json_t *host_hold(Host *host, Error *error) {
    static json_t *(*const events[])(Host *, Error *) = {
        [EVENT_ONE_GAME] = event_one_game,
        [EVENT_ROUND_ROBIN] = event_round_robin,
        [EVENT_ELIMINATION] = event_elimination,
    };
    while (host->count < host->plan->config.clients)
        if (!admit_client(host, error))
            return NULL;
    net_close(&host->listener);
    return events[host->plan->config.event](host, error);
}
