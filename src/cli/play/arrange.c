#include "base/number.h"
#include "base/str.h"
#include "cli/output.h"
#include "cli/play/prompt.h"
#include "cli/play/sitting.h"
#include "cli/seating.h"
#include "cli/table.h"
#include "engine/games/registry.h"
#include "engine/strategies/registry.h"

/* Acts on one answer, be it from a flag or from the person. */
typedef bool Choice(Sitting *sitting, const char *answer, Error *error);

static bool can_play(const char *spec, const Rules *rules) {
    Error error;
    Entrant *entrant = entrant_inspect(spec, rules, NULL, &error);
    const bool can = entrant != NULL;
    entrant_close(entrant);
    return can;
}

const char *sitting_expert(const Rules *rules) {
    if (can_play("td", rules))
        return "td";
    return can_play("perfect", rules) ? "perfect" : "mcts:sims=20000";
}

static bool ask_until_chosen(Sitting *sitting, const char *question, const char *fallback,
                             Choice *choose) {
    char answer[ANSWER_SIZE];
    while (prompt_ask(answer, "%s [%s] ", question, fallback)) {
        Error error;
        if (choose(sitting, *answer ? answer : fallback, &error))
            return true;
        output_line("%s", error.message);
    }
    return false;
}

static bool choose_game(Sitting *sitting, const char *answer, Error *error) {
    int64_t count = 0;
    while (game_registry[count])
        count++;
    int64_t number = 0;
    const bool by_number = number_parse_integer(answer, 1, count, &number, &(Error){0});
    return rules_parse(by_number ? game_registry[number - 1]->name : answer, &sitting->rules,
                       error);
}

static bool ask_for_game(Sitting *sitting) {
    Table table = table_new("rll", "  ");
    for (size_t i = 0; game_registry[i]; i++) {
        table_cell(&table, "%zu", i + 1);
        table_cell(&table, "%s", game_registry[i]->name);
        table_cell(&table, "%s", game_registry[i]->summary);
    }
    table_print(&table);
    return ask_until_chosen(sitting, "Which game?", game_registry[0]->name, choose_game);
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

static bool choose_option(Sitting *sitting, const char *answer, Error *error) {
    if (str_same_name(answer, "random"))
        return true;
    Rules rules = sitting->rules;
    char *spec = str_format("%s%c%s=%s", rules.spec, strchr(rules.spec, ':') ? ',' : ':',
                            open_option(&rules)->key, answer);
    const bool ok = rules_parse(spec, &rules, error);
    free(spec);
    if (ok)
        sitting->rules = rules;
    return ok;
}

static bool ask_for_option(Sitting *sitting) {
    const Option *option = open_option(&sitting->rules);
    if (!option)
        return true;
    char *question = str_format("What is %.*s?", (int)strcspn(option->help, ";"), option->help);
    const bool chosen = ask_until_chosen(sitting, question, "random", choose_option);
    free(question);
    return chosen;
}

static bool choose_opponent(Sitting *sitting, const char *answer, Error *error) {
    seat_close(&sitting->opponent);
    return str_same_name(answer, "human") || str_same_name(answer, "person") ||
           seat_open(&sitting->opponent, answer, &sitting->rules, &sitting->settings, error);
}

static bool ask_for_opponent(Sitting *sitting) {
    Table table = table_new("ll", "  ");
    table_heading(&table, "human|another person at this keyboard");
    for (const Strategy *const *entry = strategy_registry; *entry; entry++) {
        if (!(*entry)->argument && can_play((*entry)->name, &sitting->rules)) {
            table_cell(&table, "%s", (*entry)->name);
            table_cell(&table, "%s", (*entry)->summary);
        }
    }
    table_print(&table);
    return ask_until_chosen(sitting, "Who is your opponent?", sitting_expert(&sitting->rules),
                            choose_opponent);
}

static bool is_among(const char *answer, const char *const *words) {
    while (*words && !str_same_name(answer, *words))
        words++;
    return *words != NULL;
}

static bool choose_first(Sitting *sitting, const char *answer, Error *error) {
    static const char *const person[] = {"me", "i", "human", "y", "yes", "1", NULL};
    static const char *const player[] = {"opponent", "computer", "n", "no", "2", NULL};
    if (str_same_name(answer, "random"))
        sitting->person_side = rng_derive(sitting->seed, UINT32_MAX) & 1;
    else if (is_among(answer, person) || is_among(answer, player))
        sitting->person_side = is_among(answer, player);
    else
        return FAIL_INPUT(error, "\"%.60s\" is not one of me, opponent and random", answer);
    return true;
}

bool sitting_arrange(Sitting *sitting, const Args *args, Error *error) {
    const char *game = args_text(args, "game");
    const char *opponent = args_text(args, "opponent");
    const char *first = args_text(args, "first");
    if (!args_seed(args, &sitting->seed, error) ||
        !seating_settings(args, &sitting->settings, error) ||
        (first && !choose_first(sitting, first, error)))
        return false;
    if (!(game ? rules_parse(game, &sitting->rules, error) : ask_for_game(sitting)) ||
        !ask_for_option(sitting) ||
        !(opponent ? choose_opponent(sitting, opponent, error) : ask_for_opponent(sitting)))
        return false;
    return first || !sitting->opponent.entrant ||
           ask_until_chosen(sitting, "Who starts: me, opponent or random?", "me", choose_first);
}
