#include "bench/match/spec.h"

#include "base/file.h"
#include "base/str.h"
#include "bench/match/setting.h"
#include "engine/loaded/loaded.h"
#include "engine/referee/strategy_registry.h"

static void take_all(bool by_player, void *owner, const void *from) {
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (setting->key && setting->by_player == by_player)
            setting_take(setting, owner, from);
}

static void clear_all(bool by_player, void *owner) {
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (setting->by_player == by_player)
            setting_clear(setting, owner);
}

void player_spec_assign(PlayerSpec *to, const PlayerSpec *from) {
    player_spec_free(to);
    take_all(true, to, from);
}

void player_spec_inherit(PlayerSpec *player, const PlayerSpec *defaults) {
    PlayerSpec own = *player;
    *player = (PlayerSpec){0};
    take_all(true, player, defaults);
    take_all(true, player, &own);
    player_spec_free(&own);
}

void player_spec_free(PlayerSpec *player) {
    clear_all(true, player);
}

bool player_spec_has_files(const PlayerSpec *player) {
    const Strategy *strategy = strategy_of_spec(player->spec);
    return (strategy && strategy->argument) || strstr(player->spec, "weights=");
}

bool player_spec_is_commit(const PlayerSpec *player) {
    return player->rev && player->version &&
           strncmp(player->version, VERSION_OF_COMMIT, strlen(VERSION_OF_COMMIT)) == 0;
}

bool spec_is_built_in(const char *spec) {
    const Strategy *strategy = strategy_of_spec(spec);
    return strategy && !strategy->outside;
}

const char *spec_folder_of(const MatchSpec *spec, const PlayerSpec *player) {
    return player->directory ? player->directory : spec->directory ? spec->directory : ".";
}

MatchSpec spec_copy(const MatchSpec *spec) {
    MatchSpec copy = {.loader = spec->loader, .builder = spec->builder};
    take_all(false, &copy, spec);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        take_all(true, &copy.players[role], &spec->players[role]);
    return copy;
}

void spec_free(MatchSpec *spec) {
    clear_all(false, spec);
    player_spec_free(&spec->players[ROLE_A]);
    player_spec_free(&spec->players[ROLE_B]);
    *spec = spec_new();
}

void spec_set_game(MatchSpec *spec, const Rules *rules) {
    str_replace(&spec->game, rules->spec);
    str_replace(&spec->game_source, rules->source);
    spec->held_to_list = rules->source && !loaded_of(rules->game)->has_checker;
}

bool spec_set(MatchSpec *spec, const char *key, const char *value, Error *error) {
    SettingForms forms;
    setting_forms(IN_MATCH, &forms);
    const SettingForm *form = setting_find(&forms, key);
    return form ? setting_apply(form, value, spec, error)
                : FAIL_INPUT(error, "there is no such setting");
}

json_t *player_spec_to_json(const PlayerSpec *player) {
    json_t *json = json_object();
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (setting->by_player)
            json_put(json, setting->key, setting_to_json(setting, player));
    if (SPEC_GIVEN(player, time_margin) && player->time_margin == 0)
        json_put(json, "no_time_margin", json_true());
    return json;
}

json_t *spec_to_stored_json(const MatchSpec *spec) {
    json_t *json = json_pack("{sn so so}", "game", "a", player_spec_to_json(&spec->players[ROLE_A]),
                             "b", player_spec_to_json(&spec->players[ROLE_B]));
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (setting->key && !setting->by_player)
            json_put(json, setting->key, setting_to_json(setting, spec));
    return json;
}

json_t *spec_to_json(const MatchSpec *spec) {
    json_t *json = spec_to_stored_json(spec);
    json_put(json, "openings", spec->book ? book_to_json(spec->book) : json_null());
    return json;
}

bool spec_from_json(const json_t *json, MatchSpec *spec) {
    *spec = spec_new();
    for (const Setting *setting = setting_table; setting->size; setting++) {
        if (setting->key && !setting->by_player)
            setting_from_json(setting, json, spec);
        for (Role role = ROLE_A; setting->by_player && role <= ROLE_B; role++)
            setting_from_json(setting, json_object_get(json, role_names[role]),
                              &spec->players[role]);
    }
    spec->book = book_from_json(json_object_get(json, "openings"));
    spec->given = UINT64_MAX; /* all is settled */
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerSpec *player = &spec->players[role];
        player->sandbox |= json_flag_at(json, "sandbox"); /* as database 2 has it */
        if (json_flag_at(json_object_get(json, role_names[role]), "no_time_margin"))
            SPEC_GIVE(player, time_margin, 0);
    }
    return spec->game && spec->players[ROLE_A].spec && spec->players[ROLE_B].spec;
}

