/* What changes over time: strength and speed from one revision to the next, and the parameters of
 * a tuning. A revision is a label and a commit; within a pairing, a change in either player makes a
 * new one too. */
#include "bench/speed/workload.h"
#include "bench/store/experiments.h"
#include "bench/tune/tuner.h"
#include "report/plot/charts.h"
#include "report/sections/sections.h"

#include <inttypes.h>

enum { STEPS_SHOWN = 24, PAIRINGS_SHOWN = 10 };

/* Adds a name for the x axis. `fallback` names a revision that has neither a label nor a commit, or
 * shares its name. */
static void add_revision(Strings *revisions, const char *label, Phrase commit, Phrase fallback,
                         const char *mark) {
    const char *name = label ? label : commit.text;
    bool taken = !*name;
    vector_for (earlier, revisions)
        taken |= str_equal(*earlier, name);
    vector_add(revisions, str_format("%s%s%s%s", name, taken && *name ? ", " : "",
                                     taken ? fallback.text : "", mark));
}

static Plot plot_over(const Strings *revisions, Curves *curves) {
    curves->x = (Axis){.label = "label or commit, oldest first", .unit = UNIT_COUNT};
    curves->categories = *revisions;
    return curves_plot(curves);
}

/* ---- A pairing ---- */

typedef struct {
    const ReportRun *const *steps; /* a run at each of the latest revisions */
    size_t count;
    const char *player; /* whose score is shown */
    double surprise;    /* the largest step in that, in widths of its interval */
} Story;

static uint64_t pairing_of_names(const ReportRun *entry) {
    return hash_add(entry->conditions, hash_string(0, entry->players[ROLE_A]->name) +
                                           hash_string(0, entry->players[ROLE_B]->name));
}

static bool same_revision(const ReportRun *a, const ReportRun *b) {
    return str_equal(a->label, b->label) && str_equal(a->origin.commit, b->origin.commit) &&
           a->origin.dirty == b->origin.dirty &&
           a->players[ROLE_A]->identity + a->players[ROLE_B]->identity ==
               b->players[ROLE_A]->identity + b->players[ROLE_B]->identity;
}

static Estimate score_at(const Story *story, size_t step) {
    const ReportRun *entry = story->steps[step];
    const bool is_a = str_equal(entry->players[ROLE_A]->name, story->player);
    return is_a ? entry->score : estimate_opposite(entry->score);
}

/* Leaves the group one run of each revision: its longest, unless one failed its test. That is often
 * short, and must not be hidden for it. */
static Story story_of(const ReportData *data, RunGroup *group) {
    const Version *const *players = (*vector_last(group))->players;
    const ReportRun **last = group->items;
    vector_for (entry, group) {
        const bool failed = (*entry)->verdict == VERDICT_FAIL;
        if (!same_revision(*last, *entry))
            *++last = *entry;
        else if (failed != ((*last)->verdict == VERDICT_FAIL) ? failed
                                                              : (*entry)->games >= (*last)->games)
            *last = *entry;
    }
    const size_t count = (size_t)fmin(STEPS_SHOWN, (double)(last + 1 - group->items));
    Story story = {last + 1 - count, count,
                   players[!report_data_is_about(data, players[ROLE_A])]->name, 0};
    for (size_t i = 1; i < count; i++) {
        const Estimate before = score_at(&story, i - 1);
        const Estimate after = score_at(&story, i);
        const double width = hypot(before.high - before.low, after.high - after.low);
        story.surprise =
            fmax(story.surprise, fabs(after.value - before.value) / (isnan(width) ? 1 : width));
    }
    return story;
}

static int most_surprising_first(const void *left, const void *right) {
    const Story *a = left;
    const Story *b = right;
    if (a->surprise != b->surprise)
        return a->surprise > b->surprise ? -1 : 1;
    return a->steps[a->count - 1]->id > b->steps[b->count - 1]->id ? -1 : 1;
}

