#include "bench/gate/gate.h"

#include "bench/gate/baseline.h"
#include "bench/gate/check.h"
#include "bench/runner/match.h"
#include "bench/suite/pairings.h"
#include "bench/suite/roster.h"

#define SCORE_MARGIN 0.02
#define POINTS_MARGIN 0.05
#define BISECT_ERROR_RATE 0.002

/* What a check asks, in the user's words. NULL is the default: every measure that the game has, an
 * even match, and a margin of 2% or 0.05 points, with no test of speed. */
typedef struct {
    const char *metric, *threshold, *margin, *speed_margin;
    bool better; /* the threshold lies a margin higher */
} Demand;

static Plan default_settings(void) {
    Plan plan = plan_new();
    plan.games = GATE_GAMES_DEFAULT;
    plan.opening_moves = VARIED_OPENINGS;
    plan.paired_seeds = true;
    return plan;
}

/* A search of commits takes several steps, and one wrong verdict spoils it. */
static bool apply_flags(Plan *plan, const Flags *flags, Map *books, Error *error) {
    if (flags && str_equal(section_value(&flags->given, "bisect"), ""))
        plan->test.alpha = plan->test.beta = BISECT_ERROR_RATE;
    return plan_apply_flags(plan, flags, books, error);
}

static bool read_metric(const char *text, bool luck_adjust, Metric *metric, Error *error) {
    const bool points = text ? str_same_name(text, "points") : luck_adjust;
    *metric = points ? METRIC_POINTS : METRIC_SCORE;
    return points || !text || str_same_name(text, "score") ||
           FAIL_INPUT(error, "metric: \"%.60s\" is neither score nor points", text);
}

/* A margin of score may be given in Elo, as measured at an even match. */
static bool read_margin(const char *text, Metric metric, double *margin, Error *error) {
    *margin = metric == METRIC_SCORE ? SCORE_MARGIN : POINTS_MARGIN;
    if (!text)
        return true;
    const char *word = metric == METRIC_SCORE ? "elo" : "points";
    const char *unit = strcasestr(text, word);
    const bool has_unit = unit && !unit[strlen(word)];
    const bool in_elo = has_unit && metric == METRIC_SCORE;
    if (metric == METRIC_SCORE && strcasestr(text, "points"))
        return FAIL_INPUT(error, "margin: one in points needs the metric points");
    AUTO_FREE char *number =
        str_format("%.*s", (int)(has_unit ? (size_t)(unit - text) : strlen(text)), text);
    const double most = metric == METRIC_SCORE ? 0.99 : 2 * POINTS_LIMIT;
    const bool ok = number_parse_real(number, 1e-6, in_elo ? 1000 : most, margin, error);
    if (ok && in_elo)
        *margin = 0.5 - score_from_elo(-*margin);
    return ok ||
           FAIL_WITHIN(error, "margin%s: ", metric == METRIC_SCORE ? " (such as 2% or 10elo)" : "");
}

static bool read_threshold(const char *text, Metric metric, double *threshold, Error *error) {
    const bool score = metric == METRIC_SCORE;
    *threshold = score ? 0.5 : 0;
    if (text && !number_parse_real(text, score ? 0 : -POINTS_LIMIT, score ? 1 : POINTS_LIMIT,
                                   threshold, error))
        return FAIL_WITHIN(error, "threshold%s: ", score ? " (a score, such as 0.55 or 55%)" : "");
    return !score || *threshold < 1 ||
           FAIL_INPUT(error, "threshold: no number of games can show 100%%; try 99.9%%");
}

/* A bare 20 is more likely a percentage than a factor, so it is refused. */
static bool read_speed_margin(const char *text, double *margin, Error *error) {
    return number_parse_real(text, 0.001, strchr(text, '%') ? 100 : 0.99, margin, error) ||
           FAIL_WITHIN(error, "speed-margin (such as 20%%): ");
}

