#include "bench/plan/plan.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/str.h"
#include "engine/loaded/loaded.h"
#include "engine/referee/entrant.h"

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

void player_plan_assign(PlayerPlan *to, const PlayerPlan *from) {
    player_plan_free(to);
    take_all(true, to, from);
    to->fingerprint = from->fingerprint;
}

void player_plan_inherit(PlayerPlan *player, const PlayerPlan *defaults) {
    PlayerPlan own = *player;
    *player = (PlayerPlan){0};
    take_all(true, player, defaults);
    take_all(true, player, &own);
    player_plan_free(&own);
}

void player_plan_free(PlayerPlan *player) {
    clear_all(true, player);
}

bool player_plan_has_files(const PlayerPlan *player) {
    const Strategy *strategy = strategy_of_spec(player->spec);
    return (strategy && strategy->argument) || strstr(player->spec, "weights=");
}

bool player_plan_is_commit(const PlayerPlan *player) {
    return player->rev && player->version &&
           strncmp(player->version, VERSION_OF_COMMIT, strlen(VERSION_OF_COMMIT)) == 0;
}

bool spec_is_built_in(const char *spec) {
    const Strategy *strategy = strategy_of_spec(spec);
    return strategy && !strategy->outside;
}

const char *plan_folder_of(const Plan *plan, const PlayerPlan *player) {
    return player->directory ? player->directory : plan->directory ? plan->directory : ".";
}

Plan plan_copy(const Plan *plan) {
    Plan copy = {.loader = plan->loader, .builder = plan->builder};
    take_all(false, &copy, plan);
    copy.most_points = plan->most_points;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        player_plan_assign(&copy.players[role], &plan->players[role]);
    return copy;
}

void plan_free(Plan *plan) {
    clear_all(false, plan);
    player_plan_free(&plan->players[ROLE_A]);
    player_plan_free(&plan->players[ROLE_B]);
    *plan = plan_new();
}

void plan_set_game(Plan *plan, const Rules *rules) {
    str_replace(&plan->game, rules->spec);
    str_replace(&plan->game_source, rules->source);
    plan->held_to_list = rules->source && !loaded_of(rules->game)->has_checker;
}

bool plan_set(Plan *plan, const char *key, const char *value, Error *error) {
    SettingForms forms;
    setting_forms(IN_MATCH, &forms);
    const SettingForm *form = setting_find(&forms, key);
    return form ? setting_apply(form, value, plan, error)
                : FAIL_INPUT(error, "there is no such setting");
}

json_t *player_plan_to_json(const PlayerPlan *player) {
    json_t *json = json_object();
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (setting->by_player)
            json_put(json, setting->key, setting_to_json(setting, player));
    if (PLAN_GIVEN(player, time_margin) && player->time_margin == 0)
        json_put(json, "no_time_margin", json_true());
    return json;
}

json_t *plan_to_stored_json(const Plan *plan) {
    json_t *json = json_pack("{sn so so}", "game", "a", player_plan_to_json(&plan->players[ROLE_A]),
                             "b", player_plan_to_json(&plan->players[ROLE_B]));
    for (const Setting *setting = setting_table; setting->size; setting++)
        if (setting->key && !setting->by_player)
            json_put(json, setting->key, setting_to_json(setting, plan));
    return json;
}

json_t *plan_to_json(const Plan *plan) {
    json_t *json = plan_to_stored_json(plan);
    json_put(json, "openings", plan->book ? book_to_json(plan->book) : json_null());
    return json;
}

bool plan_from_json(const json_t *json, Plan *plan) {
    *plan = plan_new();
    for (const Setting *setting = setting_table; setting->size; setting++) {
        if (setting->key && !setting->by_player)
            setting_from_json(setting, json, plan);
        for (Role role = ROLE_A; setting->by_player && role <= ROLE_B; role++)
            setting_from_json(setting, json_object_get(json, role_names[role]),
                              &plan->players[role]);
    }
    plan->book = book_from_json(json_object_get(json, "openings"));
    plan->given = UINT64_MAX; /* all is settled */
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerPlan *player = &plan->players[role];
        player->sandbox |= json_flag_at(json, "sandbox"); /* as database 2 has it */
        if (json_flag_at(json_object_get(json, role_names[role]), "no_time_margin"))
            PLAN_GIVE(player, time_margin, 0);
    }
    return plan->game && plan->players[ROLE_A].spec && plan->players[ROLE_B].spec;
}

