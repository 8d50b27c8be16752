#include "bench/gate/gate.h"

#include "bench/gate/check.h"
#include "bench/runner/match.h"
#include "bench/suite/pairings.h"

#define SCORE_MARGIN 0.02
#define POINTS_MARGIN 0.05
#define BISECT_ERROR_RATE 0.002

enum { GATE_GAMES_DEFAULT = 100000, BASELINE_GAMES_DEFAULT = 20000 };

/* ---- What a check asks. Where `text` is NULL, each of these gives the default. ---- */

static bool read_metric(const char *text, bool for_points, Metric *metric, Error *error) {
    const bool points = text ? str_same_name(text, "points") : for_points;
    *metric = points ? METRIC_POINTS : METRIC_SCORE;
    return points || !text || str_same_name(text, "score") ||
           FAIL_INPUT(error, "metric: \"%.60s\" is neither score nor points", text);
}

/* A margin of score may be given in Elo, as measured at an even match. */
static bool read_margin(const char *text, bool of_score, double *margin, Error *error) {
    *margin = of_score ? SCORE_MARGIN : POINTS_MARGIN;
    if (!text)
        return true;
    if (of_score && strcasestr(text, "points"))
        return FAIL_INPUT(error, "margin: one in points needs the metric points");
    const char *word = of_score ? "elo" : "points";
    const char *unit = strcasestr(text, word);
    const bool has_unit = unit && !unit[strlen(word)];
    AUTO_FREE char *number = str_format("%.*s", has_unit ? (int)(unit - text) : -1, text);
    const double most = !of_score ? 2 * POINTS_LIMIT : has_unit ? 1000 : 0.99;
    if (!number_parse_real(number, 1e-6, most, margin, error))
        return FAIL_WITHIN(error, "margin%s: ", of_score ? " (such as 2% or 10elo)" : "");
    *margin = of_score && has_unit ? 0.5 - score_from_elo(-*margin) : *margin;
    return true;
}

static bool read_threshold(const char *text, bool of_score, double *threshold, Error *error) {
    const double most = of_score ? 1 : POINTS_LIMIT;
    *threshold = of_score ? 0.5 : 0;
    if (text && !number_parse_real(text, of_score ? 0 : -most, most, threshold, error))
        return FAIL_WITHIN(error,
                           "threshold%s: ", of_score ? " (a score, such as 0.55 or 55%)" : "");
    return !of_score || *threshold < 1 ||
           FAIL_INPUT(error, "threshold: no number of games can show 100%%; try 99.9%%");
}

/* A bare 20 is more likely a percentage than a factor, so it is refused. */
static bool read_speed_margin(const char *text, double *margin, Error *error) {
    return !text || number_parse_real(text, 0.001, strchr(text, '%') ? 100 : 0.99, margin, error) ||
           FAIL_WITHIN(error, "speed-margin (such as 20%%): ");
}

/* Also leaves the key's line, to be blamed if the value is refused. */
static const char *value_of(const Pairings *checks, const char *key, int *line) {
    const IniEntry *entry = suite_file_find(checks->file, checks->section, key);
    *line = entry ? entry->line : checks->section->line;
    return entry ? entry->value : NULL;
}

/* The gate's alpha is the chance of failing a good player, which is the test's beta. To be better
 * is to reach a threshold that is a margin higher. */
static bool read_test(const Pairings *checks, const Game *game, Plan *plan, Error *error) {
    const SectionKind kind = suite_file_kind(checks->section);
    int line = 0;
    const char *threshold = kind == SECTION_AT_LEAST ? value_of(checks, "threshold", &line) : NULL;
    const char *metric = value_of(checks, "metric", &line);
    SequentialTest test = {
        .active = true, .alpha = plan->test.beta, .beta = plan->test.alpha, .no_forfeits = true};
    double margin = 0;
    double level = 0;
    bool better = false;
    if (kind == SECTION_AT_LEAST && !threshold)
        return FAIL_INPUT(error, "[at-least] needs a threshold, such as threshold = 55%%");
    if (!read_metric(metric, plan->luck_adjust || game_is_for_points(game), &test.metric, error))
        return ini_file_blame(&checks->file->ini, line, error);
    const bool of_score = test.metric == METRIC_SCORE;
    if (!read_margin(value_of(checks, "margin", &line), of_score, &margin, error) ||
        !read_threshold(threshold ? value_of(checks, "threshold", &line) : NULL, of_score, &level,
                        error) ||
        (kind == SECTION_NOT_WEAKER &&
         !read_speed_margin(value_of(checks, "speed-margin", &line), &test.speed_margin, error)))
        return ini_file_blame(&checks->file->ini, line, error);
    if (kind == SECTION_NOT_WEAKER &&
        !suite_file_switch(checks->file, checks->section, "better", &better, error))
        return false;
    test.mean0 = better ? level : level - margin;
    test.mean1 = better ? level + margin : level;
    const double scale = fmax(1, (double)game->most_points / POINTS_MAX);
    if (!metric && !threshold && of_score && game->most_points > 1)
        test.points_margin =
            fmin(0.99 * game->most_points, margin * POINTS_MARGIN / SCORE_MARGIN * scale);
    plan->test = test;
    return true;
}

