#include "cli/command.h"
#include "process/cores.h"

#include <getopt.h>

/* getopt's code for flag i is FIRST_CODE + i, and for the no- form of a switch FLAGS_MAX more. */
enum { FIRST_CODE = 256 };

const Flag runner_flags[] = {
    {"threads", "N", "game workers (default: one for each available core)"},
    FLAG_DB,
    FLAG_LOG,
    FLAG_JSON,
    {"summary", NULL, "print a match's, suite's or gate's summary too, before its JSON"},
    FLAG_QUIET,
    {0},
};

static void add_flags(const Flag *flags, Args *args) {
    for (const Flag *flag = flags; flag && flag->name; flag++)
        args->flags[args->flag_count++] = *flag;
}

static void add_settings(SettingGroup group, Args *args) {
    static const char *const headings[] = {NULL,      "Games",   "Openings",      "Test",
                                           "Players", "Storage", "For one player"};
    args->headings[args->flag_count] = headings[group];
    for (size_t i = 0; i < args->settings.count; i++) {
        const SettingForm *form = &args->settings.items[i];
        if (form->setting->group == group)
            args->flags[args->flag_count++] = (Flag){form->name, form->setting->value, form->help};
    }
}

void args_start(const Command *command, Args *args) {
    *args = (Args){.command = command, .line.place = command->settings};
    if (command->settings)
        setting_forms(command->settings, &args->settings);
    add_flags(command->flags[0], args);
    add_settings(GROUP_COMMON, args);
    for (size_t group = 1; group < FLAG_GROUPS_MAX; group++)
        add_flags(command->flags[group], args);
    args->flags[args->flag_count++] = (Flag){"help", NULL, "show this help"};
    for (SettingGroup group = GROUP_GAMES; group <= GROUP_ONE_PLAYER; group++)
        add_settings(group, args);
}

static bool give(Args *args, const char *flag, const char *value) {
    if (str_equal(flag, "option"))
        text_format(&args->options, "%s%s", args->options.bytes ? "\n" : "", value);
    section_add(&args->line.given, flag, value, 0);
    return true;
}

static const Flag *find_flag(const Args *args, const char *name) {
    for (size_t i = 0; i < args->flag_count; i++)
        if (str_equal(args->flags[i].name, name))
            return &args->flags[i];
    return NULL;
}

static bool refuse_flag(const Args *args, const char *word, Error *error) {
    static const char *const slips[][2] = {{"--games", "--n"}, {"--a", "--new"}, {"--b", "--old"}};
    const char *name = word + strspn(word, "-");
    const Phrase typed = phrase_format("--%.*s", (int)strcspn(name, "="), name);
    Suggestion suggestion = {.typed = typed.text};
    for (size_t i = 0; i < COUNT_OF(slips); i++) /* which are no misspellings */
        if (str_equal(typed.text, slips[i][0]) && find_flag(args, slips[i][1] + strlen("--")))
            suggestion.typed = slips[i][1];
    for (size_t i = 0; i < args->flag_count; i++)
        suggest_offer(&suggestion, phrase_format("--%s", args->flags[i].name).text);
    return FAIL_SUGGESTING(&suggestion, error, "%s has no flag \"%.60s\"", args->command->name,
                           word);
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
    return give(args, flag->name, optarg ? optarg : off ? "off" : "");
}

static bool check_operands(const Args *args, Error *error) {
    const Command *command = args->command;
    const char *usage = command->operands ? command->operands : "";
    const size_t named = *usage ? 1 + str_count(usage, strlen(usage), ' ') : 0;
    if (args->operand_count > named && !strstr(usage, "..."))
        return FAIL_INPUT(error,
                          "%s does not expect \"%.60s\"; put a value with spaces in quotes, or see "
                          "arena %s --help",
                          command->name, args->operands[named], command->name);
    return args->operand_count >= named || *usage == '[' ||
           FAIL_INPUT(error, "%s needs %s, as in: %s", command->name, usage, command->example);
}

bool args_parse(const Command *command, int argc, char **argv, Args *args, Error *error) {
    args_start(command, args);
    if (command->foreign_flag_at) {
        args->operands = argv + 1;
        args->operand_count = (size_t)argc - 1;
        return true;
    }
    struct option options[2 * FLAGS_MAX + 1] = {{0}};
    Phrase negations[FLAGS_MAX];
    for (int i = 0, count = 0; i < (int)args->flag_count; i++) {
        const Flag *flag = &args->flags[i];
        options[count++] = (struct option){
            flag->name, flag->value ? required_argument : no_argument, NULL, FIRST_CODE + i};
        negations[i] = phrase_format("no-%s", flag->name);
        if (!flag->value)
            options[count++] =
                (struct option){negations[i].text, no_argument, NULL, FIRST_CODE + FLAGS_MAX + i};
    }
    optind = 0;
    for (int code = 0; (code = getopt_long(argc, argv, ":h", options, NULL)) != -1;)
        if (!(code == 'h' ? give(args, "help", "") : take_flag(args, code, argv, error)))
            return false;
    args->operands = argv + optind;
    args->operand_count = (size_t)(argc - optind);
    return args_has(args, "help") || check_operands(args, error);
}

void args_free(Args *args) {
    text_free(&args->options);
    section_free(&args->line.given);
}

const char *args_text(const Args *args, const char *flag) {
    return section_value(&args->line.given, flag);
}

bool args_switch(const Args *args, const char *flag, bool fallback) {
    const char *value = args_text(args, flag);
    return value ? find_flag(args, flag)->value || !*value : fallback;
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
    return args_integer(args, flag, low, high, (int64_t *)value, error);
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

/* A player that passes its $ARENA_GAME on may be in another folder than that game. */
bool args_rules(const Args *args, const char *spec, Rules *rules, Error *error) {
    const char *directory = str_equal(spec, getenv("ARENA_GAME")) ? getenv("ARENA_GAME_DIR") : NULL;
    return game_loader_rules(args->runner->loader, spec, directory, rules, error);
}

bool args_seed(const Args *args, uint64_t *seed, Error *error) {
    *seed = rng_fresh_seed() % SEED_SHORT;
    return args_count(args, "seed", 0, SEED_MAX, seed, error);
}

const char *args_database(const Args *args) {
    const char *usual = getenv("ARENA_DB");
    return args_text_or(args, "db", usual && *usual ? usual : "results/arena.db");
}

bool args_threads(const Args *args, int *threads, Error *error) {
    int64_t wanted = cores_available();
    if (!args_integer(args, "threads", 1, THREADS_MAX, &wanted, error))
        return false;
    *threads = runner_secure_threads(args->runner, (int)wanted);
    return true;
}

bool args_begin(const Args *args, StoreMode mode, Error *error) {
    int64_t wanted = cores_available();
    return args_integer(args, "threads", 1, THREADS_MAX, &wanted, error) &&
           runner_begin(args->runner, (int)wanted, mode, error);
}

Store *args_open_store(const Args *args, StoreMode mode, Error *error) {
    return store_open(args_database(args), mode, &args->runner->sink, error);
}
