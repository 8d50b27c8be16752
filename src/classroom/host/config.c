#include "classroom/host/config.h"

#include "engine/players/json/lenient.h"

static bool read_one_game(const json_t *local, HostConfig *config, Error *error) {
    if (lenient_is_word(local, "Rando"))
        config->local = "random";
    else if (lenient_is_word(local, "Bopsy"))
        config->local = "bop";
    return config->local ||
           lenient_expected("\"local\" to be \"Rando\" or \"Bopsy\"", local, error);
}

static bool read_tournament(const json_t *json, HostConfig *config, Error *error) {
    const json_t *type = lenient_member(json, "type");
    if (!lenient_read_setting(json, "players", 1, HOST_CLIENTS_MAX, &config->clients, error))
        return false;
    config->event = lenient_is_word(type, "round robin") ? EVENT_ROUND_ROBIN : EVENT_ELIMINATION;
    return config->event == EVENT_ROUND_ROBIN || lenient_is_word(type, "single elimination") ||
           lenient_expected("\"type\" to be \"round robin\" or \"single elimination\"", type,
                            error);
}

bool host_read_config(const json_t *json, HostConfig *config, Error *error) {
    *config = (HostConfig){.event = EVENT_ONE_GAME, .clients = 1};
    const json_t *local = lenient_member(json, "local");
    const bool is_tournament = lenient_member(json, "players") || lenient_member(json, "type");
    if (is_tournament == (local != NULL))
        return lenient_expected(HOST_CONFIG_SHAPES, json, error);
    return (local ? read_one_game(local, config, error) : read_tournament(json, config, error)) &&
           lenient_read_setting(json, "port", 0, UINT16_MAX, &config->port, error);
}
