#include "engine/game/option.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>

const char *option_split_spec(const char *spec, char name[SPEC_NAME_SIZE]) {
    spec += strspn(spec, " \t");
    const size_t length = strcspn(spec, ":");
    str_fit(name, length < SPEC_NAME_SIZE ? length + 1 : SPEC_NAME_SIZE, spec);
    str_trim(name);
    return spec[length] ? spec + length + 1 : "";
}

static bool parse_choice(const Option *option, const char *text, OptionValue *value, Error *error) {
    Suggestion suggestion = {.typed = text};
    for (value->integer = 0; option->choices[value->integer]; value->integer++) {
        const char *choice = option->choices[value->integer];
        if (str_same_name(text, choice)) {
            str_fit(value->text, sizeof value->text, choice);
            return true;
        }
        suggest_offer(&suggestion, choice);
    }
    return FAIL_SUGGESTING(&suggestion, error, "unknown value \"%.60s\"", text);
}

/* `text` is NULL for a key that stands alone. */
static bool parse_value(const Option *option, const char *text, OptionValue *value, Error *error) {
    bool on = true;
    value->present = true;
    if (option->type != OPTION_SWITCH && (!text || !*text))
        return FAIL_INPUT(error, "it needs a value, as in %s=VALUE", option->key);
    switch (option->type) {
    case OPTION_INTEGER:
        if (!number_parse_integer(text, option->low, option->high, &value->integer, error))
            return false;
        snprintf(value->text, sizeof value->text, "%" PRId64, value->integer);
        break;
    case OPTION_SWITCH:
        if (text && !number_parse_switch(text, &on, error))
            return false;
        value->integer = on;
        str_fit(value->text, sizeof value->text, on ? "on" : "off");
        break;
    case OPTION_CHOICE:
        return parse_choice(option, text, value, error);
    case OPTION_REAL:
        if (!number_parse_real(text, (double)option->low, (double)option->high, &value->real,
                               error))
            return false;
        value->real += 0.0; /* which turns -0 into 0 */
        str_fit(value->text, sizeof value->text, number_exact(value->real).text);
        break;
    case OPTION_TEXT:
        if (strlen(text) >= sizeof value->text)
            return FAIL_INPUT(error, "it is longer than %d bytes", OPTION_TEXT_SIZE - 1);
        str_fit(value->text, sizeof value->text, text);
        break;
    }
    return true;
}

static bool parse_item(const Option *options, const char *owner, char *item, OptionValue *values,
                       Error *error) {
    const char *key = str_trim(strsep(&item, "="));
    Suggestion suggestion = {.typed = key};
    for (size_t i = 0; options && options[i].key; i++) {
        suggest_offer(&suggestion, options[i].key);
        if (!str_same_name(key, options[i].key))
            continue;
        if (values[i].present)
            return FAIL_INPUT(error, "option \"%s\" of %s is given twice", key, owner);
        return parse_value(&options[i], item ? str_trim(item) : NULL, &values[i], error) ||
               FAIL_WITHIN(error, "option \"%s\" of %s: ", key, owner);
    }
    return FAIL_SUGGESTING(&suggestion, error, "%s has no option \"%.60s\"", owner, key);
}

/* Cuts the next item off `*rest`. The comma in sims=10,000 belongs to the number. */
static char *next_item(char **rest) {
    char *item = *rest;
    char *comma = strchr(item, ',');
    while (comma && comma[1] >= '0' && comma[1] <= '9')
        comma = strchr(comma + 1, ',');
    if (comma)
        *comma = '\0';
    *rest = comma ? comma + 1 : NULL;
    return str_trim(item);
}

/* The default as a user would write it, or NULL. It may lie in `room`. */
static const char *default_of(const Option *option, const OptionValue *values, Phrase *room) {
    if (!option->usual)
        return option->fallback;
    if (option->type == OPTION_SWITCH)
        return option->usual(values) != 0 ? "on" : "off";
    *room = number_exact(option->usual(values));
    return room->text;
}

bool option_parse(const Option *options, const char *owner, const char *text,
                  OptionValue values[OPTIONS_MAX], Error *error) {
    memset(values, 0, OPTIONS_MAX * sizeof *values);
    AUTO_FREE char *copy = str_copy(text);
    for (char *rest = copy; rest;) {
        char *item = next_item(&rest);
        if (*item && !parse_item(options, owner, item, values, error))
            return false;
    }
    for (size_t i = 0; options && options[i].key; i++) {
        Phrase room;
        const char *fallback = default_of(&options[i], values, &room);
        if (!values[i].present && fallback &&
            !parse_value(&options[i], fallback, &values[i], error))
            return false;
    }
    return true;
}

void option_write_spec(const Option *options, const char *name, const OptionValue *values,
                       Text *spec) {
    text_add(spec, name);
    char separator = ':';
    for (size_t i = 0; options && options[i].key; i++) {
        Phrase room;
        if (!values[i].present || str_equal(values[i].text, default_of(&options[i], values, &room)))
            continue;
        text_format(spec, "%c%s=%s", separator, options[i].key, values[i].text);
        separator = ',';
    }
}