static void add_story(Page *page, const ReportData *data, const Story *story) {
    const ReportRun *last = story->steps[story->count - 1];
    const Role opponent = str_equal(last->players[ROLE_A]->name, story->player) ? ROLE_B : ROLE_A;
    AUTO_FREE char *subtitle =
        str_format("%s against %s, %s", story->player, last->players[opponent]->name, last->game);
    Curves score = {{phrase_format("history-%" PRId64 "-score", last->id), "Strength", subtitle},
                    .y = {.label = "score, with its 95% interval", .unit = UNIT_SCORE},
                    .guides = {{"even", 0.5, false}}};
    Curves speed = {{phrase_format("history-%" PRId64 "-speed", last->id), "Speed", subtitle},
                    .y = {"games/s a thread", UNIT_RATE, .from_zero = true}};
    curves_add_series(&score, NULL, report_data_colour(data, story->player), STROKE_STEPS);
    curves_add_series(&speed, NULL, COLOUR_FIGURE, STROKE_STEPS);
    AUTO(Strings) revisions = {0};
    AUTO(Text) source = {0};
    for (size_t i = 0; i < story->count; i++) {
        const ReportRun *entry = story->steps[i];
        add_revision(&revisions, entry->label,
                     source_commit(entry->origin.commit, entry->origin.dirty),
                     phrase_format("run %" PRId64, entry->id),
                     entry->verdict == VERDICT_FAIL ? " FAIL" : "");
        source_add_run(&source, entry);
        curves_add_point(&score, (double)i, score_at(story, i));
        if (str_equal(entry->origin.cpu, last->origin.cpu))
            curves_add_point(&speed, (double)i,
                             estimate_exactly(entry->games_per_second / entry->threads));
    }
    page_add_figure(page, plot_over(&revisions, &score), &source);
    page_add_figure(page, plot_over(&revisions, &speed), &source);
}

static void add_stories(Page *page, const ReportData *data) {
    AUTO(RunGroups) groups = run_groups(data, pairing_of_names);
    AUTO_FREE Story *stories = memory_new(data->entries.count / 2 + 1, sizeof *stories);
    size_t count = 0;
    vector_for (each, &groups) {
        stories[count] = story_of(data, each->value);
        count += stories[count].count > 1;
    }
    qsort(stories, count, sizeof *stories, most_surprising_first);
    page_group(page, (Phrase){"history-matches"}, "Matches over time");
    for (size_t i = 0; i < count && i < PAIRINGS_SHOWN; i++)
        add_story(page, data, &stories[i]);
    if (count > PAIRINGS_SHOWN)
        html_note(&page->body,
                  "Of %zu pairings, these %d moved the most; <code>--game</code> and "
                  "<code>--player</code> bring up others.",
                  count, PAIRINGS_SHOWN);
}

/* ---- The benchmark ---- */

/* The figures of one benchmark of one game, on one thread. */
typedef struct {
    const json_t *first;
    double per_second[TASK_COUNT]; /* 0 if it was not timed */
} BenchmarkStep;

typedef VECTOR(BenchmarkStep) BenchmarkSteps;

/* Those of the same game, on the same CPU. */
static void gather_steps(const ReportData *data, const json_t *latest, BenchmarkSteps *steps) {
    for (size_t i = 0; i < json_array_size(data->benchmarks); i++) {
        const json_t *figure = json_array_get(data->benchmarks, i);
        Task task = 0;
        if (json_count_at(figure, "threads") != 1 ||
            !str_equal(json_text_at(figure, "game"), json_text_at(latest, "game")) ||
            !str_equal(json_text_at(figure, "cpu"), json_text_at(latest, "cpu")) ||
            !task_find(json_text_at(figure, "task"), &task, &(Error){0}))
            continue;
        if (steps->count == 0 || json_count_at(figure, "benchmark") !=
                                     json_count_at(vector_last(steps)->first, "benchmark"))
            vector_add(steps, (BenchmarkStep){.first = figure});
        vector_last(steps)->per_second[task] = json_real_at(figure, "per_second");
    }
}

static void add_benchmark_story(Page *page, const ReportData *data, const json_t *latest) {
    const char *game = json_text_at(latest, "game");
    AUTO_VECTOR BenchmarkSteps all = {0};
    gather_steps(data, latest, &all);
    const size_t count = all.count < STEPS_SHOWN ? all.count : STEPS_SHOWN;
    if (count < 2)
        return;
    const BenchmarkStep *steps = all.items + all.count - count;
    AUTO(Strings) revisions = {0};
    AUTO(Text) source = {0};
    for (size_t i = 0; i < count; i++) {
        const json_t *figure = steps[i].first;
        add_revision(
            &revisions, json_text_at(figure, "label"),
            source_commit(json_text_at(figure, "git_commit"), json_flag_at(figure, "git_dirty")),
            phrase_format("no. %" PRIu64, json_count_at(figure, "benchmark")), "");
        source_add_benchmark(&source, figure);
    }
    Curves curves = {
        {phrase_format("history-benchmark-%s", report_key(game).text), "Speed on one thread", game},
        .y = {.label = "speed, against the first", .unit = UNIT_SHARE}};
    for (Task task = 0; task < TASK_COUNT; task++) {
        curves_add_series(&curves, task_kinds[task].name, palette_hue(task), STROKE_DOTS);
        double first = 0;
        for (size_t i = 0; i < count; i++) {
            const double rate = steps[i].per_second[task];
            first = first > 0 ? first : rate;
            curves_add_point(&curves, (double)i, estimate_exactly(rate > 0 ? rate / first : NAN));
        }
    }
    page_add_figure(page, plot_over(&revisions, &curves), &source);
}

