#include "base/file.h"
#include "base/number.h"
#include "base/str.h"
#include "bench/plan/plan.h"

#include <assert.h>
#include <limits.h>

/* Any setting's value. Members are copied in and out by their size. */
typedef union {
    char *text;
    bool flag;
    int small;
    int64_t large;
    double real;
    CountRange range;
    Book *book;
    SequentialTest test;
} Value;

uint64_t setting_bit(bool by_player, size_t offset) {
    const Setting *setting = setting_table;
    while (setting->by_player != by_player || setting->offset != offset)
        setting++;
    return UINT64_C(1) << (setting - setting_table);
}

static size_t place_of_given(const Setting *setting) {
    return setting->by_player ? offsetof(PlayerPlan, given) : offsetof(Plan, given);
}

bool setting_is_given(const Setting *setting, const void *owner) {
    return *(const uint64_t *)((const char *)owner + place_of_given(setting)) >>
               (setting - setting_table) &
           1;
}

void setting_mark(const Setting *setting, void *owner, bool given) {
    uint64_t *mask = (uint64_t *)((char *)owner + place_of_given(setting));
    const uint64_t bit = UINT64_C(1) << (setting - setting_table);
    *mask = given ? *mask | bit : *mask & ~bit;
}

static Value load(const Setting *setting, const void *owner) {
    Value value = {0};
    memcpy(&value, (const char *)owner + setting->offset, setting->size);
    return value;
}

static void store(const Setting *setting, void *owner, Value value) {
    memcpy((char *)owner + setting->offset, &value, setting->size);
}

static int64_t load_whole(const Setting *setting, const void *owner) {
    const Value value = load(setting, owner);
    if (setting->size == sizeof(bool))
        return value.flag;
    return setting->size == sizeof(int) ? value.small : value.large;
}

static Value whole(const Setting *setting, int64_t number) {
    if (setting->size == sizeof(bool))
        return (Value){.flag = number != 0};
    return setting->size == sizeof(int) ? (Value){.small = (int)number} : (Value){.large = number};
}

static bool is_text(const Setting *setting) {
    return setting->type <= SETTING_LINES;
}

const char *setting_text(const Setting *setting, const void *owner) {
    if (setting->type == SETTING_CHOICE)
        return setting->choices[load_whole(setting, owner)];
    return is_text(setting) ? load(setting, owner).text : NULL;
}

bool setting_is_set(const Setting *setting, const void *owner) {
    static const char zeros[sizeof(Value)];
    return memcmp((const char *)owner + setting->offset, zeros, setting->size) != 0;
}

void setting_clear(const Setting *setting, void *owner) {
    if (is_text(setting))
        free(load(setting, owner).text);
    else if (setting->type == SETTING_BOOK)
        book_release(load(setting, owner).book);
    memset((char *)owner + setting->offset, 0, setting->size);
    setting_mark(setting, owner, false);
}

static void store_copy(const Setting *setting, void *owner, Value value) {
    const char *lines = setting->type == SETTING_LINES ? load(setting, owner).text : NULL;
    if (is_text(setting))
        value.text = lines ? str_format("%s\n%s", lines, value.text) : str_copy(value.text);
    else if (setting->type == SETTING_BOOK)
        value.book = book_share(value.book);
    setting_clear(setting, owner);
    store(setting, owner, value);
    setting_mark(setting, owner, true);
}

void setting_take(const Setting *setting, void *owner, const void *from) {
    if (!setting_is_set(setting, from) && !setting_is_given(setting, from))
        return;
    store_copy(setting, owner, load(setting, from));
    setting_mark(setting, owner, setting_is_given(setting, from));
}

static bool parse_choice(const Setting *setting, const char *text, Value *value, Error *error) {
    AUTO(Text) names = {0};
    bool found = false;
    for (int i = 0; !found && i < (int)setting->choice_count; i++) {
        if (!setting->choices[i])
            continue;
        found = str_same_name(text, setting->choices[i]);
        *value = whole(setting, i);
        text_format(&names, " %s %s", names.length ? "nor" : "neither", setting->choices[i]);
    }
    if (!found)
        error_set(error, ERROR_INPUT, "\"%.60s\" is%s", text, text_string(&names));
    return found;
}

/* "4" or "0-4" */
static bool parse_range(const Setting *setting, const char *text, CountRange *range, Error *error) {
    const char *dash = *text ? strchr(text + 1, '-') : NULL;
    AUTO_FREE char *first = str_format("%.*s", dash ? (int)(dash - text) : INT_MAX, text);
    int64_t least = 0;
    int64_t most = 0;
    if (!number_parse_integer(first, 0, (int64_t)setting->high, &least, error) ||
        !number_parse_integer(dash ? dash + 1 : first, least, (int64_t)setting->high, &most, error))
        return false;
    *range = (CountRange){(int)least, (int)most};
    return true;
}

