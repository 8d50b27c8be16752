/* `arena host`: its configuration, its clients, their games and its three events. */
#include "bench/run/moves.h"
#include "bench/runner/match.h"
#include "classroom/classroom.h"
#include "cli/flags.h"
#include "cli/print.h"
#include "engine/game/registry.h"
#include "engine/players/json/format.h"
#include "engine/players/json/json_player.h"
#include "games/backgammon/rules/backgammon.h"
#include "process/net.h"
#include "process/stream.h"

#include <errno.h>
#include <poll.h>

#define HOST_CONFIG_SHAPES "{\"local\", \"port\"} or {\"players\", \"port\", \"type\"}"
#define WAIT_DEFAULT 600.0

enum { HOST_CLIENTS_MAX = 256 };

bool host_read_config(const json_t *json, HostConfig *config, Error *error) {
    *config = (HostConfig){.event = EVENT_ONE_GAME, .clients = 1};
    const json_t *local = lenient_member(json, "local");
    const json_t *type = lenient_member(json, "type");
    if ((lenient_member(json, "players") || type) == (local != NULL))
        return lenient_expected(HOST_CONFIG_SHAPES, json, error);
    if (local) {
        config->local = lenient_is_word(local, "Bopsy") ? "bop" : "random";
        if (!lenient_is_word(local, "Bopsy") && !lenient_is_word(local, "Rando"))
            return lenient_expected("\"local\" to be \"Rando\" or \"Bopsy\"", local, error);
    } else {
        if (!lenient_read_setting(json, "players", 1, HOST_CLIENTS_MAX, &config->clients, error))
            return false;
        config->event =
            lenient_is_word(type, "round robin") ? EVENT_ROUND_ROBIN : EVENT_ELIMINATION;
        if (config->event == EVENT_ELIMINATION && !lenient_is_word(type, "single elimination"))
            return lenient_expected("\"type\" to be \"round robin\" or \"single elimination\"",
                                    type, error);
    }
    return lenient_read_setting(json, "port", 0, UINT16_MAX, &config->port, error);
}

/* ---- Contestants, and one game between two ---- */

typedef struct {
    Player banned; /* takes its seat once it is a known cheat */
    Entrant *entrant;
    Guard guard; /* kept from game to game */
    char name[PLAYER_NAME_SIZE];
    bool cheated;
    Violation offence;
} Contestant;

typedef struct {
    HostConfig config;
    EntrantSettings settings;
    double wait; /* seconds for each client to connect */
    bool quiet;
    Rules rules;
    Plan plan; /* what every game's run has in common */
    Store *store;
    Origin origin;
    char uuid[UUID_SIZE]; /* of the event */
    int listener;
    Rng rng;
    Contestant *contestants; /* the clients in order of arrival, then local players */
    size_t count;
} Host;

typedef struct {
    Contestant *sides[2]; /* black, then white */
    Contestant *winner;
    State state; /* where it ended */
} HostedGame;

typedef struct {
    char text[PLAYER_NAME_SIZE + 32];
} Mention;

/* A contestant's name for the log, with a client's number if another has the same name. */
static Mention host_mention(const Host *host, const Contestant *contestant) {
    const size_t number = (size_t)(contestant - host->contestants) + 1;
    size_t bearers = 0;
    for (size_t i = 0; i < host->count; i++)
        bearers += str_equal(host->contestants[i].name, contestant->name);
    Mention mention;
    if (bearers > 1 && number <= host->config.clients)
        snprintf(mention.text, sizeof mention.text, "%s (client %zu)", contestant->name, number);
    else
        str_fit(mention.text, sizeof mention.text, contestant->name);
    return mention;
}

/* Adds a contestant, whose guard is still to be set up. NULL on failure. */
static Contestant *host_add(Host *host, EntrantMaker *make, const char *spec, const char *name,
                            Error *error) {
    Contestant *contestant = &host->contestants[host->count];
    str_fit(contestant->name, sizeof contestant->name, name);
    EntrantSettings settings = host->settings;
    settings.name = contestant->name;
    contestant->entrant = make(spec, &host->rules, &settings, error);
    host->count += contestant->entrant != NULL;
    return contestant->entrant ? contestant : NULL;
}

/* Marks a contestant whose guard is broken as a cheat. */
static void host_note_conduct(const Host *host, Contestant *contestant) {
    const Guard *guard = &contestant->guard;
    if (guard->named)
        str_fit(contestant->name, sizeof contestant->name, guard->name);
    if (contestant->cheated || guard->phase != GUARD_BROKEN ||
        !cause_forfeits(guard->violation.cause))
        return;
    contestant->cheated = true;
    contestant->offence = guard->violation;
    if (!host->quiet)
        print_warning("%s is out (%s): %s", host_mention(host, contestant).text,
                      cause_name(guard->violation.cause), guard->violation.reason);
}