/* Shared out, so that a gate full of good players fails no more often than alpha. */
static void share_alpha(Suite *gate) {
    size_t checks = 0;
    vector_for (entry, &gate->entries)
        checks += 1U + (entry->plan.test.speed_margin > 0) + (entry->plan.test.points_margin > 0);
    vector_for (entry, &gate->entries)
        entry->plan.test.beta /= (double)checks;
}

/* Returns NULL, or the key that is at fault. The gate's alpha is the chance of failing a good
 * player, which is the test's beta. */
static const char *set_test(Plan *plan, const Game *game, Demand demand, Error *error) {
    SequentialTest test = {
        .active = true, .alpha = plan->test.beta, .beta = plan->test.alpha, .no_forfeits = true};
    double margin = 0;
    if (!read_metric(demand.metric, plan->luck_adjust || game_is_for_points(game), &test.metric,
                     error))
        return "metric";
    if (!read_margin(demand.margin, test.metric, &margin, error))
        return "margin";
    if (!read_threshold(demand.threshold, test.metric, &test.mean1, error))
        return "threshold";
    if (demand.speed_margin && !read_speed_margin(demand.speed_margin, &test.speed_margin, error))
        return "speed-margin";
    test.mean0 = demand.better ? test.mean1 : test.mean1 - margin;
    test.mean1 += demand.better ? margin : 0;
    if (!demand.metric && !demand.threshold && test.metric == METRIC_SCORE && game->most_points > 1)
        test.points_margin =
            fmin(0.99 * game->most_points, margin * POINTS_MARGIN / SCORE_MARGIN *
                                               fmax(1, (double)game->most_points / POINTS_MAX));
    plan->test = test;
    return NULL;
}

static bool is_one_program(const Plan *plan) {
    const PlayerPlan *a = &plan->players[ROLE_A];
    const PlayerPlan *b = &plan->players[ROLE_B];
    return player_plan_has_files(a) && str_equal(a->spec, b->spec) &&
           str_equal(a->options, b->options) && str_equal(a->build, b->build) &&
           str_equal(a->time_control, b->time_control);
}

/* For a check of a new player against an old one, which says nothing if they are the same. */
static bool compare_sides(Plan *plan, Error *error) {
    const PlayerPlan *a = &plan->players[ROLE_A];
    const PlayerPlan *b = &plan->players[ROLE_B];
    if (!is_one_program(plan))
        return true;
    if (a->rev || b->rev) {
        plan->test.same_commit = !check_asks_better(&plan->test) && builder_same_commit(plan);
        return true;
    }
    return !file_is_same(plan_folder_of(plan, a), plan_folder_of(plan, b)) ||
           FAIL_INPUT(error,
                      "both sides are one program, \"%.200s\", so the check could never %s; give "
                      "the old one its own files, or a revision, as in --old-rev main",
                      a->spec, check_asks_better(&plan->test) ? "pass" : "fail");
}

