/* `arena play`, which asks for whatever the flags leave open. */
#include "base/table.h"
#include "cli/flags.h"
#include "cli/person.h"
#include "cli/print.h"
#include "engine/game/registry.h"
#include "engine/loaded/loaded.h"

#include <fnmatch.h>

/* Acts on one answer, be it from a flag or from the person. */
typedef bool Choice(PlaySetup *setup, const char *answer, Error *error);

static bool is_among(const char *answer, const char *pattern) {
    return fnmatch(pattern, answer, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool can_play(const char *spec, const Rules *rules) {
    AUTO(Entrant) *entrant = entrant_inspect(spec, rules, NULL, &(Error){0});
    return entrant != NULL;
}

/* The spec of a strong player that is quick enough to wait for. */
static const char *play_expert(const Rules *rules) {
    const char *expert = game_accessories(rules->game)->expert;
    if (expert && can_play(expert, rules))
        return expert;
    if (rules->source && loaded_of(rules->game)->slow)
        return "mcts:sims=200";
    return can_play("perfect", rules) ? "perfect" : "mcts:sims=20000";
}

static bool ask_until_chosen(PlaySetup *setup, const char *question, const char *fallback,
                             Choice *choose) {
    char answer[ANSWER_SIZE];
    while (prompt_ask(answer, "%s [%s] ", question, fallback)) {
        Error error;
        if (choose(setup, *answer ? answer : fallback, &error))
            return true;
        print_line("%s", error.message);
    }
    return false;
}

static bool choose_game(PlaySetup *setup, const char *answer, Error *error) {
    int64_t count = 0;
    while (game_registry[count])
        count++;
    int64_t number = 0;
    const bool by_number = number_parse_integer(answer, 1, count, &number, &(Error){0});
    return game_loader_rules(setup->loader, by_number ? game_registry[number - 1]->name : answer,
                             NULL, &setup->rules, error);
}

static bool ask_for_game(PlaySetup *setup) {
    AUTO(Table) table = table_new(">||");
    for (size_t i = 0; game_registry[i]; i++)
        table_cells(&table, number_count(i + 1).text, game_registry[i]->name,
                    game_registry[i]->summary);
    table_print(&table, "  ");
    return ask_until_chosen(setup, "Which game?", game_default_name(), choose_game);
}

/* The option that has no default and was not given, such as a starting number; or NULL. */
static const Option *open_option(const Rules *rules) {
    const Option *options = rules->game->options;
    char name[SPEC_NAME_SIZE];
    OptionValue values[OPTIONS_MAX];
    option_parse(options, rules->game->name, option_split_spec(rules->spec, name), values,
                 &(Error){0});
    for (size_t i = 0; options && options[i].key; i++)
        if (!values[i].present)
            return &options[i];
    return NULL;
}

static bool choose_option(PlaySetup *setup, const char *answer, Error *error) {
    if (str_same_name(answer, "random"))
        return true;
    Rules rules = setup->rules;
    AUTO_FREE char *spec = str_format("%s%c%s=%s", rules.spec, strchr(rules.spec, ':') ? ',' : ':',
                                      open_option(&rules)->key, answer);
    if (!rules_parse(spec, &rules, error))
        return false;
    setup->rules = rules;
    return true;
}

static bool ask_for_option(PlaySetup *setup) {
    const Option *option = open_option(&setup->rules);
    if (!option)
        return true;
    AUTO_FREE char *question =
        str_format("What is %.*s?", (int)strcspn(option->help, ";"), option->help);
    return ask_until_chosen(setup, question, "random", choose_option);
}

/* The players are prepared for it as they would be for the usual start. */
static bool choose_position(PlaySetup *setup, const char *text, Error *error) {
    State state;
    if (!rules_parse_state(&setup->rules, text, &state, error))
        return FAIL_WITHIN(error, "--position: ");
    setup->rules.initial = state;
    setup->has_position = true;
    return state.turn.phase != PHASE_OVER ||
           FAIL_INPUT(error, "--position: the game is already over there");
}

static bool choose_opponent(PlaySetup *setup, const char *answer, Error *error) {
    lone_player_close(&setup->opponent);
    return is_among(answer, "@(human|person)") ||
           lone_player_open(&setup->opponent, answer, &setup->rules, &setup->settings, error);
}

static bool ask_for_opponent(PlaySetup *setup) {
    AUTO(Table) table = table_new("|");
    table_cells(&table, "human", "another person at this keyboard");
    for (const Strategy *const *entry = strategy_registry; *entry; entry++)
        if (!(*entry)->argument && can_play((*entry)->name, &setup->rules))
            table_cells(&table, (*entry)->name, (*entry)->summary);
    table_print(&table, "  ");
    return ask_until_chosen(setup, "Who is your opponent?", play_expert(&setup->rules),
                            choose_opponent);
}

static bool choose_first(PlaySetup *setup, const char *answer, Error *error) {
    const bool is_player = is_among(answer, "@(opponent|computer|n|no|2)");
    if (str_same_name(answer, "random"))
        setup->person_side = rng_derive(setup->seed, UINT32_MAX) & 1;
    else if (is_player || is_among(answer, "@(me|i|human|y|yes|1)"))
        setup->person_side = is_player;
    else
        return FAIL_INPUT(error, "\"%.60s\" is not one of me, opponent and random", answer);
    return true;
}

/* Returns false, with no error, if the person leaves. */
static bool play_setup(PlaySetup *setup, const Args *args, Error *error) {
    const char *game = args_text(args, "game");
    const char *opponent = args_text(args, "opponent");
    const char *first = args_text(args, "first");
    const char *position = args_text(args, "position");
    setup->loader = args->runner->loader;
    if (!args_seed(args, &setup->seed, error) ||
        !player_flags_settings(args, &setup->settings, error) ||
        (first && !choose_first(setup, first, error)))
        return false;
    if (!(game ? args_rules(args, game, &setup->rules, error) : ask_for_game(setup)) ||
        !(position ? choose_position(setup, position, error) : ask_for_option(setup)) ||
        !(opponent ? choose_opponent(setup, opponent, error) : ask_for_opponent(setup)))
        return false;
    const bool settled =
        first || !setup->opponent.entrant ||
        ask_until_chosen(setup, "Who starts: me, opponent or random?", "me", choose_first);
    if (position)
        setup->person_side ^= setup->rules.initial.turn.side;
    setup->adviser = play_expert(&setup->rules);
    return settled;
}

static Status play_run(const Args *args, Error *error) {
    PlaySetup setup = {0};
    if (play_setup(&setup, args, error))
        person_play(&setup, error);
    lone_player_close(&setup.opponent);
    return error->kind == ERROR_NONE ? STATUS_DONE : status_of(error);
}

static const Flag play_flags[] = {
    {"game", "GAME", "the game; this and the next two are asked for if left out"},
    {"opponent", "PLAYER", "any player, or human"},
    {"first", "me|opponent|random", "who starts"},
    {"position", "TEXT", "start from this position, as arena replay prints it"},
    {"seed", "N", "the seed of the dice and of the opponent (default: a fresh one)"},
    FLAG_MOVE_TIME,
    FLAG_START_TIME,
    FLAG_OPTION,
    FLAG_LOG,
    {0},
};

const Command play_command = {
    .name = "play",
    .group = TO_TRY,
    .summary = "play a game yourself, against any player or another person",
    .example = "arena play --game connect-four --opponent mcts --first me",
    .flags = {play_flags},
    .seats_players = true,
    .run = play_run,
};
