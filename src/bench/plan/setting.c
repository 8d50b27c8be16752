#include "bench/plan/plan.h"

#include <assert.h>

uint64_t setting_bit(bool by_player, size_t offset) {
    const Setting *setting = setting_table;
    while (setting->by_player != by_player || setting->field.offset != offset)
        setting++;
    return UINT64_C(1) << (setting - setting_table);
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
        for (const Setting *setting = setting_table; setting->field.size; setting++)
            if (setting->name && setting->group == group && !(setting->not_in & place))
                add_forms(setting, place, forms);
}

const SettingForm *setting_find(const SettingForms *forms, const char *name) {
    for (size_t i = 0; i < forms->count; i++)
        if (str_same_name(name, forms->items[i].name))
            return &forms->items[i];
    return NULL;
}

static bool apply_to(const Setting *setting, void *owner, uint64_t *given, const char *text,
                     Error *error) {
    const char *lines = setting->repeats ? *(char **)((char *)owner + setting->field.offset) : NULL;
    AUTO_FREE char *longer = lines ? str_format("%s\n%s", lines, text) : NULL;
    *given |= UINT64_C(1) << (setting - setting_table);
    return setting->field.type == FIELD_OTHER ||
           field_parse(&setting->field, owner, longer ? longer : text, error);
}

static bool apply(const SettingForm *form, const char *text, Plan *plan, Error *error) {
    const Setting *setting = form->setting;
    AUTO_FREE char *value = file_path_in(setting->is_path ? plan->directory : NULL, text);
    if (setting->repeats && strchr(text, '\n'))
        return FAIL_INPUT(error, "it has a line break");
    if (!setting->by_player && !apply_to(setting, plan, &plan->given, value, error))
        return false;
    for (Role role = ROLE_A; setting->by_player && role <= ROLE_B; role++) {
        PlayerPlan *player = &plan->players[role];
        if ((form->role == role || form->role == ROLE_NONE) &&
            !apply_to(setting, player, &player->given, value, error))
            return false;
    }
    return !setting->then || setting->then(plan, text, error);
}

static bool read_book(Plan *plan, Map *books, Error *error) {
    Book **known = books ? map_at(books, plan->openings_path, Book *) : NULL;
    book_release(plan->book);
    plan->book = known && *known ? book_share(*known) : book_read(plan->openings_path, error);
    if (known && !*known)
        *known = book_share(plan->book);
    return plan->book != NULL;
}

bool plan_apply(Plan *plan, SettingPlace place, const Section *section, const Ini *ini, Map *books,
                Error *error) {
    SettingForms forms;
    setting_forms(place, &forms);
    for (const SettingForm *form = forms.items; form < forms.items + forms.count; form++) {
        const IniEntry *last = section_find(section, form->name);
        for (const IniEntry *entry = section->entries.items; last && entry <= last; entry++)
            if ((entry == last ||
                 (form->setting->repeats && str_same_name(entry->key, form->name))) &&
                !apply(form, entry->value, plan, error))
                return ini_entry_blame(ini, entry, error);
        if (last && str_equal(form->name, "openings") && !read_book(plan, books, error))
            return ini_entry_blame(ini, last, error);
    }
    const IniEntry *second = section_find(section, "sprt-points");
    if (!second || !section_find(section, "sprt"))
        return true;
    error_set(error, ERROR_INPUT, "a match has one test: sprt or sprt-points");
    return ini_entry_blame(ini, second, error);
}

bool plan_set(Plan *plan, const char *key, const char *value, Error *error) {
    SettingForms forms;
    setting_forms(IN_MATCH, &forms);
    const SettingForm *form = setting_find(&forms, key);
    return form ? apply(form, value, plan, error) : FAIL_INPUT(error, "there is no such setting");
}

static void compare(const Setting *setting, const void *have, const void *want, const char *player,
                    Text *reasons) {
    const Field *field = &setting->field;
    if (!setting->key || setting->reuse == REUSE_ANY ||
        (setting->reuse == REUSE_AT_LEAST &&
         field_integer(field, have) > field_integer(field, want)) ||
        (setting->reuse == REUSE_AT_MOST &&
         field_integer(field, have) < field_integer(field, want)))
        return;
    json_auto_t *had = field_get(field, have);
    json_auto_t *wanted = field_get(field, want);
    if (json_equal(had, wanted))
        return;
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

void settings_compare(const void *have, const void *want, const char *player, Text *reasons) {
    for (const Setting *setting = setting_table; setting->field.size; setting++)
        if (setting->by_player == (player != NULL))
            compare(setting, have, want, player, reasons);
}