/* A known cheat forfeits as soon as it is asked its name. */
static const char *banned_name(Player *player, Violation *violation) {
    const Violation *offence = &((const Contestant *)player)->offence;
    violation_set(violation, offence->cause, "it was already out: %.450s", offence->reason);
    return NULL;
}

static void banned_destroy(Player *player) {
}

static void keep_move(void *moves, const State *state, Role role, const Reply *reply) {
    move_list_add(moves, reply->move);
}

/* Plays game 0 of `seed`, in which A is black, and adds it to `block`. The referee has the
 * contestants' guards on loan. */
static bool referee_game(Host *host, const Rules *rules, uint64_t seed, HostedGame *game,
                         Block *block, Error *error) {
    static const PlayerMethods banned = {.name = banned_name, .destroy = banned_destroy};
    Referee referee;
    referee_init(&referee, game->sides[ROLE_A]->entrant, game->sides[ROLE_B]->entrant, seed);
    referee_use_rules(&referee, rules);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        Contestant *seated = game->sides[role];
        if (seated->cheated) {
            guard_free(&seated->guard);
            seated->banned.methods = &banned;
            guard_init(&seated->guard, &seated->banned, rules->game);
        }
        referee.guards[role] = seated->guard;
    }
    PlayedGame record = {0};
    const Observer observer = {.on_move = keep_move, .context = &block->moves};
    const bool ok =
        referee_play(&referee, 0, &observer, &record.result) ||
        violation_to_error(&referee.violation, game->sides[referee.culprit]->name, error);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        game->sides[role]->guard = referee.guards[role];
        referee.guards[role] = (Guard){0};
        host_note_conduct(host, game->sides[role]);
    }
    record.move_size = (uint32_t)block->moves.length;
    *block_next_game(block) = record;
    block_add_game(block, &referee.violation);
    game->winner = game->sides[record.result.points > 0 ? ROLE_A : ROLE_B];
    game->state = referee.record.state;
    referee_free(&referee);
    return ok;
}

/* The run is written only once its game is over, so that none is ever left to resume. Nothing is
 * known of a client but its name, so it has the event for a version: its games are pooled within
 * the event, and with no others. */
static bool store_game(Host *host, const HostedGame *game, uint64_t seed, double seconds,
                       const Block *block, Error *error) {
    AUTO(Plan) plan = plan_copy(&host->plan);
    PLAN_GIVE(&plan, seed, seed);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const Contestant *contestant = game->sides[role];
        plan.players[role] = (PlayerPlan){
            .spec = str_copy(contestant->entrant->spec),
            .name = str_copy(*contestant->name ? contestant->name : NULL),
            .version = str_copy(contestant->entrant->strategy->outside ? host->uuid : NULL),
        };
    }
    if (!match_settle(&(Runner){0}, &plan, NULL, error))
        return false;
    AUTO(Run) *run = run_new(&plan);
    run->origin = host->origin;
    run->seconds = seconds;
    run->threads = 1;
    run->status = RUN_DONE;
    if (!store_save_run(host->store, run, error))
        return false;
    run_add_game(run, &block->games[0].result, 0);
    run->distinct_games = 1;
    if (!store_commit(host->store, run, &(Batch){.blocks = block, .with_moves = true}, error))
        return false;
    if (!host->quiet)
        print_warning("%s beat %s (run %lld)", host_mention(host, game->winner).text,
                      host_mention(host, game->sides[game->sides[ROLE_A] == game->winner]).text,
                      (long long)run->id);
    return true;
}

/* Tosses for sides, plays one game, and stores it as a run of its own. A known cheat forfeits
 * without a message; between two of them there is no game, and `one` is called the winner. */
static bool hosted_game_play(Host *host, Contestant *one, Contestant *other, HostedGame *game,
                             Error *error) {
    const bool swapped = rng_below(&host->rng, 2);
    const uint64_t seed = rng_next(&host->rng) & SEED_MAX;
    *game = (HostedGame){.sides = {swapped ? other : one, swapped ? one : other}, .winner = one};
    if (one->cheated && other->cheated)
        return true;
    origin_set_time(&host->origin);
    const double start = clock_seconds();
    Block *block = block_new(0, 1);
    const bool ok = referee_game(host, &host->rules, seed, game, block, error) &&
                    store_game(host, game, seed, clock_seconds() - start, block, error);
    block_free(block);
    return ok;
}

/* ---- The events ---- */

