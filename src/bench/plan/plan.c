#include "bench/plan/plan.h"

#include "engine/loaded/loaded.h"

/* The Plan's own settings, or a PlayerPlan's. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `setting`
#define FOR_SETTINGS(setting, of_player)                                                           \
    for (const Setting *setting = setting_table; (setting)->field.size; (setting)++)               \
        if ((setting)->key && (setting)->by_player == (of_player))
// NOLINTEND(bugprone-macro-parentheses)

static uint64_t bit_of(const Setting *setting) {
    return UINT64_C(1) << (setting - setting_table);
}

/* NULL unless it is a string. */
static char **string_of(const Setting *setting, void *owner) {
    return setting->field.type == FIELD_STRING ? (char **)((char *)owner + setting->field.offset)
                                               : NULL;
}

static void copy_strings(bool of_player, void *owner) {
    FOR_SETTINGS (setting, of_player)
        if (string_of(setting, owner))
            *string_of(setting, owner) = str_copy(*string_of(setting, owner));
}

static void free_strings(bool of_player, void *owner) {
    FOR_SETTINGS (setting, of_player)
        if (string_of(setting, owner))
            free(*string_of(setting, owner));
}

void player_plan_assign(PlayerPlan *to, const PlayerPlan *from) {
    player_plan_free(to);
    *to = *from;
    copy_strings(true, to);
}

void player_plan_inherit(PlayerPlan *player, const PlayerPlan *defaults) {
    FOR_SETTINGS (setting, true) {
        const Field *field = &setting->field;
        const char *usual = (const char *)defaults + field->offset;
        char **string = string_of(setting, player);
        if (!(player->given & bit_of(setting)) && field_is_zero(field, player)) {
            memcpy((char *)player + field->offset, usual, field->size);
            if (string)
                *string = str_copy(*string);
        } else if (setting->repeats && !field_is_zero(field, defaults)) {
            AUTO_FREE char *own = *string;
            *string = str_format("%s\n%s", *(char *const *)usual, own);
        }
    }
    player->given |= defaults->given;
}

void player_plan_free(PlayerPlan *player) {
    free_strings(true, player);
    *player = (PlayerPlan){0};
}

bool player_plan_has_files(const PlayerPlan *player) {
    const Strategy *strategy = strategy_of_spec(player->spec);
    return (strategy && strategy->argument) || strstr(player->spec, "weights=");
}

bool spec_is_built_in(const char *spec) {
    const Strategy *strategy = strategy_of_spec(spec);
    return strategy && !strategy->outside;
}

const char *plan_folder_of(const Plan *plan, const PlayerPlan *player) {
    return player->directory ? player->directory : plan->directory ? plan->directory : ".";
}

Plan plan_copy(const Plan *plan) {
    Plan copy = *plan;
    copy_strings(false, &copy);
    copy_strings(true, &copy.players[ROLE_A]);
    copy_strings(true, &copy.players[ROLE_B]);
    copy.book = book_share(plan->book);
    return copy;
}

void plan_free(Plan *plan) {
    free_strings(false, plan);
    book_release(plan->book);
    player_plan_free(&plan->players[ROLE_A]);
    player_plan_free(&plan->players[ROLE_B]);
    *plan = plan_new();
}

void plan_set_game(Plan *plan, const Rules *rules) {
    str_replace(&plan->game, rules->spec);
    str_replace(&plan->game_source, rules->source);
    plan->most_points = rules->game->most_points;
    plan->held_to_list = rules->source && !loaded_of(rules->game)->has_checker;
}

json_t *player_plan_to_json(const PlayerPlan *player) {
    json_t *json = json_object();
    FOR_SETTINGS (setting, true)
        json_put(json, setting->key, field_get(&setting->field, player));
    if (PLAN_GIVEN(player, time_margin) && player->time_margin == 0)
        json_put(json, "no_time_margin", json_true());
    return json;
}

json_t *plan_to_stored_json(const Plan *plan) {
    json_t *json = json_pack("{sn so so}", "game", "a", player_plan_to_json(&plan->players[ROLE_A]),
                             "b", player_plan_to_json(&plan->players[ROLE_B]));
    FOR_SETTINGS (setting, false)
        json_put(json, setting->key, field_get(&setting->field, plan));
    return json;
}

json_t *plan_to_json(const Plan *plan) {
    json_t *json = plan_to_stored_json(plan);
    json_put(json, "openings", plan->book ? book_to_json(plan->book) : json_null());
    return json;
}

