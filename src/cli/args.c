#include "base/error.h"
#include "base/file.h"
#include "base/number.h"
#include "base/rng.h"
#include "base/str.h"
#include "bench/gate/gate.h"
#include "cli/command.h"
#include "cli/print.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* getopt's code for flag i is FIRST_CODE + i, and for the no- form of a switch FLAGS_MAX more. */
enum { FIRST_CODE = 256, FLAG_NAME_SIZE = 40 };

static const char switched_off[] = "off";

static void add_flags(const Flag *flags, Args *args) {
    for (const Flag *flag = flags; flag && flag->name; flag++)
        args->flags[args->flag_count++] = *flag;
}

void args_start(const Command *command, Args *args) {
    *args = (Args){.command = command};
    add_flags(command->flags[0], args);
    if (command->settings)
        setting_forms(command->settings, &args->settings);
    for (size_t i = 0; i < args->settings.count; i++) {
        const SettingForm *form = &args->settings.items[i];
        if (i == 0 || form->setting->group != form[-1].setting->group)
            args->headings[args->flag_count] = setting_groups[form->setting->group];
        args->flags[args->flag_count++] = (Flag){form->name, form->setting->value, form->help};
    }
    args->headings[args->flag_count] = command->settings ? "Running and output" : NULL;
    for (size_t group = 1; group < FLAG_GROUPS_MAX; group++)
        add_flags(command->flags[group], args);
    args->flags[args->flag_count++] = (Flag){"help", NULL, "show this help"};
}

static bool give(Args *args, const char *flag, const char *value, Error *error) {
    if (args->given_count == FLAGS_GIVEN_MAX)
        return FAIL_INPUT(error, "there are more flags than the limit of %d", FLAGS_GIVEN_MAX);
    if (str_equal(flag, "option"))
        text_format(&args->options, "%s%s", args->options.bytes ? "\n" : "", value);
    args->given[args->given_count].flag = flag;
    args->given[args->given_count++].value = value;
    return true;
}

/* Its index, or flag_count if the command has no such flag. */
static size_t find_flag(const Args *args, const char *name) {
    size_t index = 0;
    while (index < args->flag_count && !str_equal(args->flags[index].name, name))
        index++;
    return index;
}

/* Slips that are no misspelling. */
static const char *likely_meant(const Args *args, const char *typed) {
    static const char *const slips[][2] = {{"--games", "--n"}, {"--a", "--new"}, {"--b", "--old"}};
    for (size_t slip = 0; slip < COUNT_OF(slips); slip++)
        if (str_equal(typed, slips[slip][0]) &&
            find_flag(args, slips[slip][1] + strlen("--")) < args->flag_count)
            return slips[slip][1];
    return typed;
}

static bool refuse_flag(const Args *args, const char *word, Error *error) {
    char typed[64];
    snprintf(typed, sizeof typed, "--%.*s", (int)strcspn(word + strspn(word, "-"), "="),
             word + strspn(word, "-"));
    char names[FLAGS_MAX][FLAG_NAME_SIZE];
    Suggestion suggestion = {.typed = likely_meant(args, typed)};
    for (size_t i = 0; i < args->flag_count; i++) {
        snprintf(names[i], sizeof names[i], "--%s", args->flags[i].name);
        suggest_offer(&suggestion, names[i]);
    }
    error_set(error, ERROR_INPUT, "%s has no flag \"%.60s\"", args->command->name, word);
    suggest_hint(&suggestion, error);
    return false;
}

/* getopt takes any unique prefix. That is refused here, or a new flag could break old scripts. */
static bool take_flag(Args *args, int code, char *const *argv, Error *error) {
    const char *word = argv[optind - (optarg && optarg == argv[optind - 1] ? 2 : 1)];
    if (code < FIRST_CODE && optopt < FIRST_CODE)
        return refuse_flag(args, optopt ? (char[]){'-', (char)optopt, '\0'} : word, error);
    const size_t index = (size_t)(code < FIRST_CODE ? optopt : code) - FIRST_CODE;
    const Flag *flag = &args->flags[index % FLAGS_MAX];
    const bool off = index >= FLAGS_MAX;
    if (strcspn(word, "=") != strlen(flag->name) + strlen(off ? "--no-" : "--"))
        return refuse_flag(args, word, error);
    const bool took_a_flag = optarg && optarg == argv[optind - 1] && strncmp(optarg, "--", 2) == 0;
    if (code < FIRST_CODE || took_a_flag)
        return flag->value ? FAIL_INPUT(error, "--%s needs a value: --%s %s", flag->name,
                                        flag->name, flag->value)
                           : FAIL_INPUT(error, "--%s takes no value", flag->name);
    return give(args, flag->name, optarg ? optarg : off ? switched_off : "", error);
}

static bool check_operands(const Args *args, Error *error) {
    const Command *command = args->command;
    if (args->operand_count > command->most_operands)
        return FAIL_INPUT(error,
                          "%s does not expect \"%.60s\"; put a value with spaces in quotes, or see "
                          "arena %s --help",
                          command->name, args->operands[command->most_operands], command->name);
    if (args->operand_count < command->least_operands)
        return FAIL_INPUT(error, "%s needs %s, as in: %s", command->name, command->operands,
                          command->example);
    return true;
}