static json_t *event_one_game(Host *host, Error *error) {
    Contestant *client = &host->contestants[0];
    Contestant *local = host_add(host, entrant_open, host->config.local, "Lou", error);
    HostedGame game;
    if (!local || !hosted_game_play(host, local, client, &game, error))
        return NULL;
    if (client->cheated) { /* a stand-in plays the game to its end, and that part is not stored */
        Rules rules = host->rules;
        rules.initial = game.state;
        Contestant *stand_in = host_add(host, entrant_open, "random", "Malnati", error);
        game.sides[game.sides[ROLE_B] == client] = stand_in;
        Block *block = block_new(0, 1);
        const bool ok = stand_in && referee_game(host, &rules, rng_next(&host->rng) & SEED_MAX,
                                                 &game, block, error);
        block_free(block);
        if (!ok)
            return NULL;
    }
    return json_pack("{so}", "winner-name", json_from_text(game.winner->name));
}

static json_t *event_round_robin(Host *host, Error *error) {
    const size_t count = host->count;
    Contestant *players = host->contestants;
    AUTO_FREE bool *beat = memory_new(count * count, sizeof *beat); /* by winner and loser */
    for (size_t one = 0; one < count; one++) {
        for (size_t other = one + 1; other < count; other++) {
            HostedGame game;
            if (!hosted_game_play(host, &players[one], &players[other], &game, error))
                return NULL;
            beat[game.winner == &players[one] ? one * count + other : other * count + one] = true;
        }
    }
    /* A cheat keeps none of its wins, and every honest player has one over it. */
    size_t wins[HOST_CLIENTS_MAX] = {0};
    for (size_t one = 0; one < count; one++)
        for (size_t other = 0; other < count && !players[one].cheated; other++)
            wins[one] += beat[one * count + other] || players[other].cheated;
    json_t *table = json_array(); /* most wins first, and then in order of arrival */
    for (size_t losses = 0; losses < count; losses++)
        for (size_t one = 0; one < count; one++)
            if (wins[one] + losses == count - 1)
                json_array_append_new(table, json_pack("[o o o]", json_from_text(players[one].name),
                                                       json_from_count(wins[one]),
                                                       json_from_count(losses)));
    return table;
}

/* The first half of the field meets the second, so no two fillers meet in the first round. */
static json_t *event_elimination(Host *host, Error *error) {
    for (size_t number = 1; host->count & (host->count - 1); number++) {
        AUTO_FREE char *name = str_format("Filler %zu", number);
        if (!host_add(host, entrant_open, "random", name, error))
            return NULL;
    }
    Contestant *players = host->contestants;
    size_t field[HOST_CLIENTS_MAX] = {0};
    for (size_t i = 0; i < host->count; i++)
        field[i] = i;
    for (size_t half = host->count / 2; half > 0; half /= 2) {
        for (size_t i = 0; i < half; i++) {
            HostedGame game;
            if (!hosted_game_play(host, &players[field[i]], &players[field[half + i]], &game,
                                  error))
                return NULL;
            field[i] = (size_t)(game.winner - players);
        }
    }
    const Contestant *last = &players[field[0]];
    return last->entrant->strategy->outside && !last->cheated ? json_from_text(last->name)
                                                              : json_false();
}

static bool read_plan(Host *host, const Args *args, Error *error) {
    uint64_t seed = 0;
    if (!args_seed(args, &seed, error) || !player_flags_settings(args, &host->settings, error) ||
        !args_seconds(args, "wait", 0.001, 7 * 86400, &host->wait, error))
        return false;
    host->rng = rng_seeded(seed);
    json_auto_t *config = service_read_one(STDIN_FILENO, HOST_CONFIG_SHAPES, error);
    if (!config || !host_read_config(config, &host->config, error))
        return false;
    if (!plan_set(&host->plan, "label", args_text_or(args, "label", "host"), error))
        return FAIL_WITHIN(error, "the label: ");
    return rules_parse(args_text_or(args, "game", "backgammon:larger-die=optional"), &host->rules,
                       error) &&
           (host->rules.game == &backgammon_game ||
            FAIL_INPUT(error, "host holds only backgammon, not %s", host->rules.game->name));
}

static bool host_open(Host *host, const Args *args, Error *error) {
    const char *address = args_text_or(args, "listen", NET_LOOPBACK);
    host->listener = net_listen(address, &host->config.port, error);
    host->store = host->listener >= 0 ? args_open_store(args, STORE_CREATE, error) : NULL;
    if (!host->store)
        return false;
    /* There are fewer fillers than clients, and one game needs two local players. */
    host->contestants = memory_new(2U * host->config.clients + 1, sizeof(Contestant));
    host->plan.game = str_copy(host->rules.spec);
    host->plan.games = 1;
    host->plan.keep_moves = true;
    host->plan.move_time = host->settings.move_time;
    host->origin = origin_current();
    origin_new_uuid(host->uuid);
    if (!host->quiet)
        print_warning("listening on %s port %u", address, host->config.port);
    return true;
}

