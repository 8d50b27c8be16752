#include "games/chess/uci/messages.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

static const char variant_option[] = "UCI_Chess960";

static void read_figure(UciWord word, UciOption *option, double *figure) {
    char *end = NULL;
    const double value = strtod(word.text, &end);
    if (word.length == 0 || end != word.text + word.length || !isfinite(value))
        return;
    *figure = value;
    option->fractional |= memchr(word.text, '.', word.length) || value != floor(value);
}

void uci_options_declare(UciOptions *options, const char *rest) {
    static const char *const types[] = {"string", "check", "spin", "combo", "button"};
    if (!uci_word_is(uci_next_word(&rest), "name") || options->count == UCI_OPTIONS_MAX)
        return;
    UciOption option = {.name = uci_next_phrase(&rest, "type"), .low = -INFINITY, .high = INFINITY};
    const UciWord type = uci_next_word(&rest);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (uci_word_is(type, types[i]))
            option.type = (UciOptionType)i;
    for (UciWord word; (word = uci_next_word(&rest)).length && !uci_word_is(word, "var");) {
        const UciWord value = uci_next_word(&(const char *){rest});
        if (uci_word_is(word, "default"))
            read_figure(value, &option, &option.usual);
        else if (uci_word_is(word, "min"))
            read_figure(value, &option, &option.low);
        else if (uci_word_is(word, "max"))
            read_figure(value, &option, &option.high);
        option.names_empty |= uci_word_is(word, "<empty>");
    }
    while (*rest)
        vector_add(&option.choices, uci_next_phrase(&rest, "var"));
    vector_add(options, option);
}

void uci_options_free(UciOptions *options) {
    vector_for (option, options) {
        free(option->name);
        strings_free(&option->choices);
    }
    vector_free(options);
}

const UciOption *uci_options_find(const UciOptions *options, const char *name) {
    vector_for (option, options)
        if (strcasecmp(option->name, name) == 0)
            return option;
    return NULL;
}

static bool set_to(const UciOption *option, const char *value, Text *text) {
    text_format(text, "setoption name %s value%s%s\n", option->name, *value ? " " : "", value);
    return true;
}

static bool set_choice(const UciOption *option, const char *value, Text *text, Error *error) {
    Suggestion suggestion = {.typed = value};
    vector_for (choice, &option->choices) {
        if (strcasecmp(*choice, value) == 0)
            return set_to(option, *choice, text);
        suggest_offer(&suggestion, *choice);
    }
    return FAIL_SUGGESTING(&suggestion, error, "\"%.100s\" is not one of its choices", value);
}

static bool set_number(const UciOption *option, const char *value, Text *text, Error *error) {
    double number = 0;
    int64_t whole = 0;
    if (option->fractional ? !number_parse_real(value, -INFINITY, INFINITY, &number, error)
                           : !number_parse_integer(value, -INT64_MAX, INT64_MAX, &whole, error))
        return false;
    number += (double)whole;
    if (number < option->low || number > option->high)
        return FAIL_INPUT(error, "%s is out of range; it must be from %.15g to %.15g", value,
                          option->low, option->high);
    AUTO_FREE char *spelling =
        option->fractional ? str_copy(number_exact(number).text) : str_format("%" PRId64, whole);
    return set_to(option, spelling, text);
}

/* Each value is sent as the engine spells it: "true" for "on", and 2000 for "2k". */
static bool add_setting(const UciOption *option, const char *value, Text *text, Error *error) {
    bool on = true;
    switch (option->type) {
    case UCI_CHECK:
        return number_parse_switch(value, &on, error) &&
               set_to(option, on ? "true" : "false", text);
    case UCI_SPIN:
        return set_number(option, value, text, error);
    case UCI_COMBO:
        return set_choice(option, value, text, error);
    case UCI_BUTTON:
        if (*value && !number_parse_switch(value, &on, error))
            return false;
        if (on)
            text_format(text, "setoption name %s\n", option->name);
        return true;
    default:
        return set_to(option, !*value && option->names_empty ? "<empty>" : value, text);
    }
}

static bool is_threads(const char *name) {
    return strcasecmp(name, "Threads") == 0 || strcasecmp(name, "Number of Threads") == 0;
}

static bool add_wanted(const UciOptions *options, const PlayerOption *wanted, bool is_960,
                       Text *text, Error *error) {
    const UciOption *option = uci_options_find(options, wanted->name);
    if (!option) {
        Suggestion suggestion = {.typed = wanted->name};
        vector_for (other, options)
            suggest_offer(&suggestion, other->name);
        return FAIL_SUGGESTING(&suggestion, error, "it has no option \"%.100s\"%s", wanted->name,
                               options->count ? "" : ", nor any other");
    }
    bool on = false;
    if (option == uci_options_find(options, variant_option))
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
    const UciOption *variant = uci_options_find(options, variant_option);
    if (is_960 && !variant)
        return FAIL_INPUT(error, "it cannot play Chess960, as it has no option %s", variant_option);
    return !is_960 || add_setting(variant, "true", text, error);
}

int uci_options_threads(const UciOptions *options, const PlayerOptions *wanted) {
    int64_t threads = 0;
    vector_for (option, options)
        if (is_threads(option->name) && option->usual > 0 && option->usual <= INT32_MAX)
            threads = (int64_t)option->usual;
    for (size_t i = 0; i < wanted->count; i++)
        if (is_threads(wanted->items[i].name))
            number_parse_integer(wanted->items[i].value, 0, INT32_MAX, &threads, &(Error){0});
    return (int)threads;
}