bool args_parse(const Command *command, int argc, char **argv, Args *args, Error *error) {
    args_start(command, args);
    /* A command with no flags of its own and no end to its operands reads its words itself. */
    if (!command->flags[0] && command->most_operands == SIZE_MAX) {
        args->operands = argv + 1;
        args->operand_count = (size_t)argc - 1;
        return true;
    }
    struct option options[2 * FLAGS_MAX + 1] = {{0}};
    char negations[FLAGS_MAX][FLAG_NAME_SIZE];
    for (int i = 0, count = 0; i < (int)args->flag_count; i++) {
        const Flag *flag = &args->flags[i];
        options[count++] = (struct option){
            flag->name, flag->value ? required_argument : no_argument, NULL, FIRST_CODE + i};
        snprintf(negations[i], FLAG_NAME_SIZE, "no-%s", flag->name);
        if (!flag->value)
            options[count++] =
                (struct option){negations[i], no_argument, NULL, FIRST_CODE + FLAGS_MAX + i};
    }
    optind = 0;
    for (int code = 0; (code = getopt_long(argc, argv, ":h", options, NULL)) != -1;)
        if (!(code == 'h' ? give(args, "help", "", error) : take_flag(args, code, argv, error)))
            return false;
    args->operands = argv + optind;
    args->operand_count = (size_t)(argc - optind);
    return args_has(args, "help") || check_operands(args, error);
}

void args_free(Args *args) {
    text_free(&args->options);
}

const char *args_text(const Args *args, const char *flag) {
    for (size_t i = args->given_count; i-- > 0;)
        if (str_equal(args->given[i].flag, flag))
            return args->given[i].value;
    return NULL;
}

bool args_switch(const Args *args, const char *flag, bool fallback) {
    const char *value = args_text(args, flag);
    return value ? value != switched_off : fallback;
}

const char *args_first_given(const Args *args, const char *const *flags) {
    while (*flags && !args_has(args, *flags))
        flags++;
    return *flags;
}

const char *args_required(const Args *args, const char *flag, Error *error) {
    const char *value = args_text(args, flag);
    if (!value)
        error_set(error, ERROR_INPUT, "--%s is missing, as in: %s", flag, args->command->example);
    return value;
}

bool args_integer(const Args *args, const char *flag, int64_t low, int64_t high, int64_t *value,
                  Error *error) {
    const char *text = args_text(args, flag);
    return !text || number_parse_integer(text, low, high, value, error) ||
           FAIL_WITHIN(error, "--%s: ", flag);
}

bool args_count(const Args *args, const char *flag, int64_t low, int64_t high, uint64_t *value,
                Error *error) {
    int64_t count = (int64_t)*value;
    const bool ok = args_integer(args, flag, low, high, &count, error);
    *value = (uint64_t)count;
    return ok;
}

bool args_real(const Args *args, const char *flag, double low, double high, double *value,
               Error *error) {
    const char *text = args_text(args, flag);
    return !text || number_parse_real(text, low, high, value, error) ||
           FAIL_WITHIN(error, "--%s: ", flag);
}

bool args_seconds(const Args *args, const char *flag, double low, double high, double *value,
                  Error *error) {
    const char *text = args_text(args, flag);
    return !text || number_parse_seconds(text, low, high, value, error) ||
           FAIL_WITHIN(error, "--%s: ", flag);
}

bool args_operand_integer(const Args *args, size_t index, const char *name, int64_t low,
                          int64_t *value, Error *error) {
    return number_parse_integer(args->operands[index], low, INT64_MAX, value, error) ||
           FAIL_WITHIN(error, "%s: ", name);
}

bool args_settings(const Args *args, Plan *plan, Error *error) {
    if (args_has(args, "sprt") && args_has(args, "sprt-points"))
        return FAIL_INPUT(error, "a match has one test: --sprt or --sprt-points");
    if (args_has(args, "bisect"))
        plan->test.alpha = plan->test.beta = BISECT_ERROR_RATE;
    plan->loader = args->loader;
    plan->builder = args->builder;
    const SettingForms *forms = &args->settings;
    for (const SettingForm *form = forms->items; form < forms->items + forms->count; form++) {
        for (size_t i = 0; i < args->given_count; i++) {
            const char *value = args->given[i].value;
            if (args->given[i].flag == form->name &&
                (form->setting->type == SETTING_LINES || value == args_text(args, form->name)) &&
                !setting_apply(form, value, plan, error))
                return FAIL_WITHIN(error, "--%s: ", form->name);
        }
    }
    return true;
}

/* A player that passes its $ARENA_GAME on may be in another folder than that game. */
bool args_rules(const Args *args, const char *spec, Rules *rules, Error *error) {
    const char *directory = str_equal(spec, getenv("ARENA_GAME")) ? getenv("ARENA_GAME_DIR") : NULL;
    return game_loader_rules(args->loader, spec, directory, rules, error);
}

bool args_seed(const Args *args, uint64_t *seed, Error *error) {
    *seed = rng_fresh_seed() % SEED_SHORT;
    return args_count(args, "seed", 0, SEED_MAX, seed, error);
}

const char *args_database(const Args *args) {
    const char *path = args_text(args, "db");
    if (path)
        return path;
    path = getenv("ARENA_DB");
    return path && *path ? path : "results/arena.db";
}

Store *args_open_store(const Args *args, StoreMode mode, Error *error) {
    const char *path = args_database(args);
    Store *store = store_open(path, mode, error);
    if (store)
        store_warn_with(store, print_warning);
    else if (mode != STORE_CREATE && *path && access(path, F_OK) != 0)
        error_append(error, "; play a match first, or name one with --db");
    return store;
}