Suite *gate_plan_one(const Runner *runner, const Flags *flags, Error *error) {
    const Section *given = &flags->given;
    const Demand demand = {.metric = section_value(given, "metric"),
                           .margin = section_value(given, "margin"),
                           .speed_margin = section_value(given, "speed-margin"),
                           .better = str_equal(section_value(given, "better"), "")};
    AUTO(Plan) plan = default_settings();
    plan.game = str_copy(section_value(given, "game"));
    plan.players[ROLE_A].spec = str_copy(section_value(given, "new"));
    plan.players[ROLE_B].spec = str_copy(section_value(given, "old"));
    Rules rules;
    if (!apply_flags(&plan, flags, NULL, error) || !match_name_game(runner, &plan, &rules, error) ||
        set_test(&plan, rules.game, demand, error) != NULL ||
        !builder_prepare_match(runner->builder, &plan, error) ||
        !match_settle(runner, &plan, &runner->builder->culprit, error) ||
        !compare_sides(&plan, error))
        return NULL;
    Suite *gate = suite_new(SUITE_GATE, NULL);
    suite_add(gate, demand.better ? CHECK_BETTER : CHECK_NOT_WEAKER,
              (SuiteEntry){.plan = suite_keep(gate, &plan)});
    share_alpha(gate);
    return gate;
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

char *gate_baseline_path(const SuiteFile *file) {
    const IniEntry *entry = file->defaults ? section_find(file->defaults, "baseline") : NULL;
    if (entry)
        return file_path_in(file->folder, entry->value);
    const char *path = file->ini.path;
    const char *dot = strrchr(path, '.');
    const size_t stem = dot && str_same_name(dot, ".ini") ? (size_t)(dot - path) : strlen(path);
    return str_format("%.*s.baseline", (int)stem, path);
}

/* The checks of a file, before the baseline is consulted. */
typedef struct {
    const Runner *runner;
    const SuiteFile *file;
    Suite *gate;            /* each entry's `series` is the index of its section */
    const Section *section; /* being read */
} Draft;

static const Section *section_of(const SuiteFile *file, const SuiteEntry *check) {
    return &file->ini.sections.items[check->series];
}

static const char *value_of(const SuiteFile *file, const Section *section, const char *key) {
    const IniEntry *entry = suite_file_find(file, section, key);
    return entry ? entry->value : NULL;
}

static bool read_test(const SuiteFile *file, const Section *section, const Game *game, Plan *plan,
                      Error *error) {
    const bool at_least = suite_file_kind(section) == SECTION_AT_LEAST;
    const bool against_old = suite_file_kind(section) == SECTION_NOT_WEAKER;
    Demand demand = {.metric = value_of(file, section, "metric"),
                     .threshold = at_least ? value_of(file, section, "threshold") : NULL,
                     .margin = value_of(file, section, "margin"),
                     .speed_margin = against_old ? value_of(file, section, "speed-margin") : NULL};
    const IniEntry *better = against_old ? suite_file_find(file, section, "better") : NULL;
    if (better && !number_parse_switch(better->value, &demand.better, error))
        return ini_entry_blame(&file->ini, better, error);
    if (at_least && !demand.threshold)
        return FAIL_AT(&file->ini, section->line, error,
                       "[at-least] needs a threshold, such as threshold = 55%%");
    const char *faulty = set_test(plan, game, demand, error);
    return !faulty ||
           ini_file_blame(&file->ini, suite_file_find(file, section, faulty)->line, error);
}

static bool add_check(void *context, const char *name, const Rules *rules, Plan *plan,
                      Error *error) {
    const Draft *draft = context;
    vector_for (entry, &draft->gate->entries)
        if (str_same_name(entry->name, name))
            return FAIL_INPUT(error, "the check on line %d is also called \"%.200s\"",
                              section_of(draft->file, entry)->line, name);
    if (!read_test(draft->file, draft->section, rules->game, plan, error) ||
        !match_settle(draft->runner, plan, NULL, error) ||
        (suite_file_kind(draft->section) == SECTION_NOT_WEAKER && !compare_sides(plan, error)))
        return false;
    suite_add(draft->gate, name,
              (SuiteEntry){.plan = suite_keep(draft->gate, plan),
                           .series = (size_t)(draft->section - draft->file->ini.sections.items)});
    return true;
}

static bool read_section(Draft *draft, const Flags *flags, Error *error) {
    const SuiteFile *file = draft->file;
    const IniEntry *test = section_find(draft->section, "sprt");
    test = test ? test : section_find(draft->section, "sprt-points");
    test = test ? test : section_find(draft->section, "elo-model");
    if (test)
        return FAIL_AT(&file->ini, test->line, error,
                       "a gate's checks take a margin; %s is for arena run", test->key);
    AUTO(Plan) settings = default_settings();
    return suite_file_kind(draft->section) < SECTION_AT_LEAST ||
           (suite_file_settings(file, draft->section, NULL, &settings, error) &&
            apply_flags(&settings, flags, file->books, error) &&
            pairings_visit(draft->runner, file, draft->section, &settings, draft->gate, add_check,
                           draft, error));
}

static Suite *read_checks(const Runner *runner, const SuiteFile *file, const Flags *flags,
                          Error *error) {
    AUTO(Suite) *gate = suite_new(SUITE_GATE, file->ini.path);
    if (!roster_check_names(file, error))
        return NULL;
    vector_for (section, &file->ini.sections)
        if (!read_section(&(Draft){runner, file, gate, section}, flags, error))
            return NULL;
    share_alpha(gate);
    if (gate->entries.count > 0)
        return TAKE(gate);
    error_set(error, ERROR_INPUT,
              "%s has no [at-least], [not-weaker] or [baseline]; matches are for arena run",
              file->ini.path);
    return NULL;
}

static bool uses_baseline(const SuiteFile *file, const SuiteEntry *check) {
    return suite_file_kind(section_of(file, check)) == SECTION_BASELINE;
}

/* Reads the baseline file for the first check that needs it, unless `baseline` has been read. */
static bool apply_baseline(const SuiteFile *file, Suite *gate, Ini *baseline, Error *error) {
    AUTO_FREE char *path = gate_baseline_path(file);
    vector_for (entry, &gate->entries)
        if (uses_baseline(file, entry) &&
            !((baseline->path || baseline_read(path, baseline, error)) &&
              baseline_apply(baseline, entry->name, &entry->plan, error)))
            return ini_file_blame(&file->ini, section_of(file, entry)->line, error);
    return true;
}

Suite *gate_plan(const Runner *runner, const SuiteFile *file, const Flags *flags, Error *error) {
    AUTO(Suite) *gate = read_checks(runner, file, flags, error);
    AUTO(Ini) baseline = {0};
    return gate && apply_baseline(file, gate, &baseline, error) ? TAKE(gate) : NULL;
}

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
    AUTO(Suite) *gate = read_checks(runner, file, flags, error);
    AUTO(Suite) *recording = suite_new(SUITE_MATCHES, file->ini.path);
    AUTO_FREE char *path = gate_baseline_path(file);
    recording->keeps_runs = true;
    if (!gate || !output_claim(path, &baseline_file, error))
        return NULL;
    vector_for (check, &gate->entries)
        if (uses_baseline(file, check) && !add_recording(file, check, recording, error))
            return NULL;
    if (recording->entries.count > 0)
        return TAKE(recording);
    error_set(error, ERROR_INPUT, "%s has no [baseline] check to record", file->ini.path);
    return NULL;
}

