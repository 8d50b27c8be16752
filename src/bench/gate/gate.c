#include "bench/gate/gate.h"

#include "base/file.h"
#include "base/number.h"
#include "base/str.h"
#include "bench/build/builder.h"
#include "bench/gate/baseline.h"
#include "bench/gate/check.h"
#include "bench/suite/pairings.h"
#include "bench/suite/roster.h"

#define SCORE_MARGIN 0.02
#define POINTS_MARGIN 0.05

Plan gate_default_settings(void) {
    Plan plan = plan_new();
    plan.games = GATE_GAMES_DEFAULT;
    plan.opening_moves = VARIED_OPENINGS;
    plan.paired_seeds = true;
    return plan;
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
    for (size_t i = 0; i < gate->count; i++)
        checks +=
            check_count(gate->entries[i].run) + (gate->entries[i].run->plan.test.points_margin > 0);
    for (size_t i = 0; i < gate->count; i++)
        gate->entries[i].run->plan.test.beta /= (double)checks;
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
    test.mean0 = test.mean1 - margin;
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
static bool compare_sides(Run *run, Error *error) {
    const Plan *plan = &run->plan;
    const PlayerPlan *a = &plan->players[ROLE_A];
    const PlayerPlan *b = &plan->players[ROLE_B];
    if (!is_one_program(plan))
        return true;
    if (a->rev || b->rev) {
        run->plan.test.same_commit = builder_same_commit(plan);
        return true;
    }
    return !file_is_same(plan_folder_of(plan, a), plan_folder_of(plan, b)) ||
           FAIL_INPUT(error,
                      "both sides are one program, \"%.200s\", so the check could never fail; give "
                      "the old one its own files, or a revision, as in --old-rev main",
                      a->spec);
}

Suite *gate_plan_one(const char *name, Plan *plan, Demand demand, Error *error) {
    Role *culprit = plan->builder ? &plan->builder->culprit : NULL;
    Rules rules;
    if (!game_loader_rules(plan->loader, plan->game, plan->directory, &rules, error) ||
        set_test(plan, rules.game, demand, error) != NULL || !builder_prepare_match(plan, error))
        return NULL;
    AUTO(Run) *run = run_plan(plan, culprit, error);
    if (!run || !compare_sides(run, error))
        return NULL;
    Suite *gate = suite_new(SUITE_GATE, NULL);
    suite_add(gate, name, TAKE(run));
    share_alpha(gate);
    return gate;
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
    const SuiteFile *file;
    Suite *gate;
    const Section *section;   /* being read */
    const Section **sections; /* for each check */
} Draft;

static const char *value_of(const SuiteFile *file, const Section *section, const char *key) {
    const IniEntry *entry = suite_file_find(file, section, key);
    return entry ? entry->value : NULL;
}

static bool read_test(const SuiteFile *file, const Section *section, const Game *game, Plan *plan,
                      Error *error) {
    const bool at_least = suite_file_kind(section) == SECTION_AT_LEAST;
    const Demand demand = {
        value_of(file, section, "metric"), at_least ? value_of(file, section, "threshold") : NULL,
        value_of(file, section, "margin"),
        suite_file_kind(section) == SECTION_NOT_WEAKER ? value_of(file, section, "speed-margin")
                                                       : NULL};
    if (at_least && !demand.threshold)
        return FAIL_AT(&file->ini, section->line, error,
                       "[at-least] needs a threshold, such as threshold = 55%%");
    const char *faulty = set_test(plan, game, demand, error);
    return !faulty ||
           ini_file_blame(&file->ini, suite_file_find(file, section, faulty)->line, error);
}

static bool add_check(void *context, const char *name, const Rules *rules, Plan *plan,
                      Error *error) {
    Draft *draft = context;
    Suite *gate = draft->gate;
    for (size_t i = 0; i < gate->count; i++)
        if (str_same_name(gate->entries[i].name, name))
            return FAIL_INPUT(error, "the check on line %d is also called \"%.200s\"",
                              draft->sections[i]->line, name);
    if (!read_test(draft->file, draft->section, rules->game, plan, error))
        return false;
    AUTO(Run) *run = run_plan(plan, NULL, error);
    if (!run ||
        (suite_file_kind(draft->section) == SECTION_NOT_WEAKER && !compare_sides(run, error)))
        return false;
    draft->sections[gate->count] = draft->section;
    suite_add(gate, name, TAKE(run));
    return true;
}

static bool read_draft(const SuiteFile *file, Overrides overrides, Draft *draft, Error *error) {
    const Ini *ini = &file->ini;
    *draft = (Draft){
        .file = file,
        .gate = suite_new(SUITE_GATE, ini->path),
        .sections = memory_new(SUITE_RUNS_MAX, sizeof(Section *)),
    };
    bool ok = roster_check_names(file, error);
    for (size_t i = 0; ok && i < ini->count; i++) {
        draft->section = &ini->sections[i];
        const IniEntry *test = section_find(draft->section, "sprt");
        test = test ? test : section_find(draft->section, "sprt-points");
        test = test ? test : section_find(draft->section, "elo-model");
        if (test)
            return FAIL_AT(ini, test->line, error,
                           "a gate's checks take a margin; %s is for arena run", test->key);
        AUTO(Plan) settings = gate_default_settings();
        ok =
            suite_file_kind(draft->section) < SECTION_AT_LEAST ||
            (plan_settings(file, draft->section, overrides, &settings, error) &&

             pairings_visit(file, draft->section, &settings, draft->gate, add_check, draft, error));
    }
    if (ok && draft->gate->count == 0)
        return FAIL_INPUT(error,
                          "%s has no [at-least], [not-weaker] or [baseline]; matches are "
                          "for arena run",
                          ini->path);
    share_alpha(draft->gate);
    return ok;
}

static bool uses_baseline(const Draft *draft, size_t check) {
    return suite_file_kind(draft->sections[check]) == SECTION_BASELINE;
}

/* Reads the baseline file for the first check that needs it, unless `baseline` is given. */
static bool apply_baseline(const Draft *draft, Ini *baseline, Error *error) {
    AUTO_FREE char *path = gate_baseline_path(draft->file);
    bool ok = true;
    for (size_t i = 0; ok && i < draft->gate->count; i++) {
        const SuiteEntry *entry = &draft->gate->entries[i];
        ok = !uses_baseline(draft, i) ||
             ((baseline->path || baseline_read(path, baseline, error)) &&
              baseline_apply(baseline, entry->name, entry->run, error)) ||
             ini_file_blame(&draft->file->ini, draft->sections[i]->line, error);
    }
    ini_file_free(baseline);
    return ok;
}

static void draft_free(Draft *draft) {
    suite_free(draft->gate);
    free(draft->sections);
}

Suite *gate_plan(const SuiteFile *file, Overrides overrides, Error *error) {
    Draft draft;
    Suite *gate = NULL;
    if (read_draft(file, overrides, &draft, error) && apply_baseline(&draft, &(Ini){0}, error)) {
        gate = draft.gate;
        draft.gate = NULL;
    }
    draft_free(&draft);
    return gate;
}

static bool add_recording(const Draft *draft, size_t check, Suite *recording, Error *error) {
    const IniEntry *entry = suite_file_find(draft->file, draft->sections[check], "baseline-games");
    SuiteEntry *planned = &draft->gate->entries[check];
    const int64_t most = (int64_t)planned->run->plan.games;
    int64_t games = most < BASELINE_GAMES_DEFAULT ? most : BASELINE_GAMES_DEFAULT;
    if (entry && !number_parse_integer(entry->value, 2, most, &games, error))
        return ini_file_blame(&draft->file->ini, entry->line, error);
    planned->run->plan.games = (uint64_t)(games > 2 ? games - games % 2 : 2);
    planned->run->plan.test.active = planned->run->plan.test.no_forfeits = false;
    suite_add(recording, planned->name, planned->run);
    planned->run = NULL;
    return true;
}

Suite *gate_plan_recording(const SuiteFile *file, Overrides overrides, Error *error) {
    Draft draft;
    Suite *recording = suite_new(SUITE_MATCHES, file->ini.path);
    AUTO_FREE char *path = gate_baseline_path(file);
    bool ok =
        read_draft(file, overrides, &draft, error) && output_claim(path, &baseline_file, error);
    for (size_t i = 0; ok && i < draft.gate->count; i++)
        ok = !uses_baseline(&draft, i) || add_recording(&draft, i, recording, error);
    draft_free(&draft);
    if (ok && recording->count > 0)
        return recording;
    if (ok)
        error_set(error, ERROR_INPUT, "%s has no [baseline] check to record", file->ini.path);
    suite_free(recording);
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

bool gate_save_recording(const SuiteFile *file, Overrides overrides, const Suite *recording,
                         Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < recording->count; i++)
        ok = check_recorded(&recording->entries[i], error);
    AUTO(Text) text = {0};
    AUTO_FREE char *path = gate_baseline_path(file);
    if (ok) { /* the new text must serve the gate before it replaces the old */
        baseline_write(recording, &text);
        Draft draft;
        Ini baseline = {0};
        ok = read_draft(file, overrides, &draft, error) &&
             ini_file_parse(text.bytes, path, &baseline, error) &&
             apply_baseline(&draft, &baseline, error) &&
             output_write(path, &baseline_file, text.bytes, text.length, error);
        ini_file_free(&baseline);
        draft_free(&draft);
    }
    return ok || FAIL_WITHIN(error, "the baseline was not written: ");
}
