#include "bench/tune/tuning.h"

#include <ctype.h>
#include <libgen.h>

#define VALUE_MOST 1e12
#define SIZE_LEAST 1e-9

/* Where spaces part the numbers and none has a point, a comma between digits may be decimal. */
static bool is_ambiguous(const char *numbers) {
    if (!strstr(numbers, ", ") || strchr(numbers, '.'))
        return false;
    for (const char *at = numbers; (at = strchr(at + 1, ','));)
        if (isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]))
            return true;
    return false;
}

static bool read_numbers(char *rest, Parameter *parameter, Error *error) {
    if (rest && *rest && is_ambiguous(rest))
        return FAIL_INPUT(error,
                          "\"%.60s\" is ambiguous; write 1.5 or 1500, and a space after each comma",
                          str_trim(rest));
    const struct {
        const char *name;
        double *value;
        double least;
    } fields[] = {{"start", &parameter->start, -VALUE_MOST},
                  {"min", &parameter->low, -VALUE_MOST},
                  {"max", &parameter->high, -VALUE_MOST},
                  {"c_end", &parameter->c_end, SIZE_LEAST},
                  {"r_end", &parameter->r_end, SIZE_LEAST}};
    size_t count = 0;
    for (; rest && *rest && count < COUNT_OF(fields); count++)
        if (!number_parse_real(str_trim(strsep(&rest, ",")), fields[count].least, VALUE_MOST,
                               fields[count].value, error))
            return FAIL_WITHIN(error, "%s: ", fields[count].name);
    return (!(rest && *rest) && count >= 3) ||
           FAIL_INPUT(error, "expected [int or float,] start, min, max [, c_end [, r_end]]");
}

static bool check_range(const Parameter *parameter, Error *error) {
    if (parameter->high - parameter->low < SIZE_LEAST)
        return FAIL_INPUT(error, "its max must be above its min; the order is start, min, max");
    if (parameter_clip(parameter, parameter->start) != parameter->start)
        return FAIL_INPUT(error, "its start is outside its range; the order is start, min, max");
    if (parameter->c_end > parameter->high - parameter->low)
        return FAIL_INPUT(error, "its fourth number, c_end, is larger than its whole range");
    return !parameter->whole ||
           (floor(parameter->start) == parameter->start &&
            floor(parameter->low) == parameter->low && floor(parameter->high) == parameter->high) ||
           FAIL_INPUT(error, "it is an int, so its start, min and max must be whole numbers");
}

static bool add_parameter(Tuning *tuning, const IniEntry *entry, Error *error) {
    if (tuning->count == TUNING_PARAMETERS_MAX)
        return FAIL_INPUT(error, "there are more parameters than the limit of %d",
                          TUNING_PARAMETERS_MAX);
    if (!*entry->key || strchr(entry->value, ':') || !strchr(entry->value, ','))
        return FAIL_INPUT(error, "a parameter is name = start, min, max; settings go under [tune]");
    for (size_t i = 0; i < tuning->count; i++)
        if (strcasecmp(tuning->parameters[i].name, entry->key) == 0)
            return FAIL_INPUT(error, "it is listed twice");
    const Strategy *strategy = tuning->player ? strategy_of_spec(tuning->player) : NULL;
    AUTO_FREE char *copy = str_copy(entry->value);
    char *rest = copy;
    const char *first = str_trim(strsep(&rest, ","));
    const bool typed = str_same_name(first, "int") || str_same_name(first, "float");
    Parameter parameter = {.whole = typed ? str_same_name(first, "int")
                                          : strategy && strategy->whole_options};
    AUTO_FREE char *numbers = str_copy(typed ? rest : entry->value);
    const bool ok = read_numbers(numbers, &parameter, error) && check_range(&parameter, error);
    parameter.name = str_copy(entry->key);
    tuning->parameters =
        memory_reserve(tuning->parameters, &tuning->capacity, tuning->count + 1, sizeof parameter);
    tuning->parameters[tuning->count++] = parameter;
    return ok;
}