static void write_flag(Text *command, const char *flag, const char *value) {
    text_format(command, strncmp(value, "--", 2) == 0 ? " --%s=" : " --%s ", flag);
    text_add_shell_word(command, value);
}

static void write_setting(const Setting *setting, Role role, const MatchSpec *spec, Text *command) {
    const void *owner = role == ROLE_NONE ? (const void *)spec : &spec->players[role];
    if (!setting->name || !setting->key || setting->by_player != (role != ROLE_NONE) ||
        !(setting->always || setting_is_set(setting, owner) || setting_is_given(setting, owner)))
        return;
    char *flag = setting->by_player ? str_format("%s-%s", role_names[role], setting->name)
                                    : str_copy(setting->name);
    json_t *value = setting_to_json(setting, owner);
    char *lines = str_copy(setting->type == SETTING_RANGE ? json_string_value(value)
                                                          : setting_text(setting, owner));
    for (char *rest = lines; rest;)
        write_flag(command, flag, strsep(&rest, setting->type == SETTING_LINES ? "\n" : ""));
    if (json_is_integer(value))
        text_format(command, " --%s %lld", flag, json_integer_value(value));
    else if (json_is_real(value))
        text_format(command, " --%s %.12g", flag, json_real_value(value));
    else if (json_is_boolean(value))
        text_format(command, " --%s%s", json_is_true(value) ? "" : "no-", flag);
    free(lines);
    json_decref(value);
    free(flag);
}

static void write_test(const SequentialTest *test, Text *command) {
    if (test->metric == METRIC_SCORE)
        text_format(command, " --sprt %.12g,%.12g", test_elo(test, false), test_elo(test, true));
    else
        text_format(command, " --sprt-points %.12g,%.12g", test->mean0, test->mean1);
    if (test->model != ELO_LOGISTIC)
        write_flag(command, "elo-model", elo_model_names[test->model]);
    const SequentialTest usual = spec_new().test;
    if (test->alpha != usual.alpha || test->beta != usual.beta)
        text_format(command, " --alpha %.12g --beta %.12g", test->alpha, test->beta);
}

/* A player with files needs the match's folder, unless the command is run there anyway. */
static char *directory_to_name(const MatchSpec *spec, const PlayerSpec *player) {
    if (player->source)
        return file_is_same(player->source, spec->game_source ? spec->directory : ".")
                   ? NULL
                   : player->source;
    if (player->directory || !player_spec_has_files(player) || !spec->directory ||
        file_is_same(spec->directory, "."))
        return player->directory;
    return spec->directory;
}

void spec_write_command(const MatchSpec *spec, uint64_t games, Text *command) {
    MatchSpec shown = *spec; /* borrows its strings */
    shown.games = games;
    /* Of the settings that are zero, only those are needed whose default is not. */
    shown.given = (spec->book ? SPEC_BIT(spec, openings_order) : 0) |
                  (spec->test.active ? SPEC_BIT(spec, paired_seeds) : 0);
    if (spec->game_source && spec->directory && !file_is_same(spec->directory, ".")) {
        text_add(command, "cd ");
        text_add_shell_word(command, spec->directory);
        text_add(command, " && ");
    }
    text_add(command, "arena");
    write_flag(command, "game", spec->game_source ? spec->game_source : spec->game);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        shown.players[role].given &= SPEC_BIT(&shown.players[role], time_margin);
        shown.players[role].directory = directory_to_name(spec, &spec->players[role]);
        if (player_spec_is_commit(&spec->players[role]))
            shown.players[role].version = NULL;
        write_flag(command, role_names[role], spec->players[role].spec);
        for (const Setting *setting = setting_table; setting->size; setting++)
            write_setting(setting, role, &shown, command);
    }
    for (const Setting *setting = setting_table; setting->size; setting++)
        write_setting(setting, ROLE_NONE, &shown, command);
    if (spec->test.active && spec->test.reference.games == 0 && spec->test.points_margin == 0)
        write_test(&spec->test, command);
}
