/* Targets for whole files, and for what comes back from a database. */
#include "base/file.h"
#include "base/str.h"
#include "bench/gate/gate.h"
#include "bench/store/rows.h"
#include "bench/suite/planner.h"
#include "bench/tune/tuning.h"
#include "fuzz/fuzz.h"
#include "fuzz/sandbox.h"
#include "games/backgammon/parts.h"

/* Succeed or not, `source` is to be freed. */
static bool read_source(const char *bytes, size_t size, SuiteFile *file) {
    Error error;
    *file = (SuiteFile){.folder = str_copy(sandbox_folder())};
    char *path = file_path_in(file->folder, "suite.ini");
    char *text = file_decode_text(bytes, size, &error);
    const bool ok =
        text && ini_file_parse(text, path, &file->ini, &error) && suite_file_check(file, &error);
    free(text);
    free(path);
    return ok;
}

void fuzz_suites(char *input, size_t size) {
    Suite *(*const planners[])(const Runner *, const SuiteFile *, const Flags *,
                               Error *) = {suite_plan, gate_plan, gate_plan_recording};
    SuiteFile file;
    const bool ok = read_source(input, size, &file);
    for (size_t i = 0; ok && i < COUNT_OF(planners); i++) {
        Error error = {0};
        Suite *suite = planners[i](&(Runner){0}, &file, NULL, &error);
        REQUIRE(suite ? suite->entries.count > 0 : error.kind == ERROR_INPUT && *error.message);
        suite_free(suite);
    }
    suite_file_free(&file);
}

void fuzz_baselines(char *input, size_t size) {
    static const char gate[] = "[baseline one]\ngame = nim\na = greedy\nb = random\nmargin = 5%\n";
    SuiteFile file;
    REQUIRE(read_source(gate, strlen(gate), &file));
    char *path = sandbox_write("suite.baseline", input, size);
    Error error = {0};
    Suite *suite = gate_plan(&(Runner){0}, &file, NULL, &error);
    REQUIRE(suite || error.kind == ERROR_INPUT);
    if (suite) {
        const Plan *plan = &suite->entries.items[0].plan;
        REQUIRE(plan->test.mean0 < plan->test.mean1 && plan->test.reference.games <= plan->games);
    }
    remove(path);
    free(path);
    suite_free(suite);
    suite_file_free(&file);
}

/* Whatever is read from a .mat file is legal, and can be shown. */
void fuzz_matches(char *input, size_t size) {
    RecordedGames games = {0};
    Error error = {0};
    const bool ok = mat_read(input, NULL, &games, &error);
    REQUIRE(ok ? games.games.count > 0 && games.names[ROLE_B] : error.kind == ERROR_INPUT);
    for (size_t i = 0; ok && i < games.games.count; i++)
        for (size_t k = 0; k < games.games.items[i].count; k++) {
            const Ply *ply = &games.games.items[i].plies[k];
            char position[STATE_TEXT_SIZE];
            REQUIRE(ply->before.turn.phase == PHASE_MOVE);
            REQUIRE(!game_check(games.rules.game, &ply->before, ply->move));
            game_format_state(games.rules.game, &ply->before, position);
        }
    recorded_games_free(&games);
}

void fuzz_tunings(char *input, size_t size) {
    Error error = {0};
    Tuning tuning = tuning_new();
    char *path = file_path_in(sandbox_folder(), "tune.ini");
    char *text = file_decode_text(input, size, &error);
    const bool ok = text && tune_file_parse(text, path, NULL, &tuning, &error) &&
                    tuning_plan(&(Runner){0}, &tuning, &error);
    REQUIRE(ok ? tuning.count > 0 : error.kind == ERROR_INPUT && *error.message);
    for (size_t i = 0; ok && i < tuning.count; i++) {
        const Parameter *parameter = &tuning.parameters[i];
        const Trial trial = spsa_trial(parameter, parameter->start,
                                       spsa_gains(0, tuning.plan.games / 2), &(Rng){size});
        REQUIRE(isfinite(trial.step) && trial.tried[0] >= parameter->low &&
                trial.tried[0] <= parameter->high);
    }
    tuning_free(&tuning);
    free(text);
    free(path);
}

/* A row of `runs` as a JSON object. A column that holds JSON may be given unquoted. */
void fuzz_rows(char *input, size_t size) {
    json_t *row = json_loadb(input, size, 0, NULL);
    const char *column = NULL;
    json_t *value = NULL;
    json_object_foreach (row, column, value) {
        char *text = json_dumps(value, JSON_COMPACT);
        if (text)
            json_put(row, column, json_string(text));
        free(text);
    }
    Run *run = run_row_read(row);
    if (run) {
        json_decref(run_summary_json(run));
        if (!run_is_complete(run)) /* as after a resume */
            run_add_game(run, &(GameResult){.points = 1, .forfeiter = ROLE_NONE}, 0);
        json_decref(run_row_write(run));
    }
    run_free(run);
    json_decref(row);
}