void history_section(Page *page, const ReportData *data) {
    page_section(page, "history", "History",
                 "The same measurement at each label or commit, so that a regression shows as a "
                 "step. A + marks uncommitted changes. Speeds are compared on one CPU only.");
    add_stories(page, data);
    AUTO(Map) games = {0}; /* each one's latest figure */
    for (size_t i = 0; i < json_array_size(data->benchmarks); i++) {
        const json_t *figure = json_array_get(data->benchmarks, i);
        *map_at(&games, json_text_at(figure, "game"), const json_t *) = figure;
    }
    page_group(page, (Phrase){"history-benchmark"}, "The benchmark over time");
    vector_for (game, &games)
        add_benchmark_story(page, data, *(const json_t **)game->value);
}

/* ---- The latest tunings, and what the test of each result showed ---- */

static Plot plot_parameter(const json_t *tuning, size_t index) {
    const json_t *parameter = json_array_get(json_object_get(tuning, "parameters"), index);
    const char *name = json_text_at(parameter, "name");
    const double start = json_real_at(parameter, "start");
    const Phrase file =
        phrase_format("tuning-%" PRIu64 "-%zu", json_count_at(tuning, "id"), index + 1);
    const Phrase range = phrase_format("tuned between %g and %g", json_real_at(parameter, "min"),
                                       json_real_at(parameter, "max"));
    Curves curves = {.heading = {file, name ? name : "", range.text},
                     .x = {.label = "games of tuning", .unit = UNIT_COUNT, .from_zero = true},
                     .y = {.label = "value", .unit = UNIT_PLAIN},
                     .guides = {{"start", start, true}}};
    axis_include(&curves.y, json_real_at(parameter, "min"));
    axis_include(&curves.y, json_real_at(parameter, "max"));
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_LINE);
    curves_add_point(&curves, 0, estimate_exactly(start));
    const json_t *points = json_object_get(tuning, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        const double value = json_to_real(json_array_get(json_object_get(point, "point"), index));
        curves_add_point(&curves, (double)json_count_at(point, "games"), estimate_exactly(value));
    }
    return curves_plot(&curves);
}

static void add_tuning(Page *page, const json_t *tuning, const Run *test) {
    const uint64_t id = json_count_at(tuning, "id");
    page_group(page, phrase_format("tuning-%" PRIu64, id),
               phrase_format("Tuning %" PRIu64, id).text);
    const json_t *points = json_object_get(tuning, "points");
    const json_t *last = json_array_get(points, json_array_size(points) - 1);
    Text *html = &page->body;
    text_add(html, "<dl class=facts>");
    static const char *const facts[] = {"player", "game", "status", "label"};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        html_fact(html, facts[i], json_text_at(tuning, facts[i]));
    html_fact(html, "games", number_count(json_count_at(last, "games")).text);
    html_fact(html, "against the start", test ? tuner_phrase(test).text : "not tested");
    text_add(html, "</dl>");
    AUTO(Text) source = {0};
    html_note(&source, "From <code>arena tune</code>, with seed %" PRIu64 ".%s",
              json_count_at(tuning, "seed"),
              test ? phrase_format(" The test of the result is run %" PRId64 ".", test->id).text
                   : "");
    for (size_t i = 0; i < json_array_size(json_object_get(tuning, "parameters")); i++)
        page_add_figure(page, plot_parameter(tuning, i), &source);
}

bool tuning_section(Page *page, const ReportData *data, Error *error) {
    page_section(page, "tuning", "Tuning",
                 "A parameter that matters moves and then settles. One that does not also "
                 "wanders a little, so only the test against the start shows a gain.");
    for (size_t i = 0; i < json_array_size(data->tunings); i++) {
        const json_t *tuning = json_array_get(data->tunings, i);
        AUTO(Run) *test = NULL;
        if (!store_load_tuning_test(data->store, json_text_at(tuning, "uuid"), &test, error))
            return false;
        add_tuning(page, tuning, test);
    }
    return true;
}