/* ---- The checks of a file ---- */

/* For a check of a new player against an old one, which says nothing if they are the same. */
static bool compare_sides(Plan *plan, Error *error) {
    const PlayerPlan *a = &plan->players[ROLE_A];
    const PlayerPlan *b = &plan->players[ROLE_B];
    const bool better = check_asks_better(&plan->test);
    if (!player_plan_has_files(a) || !str_equal(a->spec, b->spec) ||
        !str_equal(a->options, b->options) || !str_equal(a->build, b->build) ||
        !str_equal(a->time_control, b->time_control))
        return true;
    plan->test.same_commit = (a->rev || b->rev) && !better && builder_same_commit(plan);
    return a->rev || b->rev || !file_is_same(plan_folder_of(plan, a), plan_folder_of(plan, b)) ||
           FAIL_INPUT(error,
                      "both sides are one program, \"%.200s\", so the check could never %s; give "
                      "the old one its own files, or a revision, as in --old-rev main",
                      a->spec, better ? "pass" : "fail");
}

/* An entry's `series` is the index of its section. */
static const Section *section_of(const SuiteFile *file, const SuiteEntry *check) {
    return &file->ini.sections.items[check->series];
}

static bool add_check(const Pairings *checks, const char *name, const Rules *rules, Plan *plan,
                      Error *error) {
    Builder *builder = checks->runner->builder;
    vector_for (entry, &checks->suite->entries)
        if (str_same_name(entry->name, name))
            return FAIL_INPUT(error, "the check on line %d is also called \"%.200s\"",
                              section_of(checks->file, entry)->line, name);
    if (!read_test(checks, rules->game, plan, error) ||
        !match_settle(checks->runner, plan, builder ? &builder->culprit : NULL, error) ||
        (suite_file_kind(checks->section) == SECTION_NOT_WEAKER && !compare_sides(plan, error)))
        return false;
    const size_t series = (size_t)(checks->section - checks->file->ini.sections.items);
    suite_add(checks->suite, name,
              (SuiteEntry){.plan = suite_keep(checks->suite, plan), .series = series});
    return true;
}

static bool read_section(const Runner *runner, const SuiteFile *file, const Section *section,
                         const Flags *flags, Suite *gate, Error *error) {
    vector_for (entry, &section->entries)
        if (str_same_name(entry->key, "sprt") || str_same_name(entry->key, "sprt-points") ||
            str_same_name(entry->key, "elo-model"))
            return FAIL_AT(&file->ini, entry->line, error,
                           "a gate's checks take a margin; %s is for arena run", entry->key);
    if (suite_file_kind(section) < SECTION_AT_LEAST)
        return true;
    AUTO(Plan) settings = plan_new();
    settings.games = GATE_GAMES_DEFAULT;
    settings.opening_moves = VARIED_OPENINGS;
    settings.paired_seeds = true;
    if (!suite_file_settings(file, section, NULL, &settings, error))
        return false;
    /* A search of commits takes several steps, and one wrong verdict spoils it. */
    if (flags && str_equal(section_value(&flags->given, "bisect"), ""))
        settings.test.alpha = settings.test.beta = BISECT_ERROR_RATE;
    return plan_apply_flags(&settings, flags, file->books, error) &&
           pairings_visit((Pairings){runner, file, section, &settings, gate, .visit = add_check},
                          error);
}

void gate_share_failures(Suite *suite) {
    size_t tests = 0;
    vector_for (entry, &suite->entries)
        tests += 1U + (entry->plan.test.speed_margin > 0) + (entry->plan.test.points_margin > 0);
    vector_for (entry, &suite->entries)
        entry->plan.test.beta /= (double)tests;
}

/* Before the baseline is consulted. */
static bool read_checks(const Runner *runner, const SuiteFile *file, const Flags *flags,
                        Suite *gate, Error *error) {
    vector_for (section, &file->ini.sections)
        if (!read_section(runner, file, section, flags, gate, error))
            return false;
    gate_share_failures(gate);
    return gate->entries.count > 0 ||
           FAIL_INPUT(error,
                      "%s has no [at-least], [not-weaker] or [baseline]; matches are for arena run",
                      file->ini.path);
}