static bool check_recorded(const SuiteEntry *entry, Error *error) {
    const Run *run = entry->run;
    if (run->status != RUN_DONE)
        return FAIL_SYSTEM(error, "\"%s\": %s", entry->name, run->failure);
    if (tally_forfeits(&run->tally) > 0)
        return FAIL_SYSTEM(error, "\"%s\" had a forfeit; arena games %lld --forfeited says why",
                           entry->name, (long long)run->id);
    return !tally_repeats_one_pair(&run->tally) ||
           FAIL_INPUT(error, "\"%s\" repeats one pair of games; vary its openings", entry->name);
}

static bool save(const Runner *runner, const SuiteFile *file, const Flags *flags,
                 const Suite *recording, Error *error) {
    vector_for (entry, &recording->entries)
        if (!check_recorded(entry, error))
            return false;
    AUTO(Text) text = {0};
    baseline_write(recording, &text);
    /* The new text must serve the gate before it replaces the old. */
    AUTO_FREE char *path = gate_baseline_path(file);
    AUTO(Suite) *gate = read_checks(runner, file, flags, error);
    AUTO(Ini) baseline = {0};
    return gate && ini_file_parse(text.bytes, path, &baseline, error) &&
           apply_baseline(file, gate, &baseline, error) &&
           output_write(path, &baseline_file, text.bytes, text.length, error);
}

bool gate_save_recording(const Runner *runner, const SuiteFile *file, const Flags *flags,
                         const Suite *recording, Error *error) {
    return save(runner, file, flags, recording, error) ||
           FAIL_WITHIN(error, "the baseline was not written: ");
}
