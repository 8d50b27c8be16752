#include "bench/tune/tuner.h"
#include "cli/print.h"
#include "cli/views/views.h"

#include <inttypes.h>

/* A value this near an end of its range, as a share of that, may want to go beyond. */
#define NEAR_THE_END 0.02

static void print_values(const Tuning *tuning, const double *values) {
    print_styled(STYLE_BOLD, "Tuning %" PRId64 ": %s, %s", tuning->id, tuning->player,
                 tuning->plan.game);
    print_line("%s in %s, %s forfeited; seed %" PRIu64, phrase_count(tuning->games, "game").text,
               number_duration(tuning->seconds).text, number_count(tuning->forfeits).text,
               tuning->plan.seed);
    AUTO(Table) table = table_new("parameter|>start|>tuned|range");
    for (size_t i = 0; i < tuning->count; i++) {
        const Parameter *parameter = &tuning->parameters[i];
        const double room = fmin(values[i] - parameter->low, parameter->high - values[i]);
        table_cells(&table, parameter->name, number_exact(parameter->start).text,
                    number_exact(values[i]).text);
        const bool is_at_end = room <= NEAR_THE_END * (parameter->high - parameter->low);
        table_cell(&table, "%s to %s%s", number_exact(parameter->low).text,
                   number_exact(parameter->high).text, is_at_end ? "; it is at one end" : "");
    }
    table_print(&table, "  ");
}

static void print_verdict(const Run *test) {
    const Verdict verdict = tuner_verdict(test);
    print_styled(style_of_verdict(verdict), "Against the start, %s", tuner_phrase(test).text);
    if (verdict != VERDICT_PASS)
        return;
    AUTO(Text) words = {0};
    text_add_shell_word(&words, test->plan.players[ROLE_A].spec);
    AUTO_FREE char *lines = str_copy(test->plan.players[ROLE_A].options);
    for (char *rest = lines; rest;) {
        text_add(&words, " --a-option ");
        text_add_shell_word(&words, strsep(&rest, "\n"));
    }
    print_line("To play with these values: --a %s", words.bytes);
}

static json_t *result_json(const Tuning *tuning, const double *values, const Run *test,
                           json_t *match) {
    json_t *parameters = tuning_parameters_json(tuning);
    for (size_t i = 0; i < tuning->count; i++)
        json_put(json_array_get(parameters, i), "value",
                 tuning->parameters[i].whole ? json_integer((json_int_t)values[i])
                                             : json_real(values[i]));
    return json_pack("{so so so so so so sf so sb so}", "tuning", json_integer(tuning->id), "game",
                     json_from_text(tuning->plan.game), "player", json_from_text(tuning->player),
                     "seed", json_from_count(tuning->plan.seed), "games",
                     json_from_count(tuning->games), "forfeits", json_from_count(tuning->forfeits),
                     "seconds", tuning->seconds, "parameters", parameters, "gain",
                     tuner_verdict(test) == VERDICT_PASS, "test", match);
}

static bool print_result(const Args *args, Store *store, const Tuning *tuning, const Run *test,
                         Error *error) {
    AUTO_FREE double *values = tuning_result(tuning);
    if (args_has(args, "json")) {
        json_t *match = store_run_json(store, test, error);
        if (match)
            print_json(result_json(tuning, values, test, match));
        return match != NULL;
    }
    if (!summary_print(store, test, args_database(args), error))
        return false;
    putchar('\n');
    print_values(tuning, values);
    print_verdict(test);
    return true;
}

static Status tune_run(const Args *args, Error *error) {
    const Runner *runner = args->runner;
    const bool resume = args_has(args, "resume");
    AUTO(Tuning) tuning = tuning_new();
    AUTO_FREE char *text = file_read_text(args->operands[0], INI_FILE_SIZE_MAX, error);
    if (!text || !tune_file_parse(text, args->operands[0], &args->line, &tuning, error) ||
        !tuning_plan(runner, &tuning, error) || !tuner_check(runner, &tuning, error) ||
        !args_begin(args, resume ? STORE_UPDATE : STORE_CREATE, error))
        return status_of(error);
    AUTO(Run) *test = tuner_run(runner, &tuning, resume, error);
    if (!test || !print_result(args, runner->store, &tuning, test, error))
        return status_of(error);
    return status_of_verdict(tuner_verdict(test));
}

static const Flag tune_flags[] = {
    {"game", "GAME", "the game, if the file does not say"},
    {"player", "PLAYER", "the player; {name} in it stands for the value of that parameter"},
    {"n", "N", "games to tune with (default: 20,000)"},
    {"round", "N", "games between changes of the values (default: n / 250, from 16 to 2,000)"},
    {"test-games", "N", "games of the result against the start (default: n / 10, at least 200)"},
    {"resume", NULL, "go on with the latest unfinished tuning of this file and these flags"},
    {0},
};

const Command tune_command = {
    .name = "tune",
    .group = TO_IMPROVE,
    .operands = "FILE",
    .summary = "find better values for a player's numeric parameters, and test them",
    .example = "arena tune examples/tune.ini",
    .flags = {tune_flags, runner_flags},
    .settings = IN_TUNE,
    .seats_players = true,
    .run = tune_run,
};