static void read_settings(bool of_player, void *owner, const json_t *json) {
    FOR_SETTINGS (setting, of_player)
        if (json_object_get(json, setting->key))
            field_set(&setting->field, owner, json_object_get(json, setting->key));
}

bool plan_from_json(const json_t *json, Plan *plan) {
    *plan = plan_new();
    read_settings(false, plan, json);
    plan->book = book_from_json(json_object_get(json, "openings"));
    plan->given = UINT64_MAX; /* all is settled */
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerPlan *player = &plan->players[role];
        read_settings(true, player, json_object_get(json, role_names[role]));
        player->sandbox |= json_flag_at(json, "sandbox"); /* as database 2 has it */
        if (json_flag_at(json_object_get(json, role_names[role]), "no_time_margin"))
            PLAN_GIVE(player, time_margin, 0);
    }
    return plan->game && plan->players[ROLE_A].spec && plan->players[ROLE_B].spec;
}

static bool can_stand_in(const Setting *setting, const void *have, const void *want) {
    const int64_t had = field_integer(&setting->field, have);
    const int64_t wanted = field_integer(&setting->field, want);
    return setting->reuse == REUSE_ANY || (setting->reuse == REUSE_AT_LEAST && had > wanted) ||
           (setting->reuse == REUSE_AT_MOST && had < wanted);
}

void settings_compare(const void *have, const void *want, const char *player, Text *reasons) {
    FOR_SETTINGS (setting, player != NULL) {
        const Field *field = &setting->field;
        json_auto_t *had = can_stand_in(setting, have, want) ? NULL : field_get(field, have);
        json_auto_t *wanted = had ? field_get(field, want) : NULL;
        if (!had || json_equal(had, wanted))
            continue;
        text_format(reasons, "%s%s%s", reasons->length ? "; " : "", player ? player : "",
                    player ? ": " : "");
        if (setting->difference)
            text_add(reasons, setting->difference);
        else if (field->type == FIELD_RANGE && json_is_string(had))
            text_format(reasons, "%s was %s", setting->name, json_string_value(had));
        else if (field->type == FIELD_RANGE || field->type == FIELD_INTEGER)
            text_format(reasons, "%s was %lld", setting->name, json_integer_value(had));
        else
            text_format(reasons, "%s has changed", setting->name);
    }
}

static void write_flag(Text *command, const char *flag, const char *value) {
    text_format(command, strncmp(value, "--", 2) == 0 ? " --%s=" : " --%s ", flag);
    text_add_shell_word(command, value);
}

static void write_setting(const Setting *setting, Role role, Plan *plan, Text *command) {
    void *owner = role == ROLE_NONE ? (void *)plan : &plan->players[role];
    const uint64_t given = role == ROLE_NONE ? plan->given : plan->players[role].given;
    if (!setting->name ||
        !(setting->always || !field_is_zero(&setting->field, owner) || given & bit_of(setting)))
        return;
    AUTO_FREE char *flag = setting->by_player ? str_format("%s-%s", role_names[role], setting->name)
                                              : str_copy(setting->name);
    json_auto_t *value = field_get(&setting->field, owner);
    AUTO_FREE char *lines =
        str_copy(string_of(setting, owner) ? *string_of(setting, owner) : json_string_value(value));
    for (char *rest = lines; rest;)
        write_flag(command, flag, strsep(&rest, setting->repeats ? "\n" : ""));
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
        write_flag(command, role_names[role], plan->players[role].spec);
        FOR_SETTINGS (setting, true)
            write_setting(setting, role, &shown, command);
    }
    FOR_SETTINGS (setting, false)
        write_setting(setting, ROLE_NONE, &shown, command);
    if (plan->test.active && plan->test.reference.games == 0 && plan->test.points_margin == 0)
        write_test(&plan->test, command);
}

/* ---- Time controls ---- */

#define MOVE_TIME_MARGIN 0.1 /* seconds */

TimeControl player_plan_control(const PlayerPlan *player) {
    TimeControl control;
    const char *text = player->time_control;
    return text && time_control_parse(text, &control, &(Error){0}) ? control : (TimeControl){0};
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

uint64_t plan_player_identity(const Plan *plan, Role role, uint64_t files) {
    const PlayerPlan *player = &plan->players[role];
    uint64_t identity = files;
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
