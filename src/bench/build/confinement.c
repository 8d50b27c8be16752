#include "bench/build/confinement.h"

Confinement confinement_of(const Plan *plan, const PlayerPlan *player) {
    return (Confinement){.memory = plan->memory,
                         .sandbox = player->sandbox,
                         .disk = plan->disk,
                         .shown = plan->sandbox_read};
}

static bool check_shown(const char *lines, Error *error) {
    if (lines && strlen(lines) >= SANDBOX_SHOWN_SIZE)
        return FAIL_INPUT(error, "the paths of sandbox-read are over %d bytes", SANDBOX_SHOWN_SIZE);
    AUTO_FREE char *shown = str_copy(lines);
    for (char *rest = shown; rest;) {
        const char *path = strsep(&rest, "\n");
        if (access(path, R_OK) != 0)
            return FAIL_INPUT(error, "sandbox-read: cannot read %s", path);
    }
    return true;
}

bool confinement_check_used(const Plan *plan, bool any_confined, Error *error) {
    return any_confined || !(plan->disk || plan->sandbox_read) ||
           FAIL_INPUT(error, "%s is for the sandbox; turn that on too",
                      plan->disk ? "disk" : "sandbox-read");
}

const char *confinement_folder(const Plan *plan, const PlayerPlan *player) {
    const Strategy *strategy = strategy_of_spec(player->spec);
    if (!player->sandbox || !strategy || !strategy->separate || !strategy->argument ||
        (player->rev && !player->source))
        return NULL;
    return plan_folder_of(plan, player);
}

static bool check_hidden(const Plan *plan, const PlayerPlan *player, const char *what,
                         const char *path, Error *error) {
    const Confinement confinement = confinement_of(plan, player);
    const char *folder = confinement_folder(plan, player);
    if (!folder || !path || !sandbox_reveals(&confinement, folder, path))
        return true;
    return FAIL_INPUT(error, "the sandbox of \"%.200s\" would show %s, %s; %s",
                      player_plan_name(player), what, path,
                      sandbox_reveals(&confinement, NULL, path)
                          ? "keep that out of /usr, /etc and the folders of sandbox-read"
                          : "give the player a folder of its own, with --a-dir, --b-dir or dir");
}

bool confinement_check_player(const Plan *plan, const PlayerPlan *player, const char *database,
                              Error *error) {
    const Strategy *strategy = strategy_of_spec(player->spec);
    const char *cure = player->sandbox ? ", or if you trust it set sandbox = off" : "";
    if ((player->sandbox || plan->memory) && strategy && strategy->outside && !strategy->separate)
        return FAIL_INPUT(error,
                          "\"%.200s\" would run inside arena, where %s cannot hold it; make it a "
                          "program, for cmd:%s",
                          player->spec, player->sandbox ? "the sandbox" : "the cap on memory",
                          cure);
    if (!player->sandbox)
        return true;
    if (strategy && strategy->networked)
        return FAIL_INPUT(error, "\"%.200s\" needs a network, and the sandbox has none; use cmd:%s",
                          player->spec, cure);
    return check_shown(plan->sandbox_read, error) && sandbox_check(error) &&
           check_hidden(plan, player, "the database", database, error) &&
           check_hidden(plan, player, "your home folder", getenv("HOME"), error);
}
