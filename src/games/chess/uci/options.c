#include "games/chess/uci/options.h"

#include "base/number.h"
#include "base/str.h"
#include "base/suggest.h"
#include "games/chess/uci/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const char variant_option[] = "UCI_Chess960";

void uci_options_declare(UciOptions *options, const char *rest) {
    static const char *const types[] = {"string", "check", "spin", "combo", "button"};
    if (!uci_word_is(uci_next_word(&rest), "name") || options->count == UCI_OPTIONS_MAX)
        return;
    UciOption option = {
        .name = uci_next_phrase(&rest, "type"), .low = -INT64_MAX, .high = INT64_MAX};
    const UciWord type = uci_next_word(&rest);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (uci_word_is(type, types[i]))
            option.type = (UciOptionType)i;
    for (UciWord word; (word = uci_next_word(&rest)).length && !uci_word_is(word, "var");) {
        if (uci_word_is(word, "default"))
            uci_next_number(&rest, &option.usual);
        else if (uci_word_is(word, "min"))
            uci_next_number(&rest, &option.low);
        else if (uci_word_is(word, "max"))
            uci_next_number(&rest, &option.high);
    }
    option.choices = uci_next_phrase(&rest, NULL);
    options->items =
        memory_reserve(options->items, &options->capacity, options->count + 1, sizeof option);
    options->items[options->count++] = option;
}

void uci_options_free(UciOptions *options) {
    for (size_t i = 0; i < options->count; i++) {
        free(options->items[i].name);
        free(options->items[i].choices);
    }
    free(options->items);
    *options = (UciOptions){0};
}

static const UciOption *find_option(const UciOptions *options, const char *name) {
    for (size_t i = 0; i < options->count; i++)
        if (strcasecmp(options->items[i].name, name) == 0)
            return &options->items[i];
    return NULL;
}

static bool refuse_name(const UciOptions *options, const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < options->count; i++)
        suggest_offer(&suggestion, options->items[i].name);
    return FAIL_SUGGESTING(&suggestion, error, "it has no option \"%.100s\"%s", name,
                           options->count ? "" : ", nor any other");
}

static bool add_choice(const UciOption *option, const char *value, Text *text, Error *error) {
    char **choices = memory_new(strlen(option->choices) + 1, sizeof *choices);
    Suggestion suggestion = {.typed = value};
    size_t count = 0;
    bool found = false;
    for (const char *rest = option->choices; *rest && !found; count++) {
        choices[count] = uci_next_phrase(&rest, "var");
        suggest_offer(&suggestion, choices[count]);
        found = strcasecmp(choices[count], value) == 0;
    }
    if (found) {
        text_add(text, choices[count - 1]);
    } else {
        error_set(error, ERROR_INPUT, "\"%.100s\" is not one of its choices", value);
        suggest_hint(&suggestion, error);
    }
    while (count > 0)
        free(choices[--count]);
    free(choices);
    return found;
}

/* Each value is sent as the engine spells it: "true" for "on", and 2000 for "2k". */
static bool add_setting(const UciOption *option, const char *value, Text *text, Error *error) {
    bool on = true;
    int64_t number = 0;
    if (((option->type == UCI_CHECK || (option->type == UCI_BUTTON && *value)) &&
         !number_parse_switch(value, &on, error)) ||
        (option->type == UCI_SPIN &&
         !number_parse_integer(value, option->low, option->high, &number, error)))
        return false;
    if (option->type == UCI_BUTTON && !on)
        return true;
    text_format(text, "setoption name %s%s", option->name,
                option->type == UCI_BUTTON ? "" : " value ");
    if (option->type == UCI_CHECK)
        text_add(text, on ? "true" : "false");
    else if (option->type == UCI_SPIN)
        text_format(text, "%" PRId64, number);
    else if (option->type == UCI_STRING)
        text_add(text, *value ? value : "<empty>");
    else if (option->type == UCI_COMBO && !add_choice(option, value, text, error))
        return false;
    text_add_char(text, '\n');
    return true;
}

static bool is_threads(const char *name) {
    return strcasecmp(name, "Threads") == 0 || strcasecmp(name, "Number of Threads") == 0;
}

static bool add_wanted(const UciOptions *options, const PlayerOption *wanted, bool is_960,
                       Text *text, Error *error) {
    const UciOption *option = find_option(options, wanted->name);
    if (!option)
        return refuse_name(options, wanted->name, error);
    bool on = false;
    if (option == find_option(options, variant_option))
        return (number_parse_switch(wanted->value, &on, error) && on == is_960) ||
               FAIL_INPUT(error,
                          "%s follows from the game, chess or chess:variant=960; leave it out",
                          variant_option);
    return add_setting(option, wanted->value, text, error) ||
           FAIL_WITHIN(error, "option \"%.100s\": ", option->name);
}

bool uci_options_write(const UciOptions *options, const PlayerOptions *wanted, bool is_960,
                       Text *text, Error *error) {
    /* Threads come first, since an engine may share out its hash table among them. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < wanted->count; i++)
            if (is_threads(wanted->items[i].name) == (pass == 0) &&
                !add_wanted(options, &wanted->items[i], is_960, text, error))
                return false;
    const UciOption *variant = find_option(options, variant_option);
    if (is_960 && !variant)
        return FAIL_INPUT(error, "it cannot play Chess960, as it has no option %s", variant_option);
    return !is_960 || add_setting(variant, "true", text, error);
}

int uci_options_threads(const UciOptions *options, const PlayerOptions *wanted) {
    int64_t threads = 0;
    for (size_t i = 0; i < options->count; i++)
        if (is_threads(options->items[i].name))
            threads = options->items[i].usual;
    for (size_t i = 0; i < wanted->count; i++)
        if (is_threads(wanted->items[i].name))
            number_parse_integer(wanted->items[i].value, 0, INT32_MAX, &threads, &(Error){0});
    return threads > 0 && threads <= INT32_MAX ? (int)threads : 0;
}