/* Hangs up on everyone. */
static void host_close(Host *host) {
    for (size_t i = 0; i < host->count; i++) {
        guard_free(&host->contestants[i].guard);
        entrant_close(host->contestants[i].entrant);
    }
    net_close(&host->listener);
    plan_free(&host->plan);
    store_close(host->store);
    free(host->contestants);
}
CLEANUP_VALUE(Host, host_close);

/* Until it gives a name of its own, a client goes by its number. */
static bool admit_client(Host *host, Error *error) {
    const double deadline = clock_seconds() + host->wait;
    int socket = -1;
    while ((socket = net_accept(host->listener)) < 0) {
        if (interrupt_requested())
            return FAIL_INTERRUPTED(error);
        if (net_ran_short())
            return FAIL_SYSTEM(error, "cannot admit a client: %s", strerror(errno));
        if (clock_seconds() >= deadline)
            return FAIL_SYSTEM(error, "%zu of %u clients came, and no more for %g s; see --wait",
                               host->count, host->config.clients, host->wait);
        poll(&(struct pollfd){host->listener, POLLIN, 0}, 1, 100);
    }
    char spec[32];
    snprintf(spec, sizeof spec, "remote:client %zu", host->count + 1);
    Contestant *client = host_add(host, entrant_inspect, spec, strchr(spec, ':') + 1, error);
    if (!client) {
        net_close(&socket);
        return false;
    }
    guard_init(&client->guard, json_player_on_socket(client->entrant, socket), host->rules.game);
    if (!host->quiet)
        print_warning("client %zu of %u has connected", host->count, host->config.clients);
    if (host->config.event != EVENT_ONE_GAME) { /* it might never get to play */
        guard_name(&client->guard);
        host_note_conduct(host, client);
    }
    return !interrupt_requested() || FAIL_INTERRUPTED(error);
}

/* Admits the clients, plays, and prints the result in the class's form. */
static Status host_run(const Args *args, Error *error) {
    AUTO(Host) host = {
        .wait = WAIT_DEFAULT, .quiet = args_has(args, "quiet"), .plan = plan_new(), .listener = -1};
    if (!read_plan(&host, args, error) || !host_open(&host, args, error))
        return status_of(error);
    interrupt_catch();
    puts("\"started\"");
    fflush(stdout);
    while (host.count < host.config.clients)
        if (!admit_client(&host, error))
            return status_of(error);
    net_close(&host.listener);
    json_t *result = host.config.event == EVENT_ONE_GAME      ? event_one_game(&host, error)
                     : host.config.event == EVENT_ROUND_ROBIN ? event_round_robin(&host, error)
                                                              : event_elimination(&host, error);
    if (result)
        print_json(result);
    return result ? STATUS_DONE : status_of(error);
}

static const Flag host_flags[] = {
    {"listen", "ADDRESS", "where to listen; 0.0.0.0 admits other machines (default: 127.0.0.1)"},
    {"game", "GAME", "the rules (default: backgammon:larger-die=optional)"},
    {"wait", "TIME", "how long to wait for each client to connect (default: 10m)"},
    FLAG_MOVE_TIME,
    FLAG_START_TIME,
    {"seed", "N", "the seed of the dice (default: a fresh one)"},
    {"label", "TEXT", "stored with each game (default: host)"},
    FLAG_DB,
    FLAG_LOG,
    FLAG_QUIET,
    {0},
};

static const Command host_command = {
    .name = "host",
    .group = TO_SERVE,
    .summary = "hold a backgammon game or tournament over TCP, as the JSON on stdin says",
    .example = "echo '{\"players\": 4, \"port\": 8000, \"type\": \"round robin\"}' | arena host",
    .flags = {host_flags},
    .seats_players = true,
    .run = host_run,
};

/* ---- `remote:NAME` ----
 * How stored results speak of a client of `arena host`. It can be inspected, as
 * planning and replaying a run need, but only the host has its connection. */

static bool remote_prepare(Entrant *entrant, Error *error) {
    return FAIL_INPUT(error,
                      "\"%.100s\" stands for a client of arena host, which arena cannot start; "
                      "use tcp:COMMAND",
                      entrant->spec);
}

static Player *remote_create(const Entrant *entrant, Error *error) {
    error_set(error, ERROR_SYSTEM, "its connection is gone");
    return NULL;
}

static const Strategy remote_strategy = {
    .name = "remote",
    .summary = "a client of arena host, in stored results only",
    .argument = "NAME",
    .outside = true,
    .separate = true,
    .prepare = remote_prepare,
    .create = remote_create,
};

const Module classroom_module = {.strategies = {&remote_strategy},
                                 .commands = {&host_command, &referee_command}};