static void write_flag(Text *command, const char *flag, const char *value) {
    text_format(command, strncmp(value, "--", 2) == 0 ? " --%s=" : " --%s ", flag);
    text_add_shell_word(command, value);
}

static void write_setting(const Setting *setting, Role role, const Plan *plan, Text *command) {
    const void *owner = role == ROLE_NONE ? (const void *)plan : &plan->players[role];
    if (!setting->name || !setting->key || setting->by_player != (role != ROLE_NONE) ||
        !(setting->always || setting_is_set(setting, owner) || setting_is_given(setting, owner)))
        return;
    AUTO_FREE char *flag = setting->by_player ? str_format("%s-%s", role_names[role], setting->name)
                                              : str_copy(setting->name);
    json_auto_t *value = setting_to_json(setting, owner);
    AUTO_FREE char *lines = str_copy(setting->type == SETTING_RANGE ? json_string_value(value)
                                                                    : setting_text(setting, owner));
    for (char *rest = lines; rest;)
        write_flag(command, flag, strsep(&rest, setting->type == SETTING_LINES ? "\n" : ""));
    if (json_is_integer(value))
        text_format(command, " --%s %lld", flag, json_integer_value(value));
    else if (json_is_real(value))
        text_format(command, " --%s %.12g", flag, json_real_value(value));
    else if (json_is_boolean(value))
        text_format(command, " --%s%s", json_is_true(value) ? "" : "no-", flag);
}

static void write_test(const SequentialTest *test, Text *command) {
    if (test->metric == METRIC_SCORE)
        text_format(command, " --sprt %.12g,%.12g", test_elo(test, false), test_elo(test, true));
    else
        text_format(command, " --sprt-points %.12g,%.12g", test->mean0, test->mean1);
    if (test->model != ELO_LOGISTIC)
        write_flag(command, "elo-model", elo_model_names[test->model]);
    const SequentialTest usual = plan_new().test;
    if (test->alpha != usual.alpha || test->beta != usual.beta)
        text_format(command, " --alpha %.12g --beta %.12g", test->alpha, test->beta);
}

/* A player with files needs the match's folder, unless the command is run there anyway. */
static char *directory_to_name(const Plan *plan, const PlayerPlan *player) {
    if (player->source)
        return file_is_same(player->source, plan->game_source ? plan->directory : ".")
                   ? NULL
                   : player->source;
    if (player->directory || !player_plan_has_files(player) || !plan->directory ||
        file_is_same(plan->directory, "."))
        return player->directory;
    return plan->directory;
}

void plan_write_command(const Plan *plan, uint64_t games, Text *command) {
    Plan shown = *plan; /* borrows its strings */
    shown.games = games;
    /* Of the settings that are zero, only those are needed whose default is not. */
    shown.given = (plan->book ? PLAN_BIT(plan, openings_order) : 0) |
                  (plan->test.active ? PLAN_BIT(plan, paired_seeds) : 0);
    if (plan->game_source && plan->directory && !file_is_same(plan->directory, ".")) {
        text_add(command, "cd ");
        text_add_shell_word(command, plan->directory);
        text_add(command, " && ");
    }
    text_add(command, "arena");
    write_flag(command, "game", plan->game_source ? plan->game_source : plan->game);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        shown.players[role].given &= PLAN_BIT(&shown.players[role], time_margin);
        shown.players[role].directory = directory_to_name(plan, &plan->players[role]);
        if (player_plan_is_commit(&plan->players[role]))
            shown.players[role].version = NULL;
        write_flag(command, role_names[role], plan->players[role].spec);
        for (const Setting *setting = setting_table; setting->size; setting++)
            write_setting(setting, role, &shown, command);
    }
    for (const Setting *setting = setting_table; setting->size; setting++)
        write_setting(setting, ROLE_NONE, &shown, command);
    if (plan->test.active && plan->test.reference.games == 0 && plan->test.points_margin == 0)
        write_test(&plan->test, command);
}

