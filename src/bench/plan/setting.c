#include "bench/plan/plan.h"

#include <assert.h>

uint64_t setting_bit(bool by_player, size_t offset) {
    const Setting *setting = setting_table;
    while (setting->by_player != by_player || setting->field.offset != offset)
        setting++;
    return UINT64_C(1) << (setting - setting_table);
}

static void add_form(SettingForms *forms, const char *prefix, const Setting *setting,
                     const char *help, Role role) {
    assert(forms->count < SETTING_FORMS_MAX);
    SettingForm *form = &forms->items[forms->count++];
    *form = (SettingForm){"", help, setting, role};
    snprintf(form->name, sizeof form->name, "%s%s", prefix, setting->name);
}

void setting_forms(SettingPlace place, SettingForms *forms) {
    const bool gate = place == IN_GATE;
    forms->count = 0;
    for (const Setting *setting = setting_table; setting->field.size; setting++) {
        if (!setting->name || setting->not_in & place)
            continue;
        const char *help =
            (gate || place == IN_TUNE) && setting->gate_help ? setting->gate_help : setting->help;
        if (place == IN_PLAYER ? setting->by_player : !setting->personal)
            add_form(forms, "", setting, help, ROLE_NONE);
        if (setting->by_player && (gate || place == IN_MATCH)) {
            add_form(forms, gate ? "new-" : "a-", setting, setting->personal ? help : NULL, ROLE_A);
            add_form(forms, gate ? "old-" : "b-", setting, NULL, ROLE_B);
        }
    }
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