/* The settings that a match has not. */
static const JsonField own_keys[] = {
    {"game", FIELD(Tuning, STRING, plan.game)},
    {"player", FIELD(Tuning, STRING, player)},
    {"n", FIELD(Tuning, INTEGER, plan.games), FIELD_FROM(1, GAMES_MAX)},
    {"round", FIELD(Tuning, INTEGER, round_games), FIELD_FROM(1, ROUND_GAMES_MOST)},
    {"test-games", FIELD(Tuning, INTEGER, test_games), FIELD_FROM(1, GAMES_MAX)},
    {0},
};

static bool check_setting(const IniEntry *entry, Error *error) {
    SettingForms forms;
    setting_forms(IN_TUNE, &forms);
    if (!*entry->value)
        return FAIL_INPUT(error, "it has no value");
    Suggestion suggestion = {.typed = entry->key};
    bool known = false;
    for (const JsonField *own = own_keys; own->key; own++)
        known |= suggest_offer(&suggestion, own->key);
    for (size_t i = 0; i < forms.count; i++)
        known |= suggest_offer(&suggestion, forms.items[i].name);
    return known || FAIL_SUGGESTING(&suggestion, error, "[tune] has no such key");
}

/* `ini` is NULL for flags. */
static bool apply_settings(const Ini *ini, const Section *section, Tuning *tuning, Error *error) {
    vector_for (entry, &section->entries)
        for (const JsonField *own = own_keys; own->key; own++)
            if (str_same_name(entry->key, own->key) &&
                !field_parse(&own->field, tuning, entry->value, error))
                return ini_entry_blame(ini, entry, error);
    return plan_apply(&tuning->plan, IN_TUNE, section, ini, NULL, error);
}

/* Paths in flags start from the current folder, and so does a player that is given there. */
static bool apply_flags(const Section *flags, Tuning *tuning, Error *error) {
    AUTO_FREE char *folder = TAKE(tuning->plan.directory);
    const bool ok = apply_settings(NULL, flags, tuning, error);
    if (!section_find(flags, "player"))
        tuning->plan.directory = TAKE(folder);
    return ok;
}

/* What stands before the first heading is parameters only if there is no heading. */
static bool holds_parameters(const Ini *ini, const Section *section) {
    return str_same_name(section->kind, "parameters") ||
           (ini->sections.count == 1 && str_same_name(section->kind, "defaults"));
}

static bool read_sections(const Ini *ini, bool parameters, Tuning *tuning, Error *error) {
    vector_for (section, &ini->sections) {
        if (holds_parameters(ini, section) != parameters)
            continue;
        if (!parameters && !str_same_name(section->kind, "tune") &&
            !str_same_name(section->kind, "defaults"))
            return FAIL_AT(ini, section->line, error,
                           "the sections of a tuning are [tune] and [parameters], not [%.60s]",
                           section->kind);
        vector_for (entry, &section->entries) {
            if (parameters ? add_parameter(tuning, entry, error) : check_setting(entry, error))
                continue;
            error_prefix(error, "\"%.60s\": ", entry->key);
            return ini_file_blame(ini, entry->line, error);
        }
        if (!parameters && !apply_settings(ini, section, tuning, error))
            return false;
    }
    return true;
}

/* OpenBench and fishtest put a comma after the name. */
static char *with_equals_signs(const char *text) {
    char *copy = str_copy(text);
    for (char *at = copy; *(at += strcspn(at, ",=:[")); at += strcspn(at, "\n"))
        if (*at == ',')
            *at = '=';
    return copy;
}

bool tune_file_parse(const char *text, const char *path, const Flags *flags, Tuning *tuning,
                     Error *error) {
    AUTO(Ini) ini = {0};
    AUTO_FREE char *entries = with_equals_signs(text);
    AUTO_FREE char *folder = str_copy(path);
    tuning->plan.directory = realpath(dirname(folder), NULL);
    return ini_file_parse(entries, path, &ini, error) &&
           read_sections(&ini, false, tuning, error) &&
           (!flags || apply_flags(&flags->given, tuning, error)) &&
           read_sections(&ini, true, tuning, error) &&
           (tuning->count > 0 ||
            FAIL_INPUT(error, "%s has no [parameters], each as name = start, min, max", path));
}
