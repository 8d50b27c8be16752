/* Targets for whole files, and for what comes back from a database. */
#include "backgammon/td/lookahead.h"
#include "base/file.h"
#include "base/str.h"
#include "bench/store/run_row.h"
#include "bench/suite/baseline.h"
#include "bench/suite/gate.h"
#include "fuzz/fuzz.h"
#include "fuzz/sandbox.h"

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
    Suite *(*const planners[])(const SuiteFile *, Overrides, Error *) = {plan_suite, gate_plan,
                                                                         gate_plan_recording};
    SuiteFile file;
    const bool ok = read_source(input, size, &file);
    for (size_t i = 0; ok && i < COUNT_OF(planners); i++) {
        Error error = {0};
        Suite *suite = planners[i](&file, (Overrides){0}, &error);
        REQUIRE(suite ? suite->count > 0 : error.kind == ERROR_INPUT && *error.message);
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
    Suite *suite = gate_plan(&file, (Overrides){0}, &error);
    REQUIRE(suite || error.kind == ERROR_INPUT);
    if (suite) {
        const MatchSpec *spec = &suite->entries[0].run->spec;
        REQUIRE(spec->test.mean0 < spec->test.mean1 && spec->test.reference.games <= spec->games);
    }
    remove(path);
    free(path);
    suite_free(suite);
    suite_file_free(&file);
}

/* Each six bytes of input say where in the weights a run starts, how long it is, and its value. */
static void overwrite(Weights *weights, const unsigned char *input, size_t size) {
    enum { COUNT = sizeof(Weights) / sizeof(int16_t) };
    for (; size >= 6; input += 6, size -= 6) {
        const size_t first = (size_t)(input[0] << 8 | input[1]) * COUNT >> 16;
        const size_t length = (size_t)(input[2] << 8 | input[3]);
        for (size_t i = first; i < first + length && i < COUNT; i++)
            memcpy((int16_t *)weights + i, input + 4, sizeof(int16_t));
    }
}

static void play_with(const Evaluator *evaluator, uint64_t seed) {
    Rules rules;
    REQUIRE(rules_parse("backgammon", &rules, &(Error){0}));
    Lookahead lookahead = lookahead_new(evaluator);
    Rng rng = rng_seeded(seed);
    State state = rules.initial;
    for (int turn = 0; turn < 100 && state.turn.phase != PHASE_OVER; turn++) {
        game_roll_if_due(rules.game, &state, &rng);
        const Move move = lookahead_choose(&lookahead, &state, turn == 0);
        REQUIRE(!game_check(rules.game, &state, move));
        game_apply(rules.game, &state, move);
    }
    lookahead_free(&lookahead);
}

/* The input as a file, and then as changes to the built-in weights, under a true checksum. */
void fuzz_weights(char *input, size_t size) {
    Error error;
    char *path = sandbox_write("fuzz.weights", input, size);
    free(evaluator_load(path, &error));
    Evaluator *changed = evaluator_load(NULL, &error);
    REQUIRE(changed);
    overwrite(&changed->weights, (const unsigned char *)input, size);
    REQUIRE(weights_save(path, &changed->weights, &error));
    Evaluator *loaded = evaluator_load(path, &error);
    if (loaded)
        play_with(loaded, size);
    free(loaded);
    free(changed);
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
        json_decref(run_row_export(run));
        if (!run_is_complete(run)) /* as after a resume */
            run_add_game(run, &(GameResult){.points = 1, .forfeiter = ROLE_NONE}, 0);
        json_decref(run_row_progress(run));
    }
    run_free(run);
    json_decref(row);
}