/* ---- Time controls ---- */

#define MOVE_TIME_MARGIN 0.1 /* seconds */

TimeControl player_plan_control(const PlayerPlan *player) {
    TimeControl control;
    return player->time_control && time_control_parse(player->time_control, &control, &(Error){0})
               ? control
               : (TimeControl){0};
}

double player_plan_margin(const PlayerPlan *player) {
    if (player->time_margin > 0 || PLAN_GIVEN(player, time_margin))
        return player->time_margin;
    return player_plan_control(player).move_time > 0 ? MOVE_TIME_MARGIN : 0;
}

Clocks plan_clocks(const Plan *plan, uint64_t index) {
    Clocks clocks;
    for (unsigned side = 0; side < 2; side++) {
        const PlayerPlan *player = &plan->players[referee_role(index, side)];
        const TimeControl control = player_plan_control(player);
        clocks.of[side] = clock_start(&control, player_plan_margin(player));
    }
    return clocks;
}

bool plan_is_timed(const Plan *plan) {
    const TimeControl a = player_plan_control(&plan->players[ROLE_A]);
    const TimeControl b = player_plan_control(&plan->players[ROLE_B]);
    return time_control_is_timed(&a) || time_control_is_timed(&b);
}

bool plan_drop_idle_controls(Plan *plan) {
    bool dropped = false;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerPlan *player = &plan->players[role];
        if (!spec_is_built_in(player->spec))
            continue;
        dropped |= player->time_control != NULL;
        str_replace(&player->time_control, NULL);
        player->time_margin = player->start_time = 0;
        player->given &= ~PLAN_BIT(player, time_margin);
    }
    return dropped;
}

bool plan_refuse_idle_controls(Error *error) {
    return FAIL_INPUT(error, "the time control has no outside player to apply to; built-in players "
                             "are budgeted by count, as in mcts:sims=1000 or minimax:depth=6");
}

bool controls_check(const Entrant *entrant, Error *error) {
    return !entrant->strategy->needs_control || time_control_is_set(&entrant->settings.control) ||
           FAIL_INPUT(error,
                      "player \"%.200s\" needs a clock or a limit, such as --tc 10+0.1 or --tc "
                      "nodes=5000",
                      entrant->name);
}

/* ---- Hashes ---- */

/* Leaves `hash` as it is for a setting that is not set, as older runs need. */
static uint64_t hash_setting(uint64_t hash, const char *name, const char *text, uint64_t count) {
    return text || count ? hash_string(hash_add(hash_string(hash, name), count), text ? text : "")
                         : hash;
}

static uint64_t hash_adjudication(uint64_t hash, const Plan *plan) {
    hash = hash_setting(hash, "resign", plan->resign, 0);
    hash = hash_setting(hash, "draw", plan->draw, 0);
    return hash_setting(hash, "max-moves", NULL, (uint64_t)plan->max_moves);
}

uint64_t plan_player_identity(const Plan *plan, Role role) {
    const PlayerPlan *player = &plan->players[role];
    uint64_t identity = plan->players[role].fingerprint;
    if (player->revision)
        identity = hash_string(identity, player->revision);
    if (player->time_control)
        identity = hash_string(hash_string(identity, player->time_control),
                               number_exact(player_plan_margin(player)).text);
    return hash_adjudication(identity, plan);
}

uint64_t plan_conditions(const Plan *plan) {
    uint64_t hash = hash_string((uint64_t)plan->opening_moves.most, plan->game);
    hash = hash_setting(hash, "opening-moves", NULL,
                        (uint64_t)(plan->opening_moves.most - plan->opening_moves.least));
    hash = plan->book ? book_hash_from(plan->book, hash) : hash;
    hash = hash_setting(hash, "openings-start", NULL, plan_skipped_lines(plan));
    hash = hash_setting(hash, "openings-plies", NULL, (uint64_t)plan->openings_plies);
    hash = hash_setting(hash, "own-openings", NULL, plan->own_openings);
    return hash_adjudication(hash, plan);
}