NumberText setting_range_text(CountRange range) {
    NumberText written;
    snprintf(written.text, sizeof written.text, range.least < range.most ? "%d-%d" : "%d",
             range.least, range.most);
    return written;
}

static bool parse(const Setting *setting, const char *text, const char *directory, Value *value,
                  Error *error) {
    int64_t count = 0;
    switch (setting->type) {
    case SETTING_TEXT:
    case SETTING_PATH:
    case SETTING_LINES:
        value->text = file_path_in(setting->type == SETTING_PATH ? directory : NULL, text);
        if (setting->type == SETTING_LINES && strchr(text, '\n'))
            return FAIL_INPUT(error, "it has a line break");
        return setting->high == 0 || (double)strlen(text) <= setting->high ||
               FAIL_INPUT(error, "it is over %.0f bytes", setting->high);
    case SETTING_COUNT:
        if (!number_parse_integer(text, (int64_t)setting->low, (int64_t)setting->high, &count,
                                  error))
            return false;
        *value = whole(setting, count);
        return true;
    case SETTING_RANGE:
        return parse_range(setting, text, &value->range, error);
    case SETTING_SIZE:
        return number_parse_size(text, (uint64_t)setting->low, (uint64_t)setting->high,
                                 &value->large, error);
    case SETTING_SWITCH:
        return number_parse_switch(*text ? text : "on", &value->flag, error);
    case SETTING_CHOICE:
        return parse_choice(setting, text, value, error);
    case SETTING_SECONDS:
        return number_parse_seconds(text, setting->low, setting->high, &value->real, error);
    default:
        return number_parse_real(text, setting->low, setting->high, &value->real, error);
    }
}

bool setting_apply(const SettingForm *form, const char *text, Plan *plan, Error *error) {
    const Setting *setting = form->setting;
    if (setting->type == SETTING_TEST)
        return setting->then(plan, text, error);
    Value value = {0};
    const bool ok = parse(setting, text, plan->directory, &value, error);
    if (ok && !setting->by_player)
        store_copy(setting, plan, value);
    for (Role role = ROLE_A; ok && setting->by_player && role <= ROLE_B; role++)
        if (form->role == role || form->role == ROLE_NONE)
            store_copy(setting, &plan->players[role], value);
    if (is_text(setting))
        free(value.text);
    return ok && (!setting->then || setting->then(plan, text, error));
}

static void add_form(SettingForms *forms, const char *prefix, SettingForm form) {
    assert(forms->count < SETTING_FORMS_MAX);
    snprintf(form.name, sizeof form.name, "%s%s", prefix, form.setting->name);
    forms->items[forms->count++] = form;
}

static void add_forms(const Setting *setting, SettingPlace place, SettingForms *forms) {
    static const char *const prefixes[2][2] = {{"a-", "b-"}, {"new-", "old-"}};
    static const char *const echoes[2][2] = {
        {"the same for A", "the same for B"},
        {"the same for the new player", "the same for the old player"}};
    const bool gate = place == IN_GATE;
    const char *help =
        (gate || place == IN_TUNE) && setting->gate_help ? setting->gate_help : setting->help;
    if (place == IN_PLAYER ? setting->by_player : !setting->personal)
        add_form(forms, "", (SettingForm){"", help, setting, ROLE_NONE});
    if (!setting->by_player || !(gate || place == IN_MATCH))
        return;
    add_form(forms, prefixes[gate][ROLE_A],
             (SettingForm){"", setting->personal ? help : echoes[gate][ROLE_A], setting, ROLE_A});
    add_form(forms, prefixes[gate][ROLE_B],
             (SettingForm){"", echoes[gate][ROLE_B], setting, ROLE_B});
}

void setting_forms(SettingPlace place, SettingForms *forms) {
    forms->count = 0;
    for (SettingGroup group = 0; setting_groups[group]; group++)
        for (const Setting *setting = setting_table; setting->size; setting++)
            if (setting->name && setting->group == group && !(setting->not_in & place))
                add_forms(setting, place, forms);
}

const SettingForm *setting_find(const SettingForms *forms, const char *name) {
    for (size_t i = 0; i < forms->count; i++)
        if (str_same_name(name, forms->items[i].name))
            return &forms->items[i];
    return NULL;
}

static json_t *test_to_json(const SequentialTest *test) {
    if (!test->active)
        return json_null();
    const Reference *reference = &test->reference;
    json_t *json = json_pack(
        "{ss sf sf sf sf sb so so sf}", "metric", metric_names[test->metric], "mean0", test->mean0,
        "mean1", test->mean1, "alpha", test->alpha, "beta", test->beta, "no_forfeits",
        test->no_forfeits, "reference_games", json_from_count(reference->games), "reference_digest",
        json_from_hash(reference->digest), "reference_variance", reference->variance);
    if (test->model == ELO_NORMALIZED)
        json_object_update_new(json,
                               json_pack("{ss sf sf}", "elo_model", elo_model_names[test->model],
                                         "elo0", test->elo0, "elo1", test->elo1));
    if (test->points_margin > 0)
        json_object_update_new(json,
                               json_pack("{sf sf sf}", "points_margin", test->points_margin,
                                         "points_mean", test->points_mean,
                                         "reference_points_variance", reference->points_variance));
    if (test->same_commit)
        json_put(json, "same_commit", json_true());
    if (test->speed_margin > 0)
        json_put(json, "speed_margin", json_real(test->speed_margin));
    return json;
}

