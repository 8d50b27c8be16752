#include "classroom/host/host.h"
#include "cli/command.h"
#include "cli/flags/player_flags.h"
#include "cli/print.h"
#include "engine/players/json/service.h"
#include "process/net.h"

#include <unistd.h>

#define WAIT_DEFAULT 600.0

static void tell(const char *news) {
    print_warning("%s", news);
}

static bool read_plan(const Args *args, HostPlan *plan, Error *error) {
    *plan = (HostPlan){
        .game = args_text_or(args, "game", "backgammon:larger-die=optional"),
        .address = args_text_or(args, "listen", NET_LOOPBACK),
        .database = args_database(args),
        .label = args_text_or(args, "label", "host"),
        .wait = WAIT_DEFAULT,
        .tell = args_has(args, "quiet") ? NULL : tell,
    };
    if (!args_seed(args, &plan->seed, error) ||
        !player_flags_settings(args, &plan->settings, error) ||
        !args_seconds(args, "wait", 0.001, 7 * 86400, &plan->wait, error))
        return false;
    json_t *config = service_read_one(STDIN_FILENO, HOST_CONFIG_SHAPES, error);
    const bool ok = config && host_read_config(config, &plan->config, error);
    json_decref(config);
    return ok;
}

static Status host_run(const Args *args, Error *error) {
    HostPlan plan;
    Host *host = read_plan(args, &plan, error) ? host_open(&plan, error) : NULL;
    if (!host)
        return status_of(error);
    interrupt_catch();
    puts("\"started\"");
    fflush(stdout);
    json_t *result = host_hold(host, error);
    host_close(host);
    if (!result)
        return status_of(error);
    print_json(result);
    return STATUS_DONE;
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

const Command host_command = {
    .name = "host",
    .group = TO_SERVE,
    .summary = "hold a backgammon game or tournament over TCP, as the JSON on stdin says",
    .example = "echo '{\"players\": 4, \"port\": 8000, \"type\": \"round robin\"}' | arena host",
    .flags = {host_flags},
    .seats_players = true,
    .run = host_run,
};