char *gate_baseline_path(const SuiteFile *file) {
    const char *named = file->defaults ? section_value(file->defaults, "baseline") : NULL;
    const char *path = file->ini.path;
    const char *dot = strrchr(path, '.');
    const int stem = dot && str_same_name(dot, ".ini") ? (int)(dot - path) : -1;
    return named ? file_path_in(file->folder, named) : str_format("%.*s.baseline", stem, path);
}

static bool uses_baseline(const SuiteFile *file, const SuiteEntry *check) {
    return suite_file_kind(section_of(file, check)) == SECTION_BASELINE;
}

/* Reads the baseline file for the first check that needs it, unless `baseline` has been read. */
static Suite *plan_against(const Runner *runner, const SuiteFile *file, const Flags *flags,
                           Ini *baseline, Error *error) {
    AUTO(Suite) *gate = suite_new(SUITE_GATE, file->ini.path);
    if (!read_checks(runner, file, flags, gate, error))
        return NULL;
    vector_for (check, &gate->entries) {
        AUTO_FREE char *path = uses_baseline(file, check) ? gate_baseline_path(file) : NULL;
        if (path && !((baseline->path || baseline_read(path, baseline, error)) &&
                      baseline_apply(baseline, check->name, &check->plan, error))) {
            ini_file_blame(&file->ini, section_of(file, check)->line, error);
            return NULL;
        }
    }
    return TAKE(gate);
}

Suite *gate_plan(const Runner *runner, const SuiteFile *file, const Flags *flags, Error *error) {
    AUTO(Ini) baseline = {0};
    return plan_against(runner, file, flags, &baseline, error);
}

bool gate_is_untestable(const Runner *runner, const Suite *gate) {
    if (!gate)
        return runner->builder->culprit == ROLE_A;
    bool untestable = false;
    vector_for (entry, &gate->entries) {
        if (!entry->run || (entry->run->status != RUN_DONE && entry->run->culprit != ROLE_A))
            return false;
        untestable |= entry->run->status != RUN_DONE;
    }
    return untestable;
}

/* ---- Recording a baseline ---- */

static bool add_recording(const SuiteFile *file, const SuiteEntry *check, Suite *recording,
                          Error *error) {
    const IniEntry *entry = suite_file_find(file, section_of(file, check), "baseline-games");
    Plan plan = suite_keep(recording, &check->plan);
    const int64_t most = (int64_t)plan.games;
    int64_t games = most < BASELINE_GAMES_DEFAULT ? most : BASELINE_GAMES_DEFAULT;
    if (entry && !number_parse_integer(entry->value, 2, most, &games, error))
        return ini_file_blame(&file->ini, entry->line, error);
    plan.games = (uint64_t)(games > 2 ? games - games % 2 : 2);
    plan.test.active = plan.test.no_forfeits = false;
    suite_add(recording, check->name, (SuiteEntry){.plan = plan});
    return true;
}

Suite *gate_plan_recording(const Runner *runner, const SuiteFile *file, const Flags *flags,
                           Error *error) {
    AUTO(Suite) *gate = suite_new(SUITE_GATE, file->ini.path);
    AUTO(Suite) *recording = suite_new(SUITE_MATCHES, file->ini.path);
    AUTO_FREE char *path = gate_baseline_path(file);
    recording->keeps_runs = true;
    if (!read_checks(runner, file, flags, gate, error) ||
        !output_claim(path, &baseline_file, error))
        return NULL;
    vector_for (check, &gate->entries)
        if (uses_baseline(file, check) && !add_recording(file, check, recording, error))
            return NULL;
    if (recording->entries.count > 0)
        return TAKE(recording);
    error_set(error, ERROR_INPUT, "%s has no [baseline] check to record", file->ini.path);
    return NULL;
}

/* The new text must serve the gate before it replaces the old. */
bool gate_save_recording(const Runner *runner, const SuiteFile *file, const Flags *flags,
                         const Suite *recording, Error *error) {
    AUTO_FREE char *path = gate_baseline_path(file);
    AUTO(Text) text = {0};
    AUTO(Ini) baseline = {0};
    const bool written = baseline_write(recording, &text, error) &&
                         ini_file_parse(text.bytes, path, &baseline, error);
    AUTO(Suite) *gate = written ? plan_against(runner, file, flags, &baseline, error) : NULL;
    return (gate && output_write(path, &baseline_file, text.bytes, text.length, error)) ||
           FAIL_WITHIN(error, "the baseline was not written: ");
}