static SequentialTest test_from_json(const json_t *json) {
    if (!json_is_object(json))
        return plan_new().test;
    return (SequentialTest){
        .active = true,
        .metric = (Metric)json_choice_at(json, "metric", metric_names, COUNT_OF(metric_names)),
        .mean0 = json_real_at(json, "mean0"),
        .mean1 = json_real_at(json, "mean1"),
        .alpha = json_real_at(json, "alpha"),
        .beta = json_real_at(json, "beta"),
        .no_forfeits = json_flag_at(json, "no_forfeits"),
        .model =
            (EloModel)json_choice_at(json, "elo_model", elo_model_names, COUNT_OF(elo_model_names)),
        .elo0 = json_real_at(json, "elo0"),
        .elo1 = json_real_at(json, "elo1"),
        .speed_margin = json_number_value(json_object_get(json, "speed_margin")),
        .points_margin = json_number_value(json_object_get(json, "points_margin")),
        .points_mean = json_number_value(json_object_get(json, "points_mean")),
        .same_commit = json_flag_at(json, "same_commit"),
        .reference = {json_count_at(json, "reference_games"),
                      json_hash_at(json, "reference_digest"),
                      json_real_at(json, "reference_variance"),
                      json_number_value(json_object_get(json, "reference_points_variance"))},
    };
}

json_t *setting_to_json(const Setting *setting, const void *owner) {
    const Value value = load(setting, owner);
    switch (setting->type) {
    case SETTING_COUNT:
    case SETTING_SIZE:
        return json_integer(load_whole(setting, owner));
    case SETTING_RANGE:
        return value.range.least < value.range.most
                   ? json_string(setting_range_text(value.range).text)
                   : json_integer(value.range.most);
    case SETTING_SWITCH:
        return json_boolean(value.flag);
    case SETTING_SECONDS:
    case SETTING_REAL:
        return json_real(value.real);
    case SETTING_BOOK:
        return value.book ? json_from_hash(book_hash(value.book)) : json_null();
    case SETTING_TEST:
        return test_to_json(&value.test);
    default:
        return json_from_text(setting_text(setting, owner));
    }
}

void setting_from_json(const Setting *setting, const json_t *object, void *owner) {
    const char *key = setting->key;
    Value value = {0};
    if (!json_object_get(object, key) || setting->type == SETTING_BOOK)
        return;
    switch (setting->type) {
    case SETTING_COUNT:
    case SETTING_SIZE:
        value = whole(setting, (int64_t)json_count_at(object, key));
        break;
    case SETTING_RANGE:
        value.range.least = value.range.most =
            (int)(json_count_at(object, key) % (uint64_t)(setting->high + 1));
        if (json_text_at(object, key))
            parse_range(setting, json_text_at(object, key), &value.range, &(Error){0});
        break;
    case SETTING_SWITCH:
        value.flag = json_flag_at(object, key);
        break;
    case SETTING_CHOICE:
        value = whole(
            setting, (int64_t)json_choice_at(object, key, setting->choices, setting->choice_count));
        break;
    case SETTING_SECONDS:
    case SETTING_REAL:
        value.real = json_real_at(object, key);
        break;
    case SETTING_TEST:
        value.test = test_from_json(json_object_get(object, key));
        break;
    default:
        value.text = str_copy(json_text_at(object, key));
    }
    store(setting, owner, value);
}

void setting_compare(const Setting *setting, const void *have, const void *want, const char *player,
                     Text *reasons) {
    if (!setting->key || setting->reuse == REUSE_ANY ||
        (setting->reuse == REUSE_AT_LEAST &&
         load_whole(setting, have) > load_whole(setting, want)) ||
        (setting->reuse == REUSE_AT_MOST && load_whole(setting, have) < load_whole(setting, want)))
        return;
    json_auto_t *had = setting_to_json(setting, have);
    json_auto_t *wanted = setting_to_json(setting, want);
    if (!json_equal(had, wanted)) {
        text_add(reasons, reasons->length ? "; " : "");
        if (player)
            text_format(reasons, "%s: ", player);
        if (setting->difference)
            text_add(reasons, setting->difference);
        else if (setting->type == SETTING_RANGE)
            text_format(reasons, "%s was %s", setting->name,
                        setting_range_text(load(setting, have).range).text);
        else if (setting->type == SETTING_COUNT)
            text_format(reasons, "%s was %lld", setting->name, json_integer_value(had));
        else
            text_format(reasons, "%s has changed", setting->name);
    }
}
