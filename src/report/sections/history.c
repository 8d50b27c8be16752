/* Strength and speed from one revision to the next. A revision is a label and a commit; within a
 * pairing, a change in either player makes a new one too. */
#include "base/str.h"
#include "bench/speed/workload.h"
#include "report/grouping.h"
#include "report/plot/curves.h"
#include "report/sections/benchmarks.h"
#include "report/sections/html_parts.h"
#include "report/sections/sections.h"

#include <inttypes.h>
#include <math.h>

enum { STEPS_SHOWN = 24, PAIRINGS_SHOWN = 10 };

/* The names along the x axis. */
typedef struct {
    char *names[STEPS_SHOWN];
    size_t count;
} Revisions;

/* `fallback` names a revision that has neither a label nor a commit, or shares its name. */
static void add_revision(Revisions *revisions, const char *label, Phrase commit, Phrase fallback) {
    const char *name = label ? label : commit.text;
    bool taken = false;
    for (size_t i = 0; i < revisions->count; i++)
        taken |= str_equal(revisions->names[i], name);
    revisions->names[revisions->count++] = !*name  ? str_copy(fallback.text)
                                           : taken ? str_format("%s, %s", name, fallback.text)
                                                   : str_copy(name);
}

static Curves curves_over(const Revisions *revisions, Heading heading, Axis y) {
    return (Curves){
        .heading = heading,
        .x = {.label = "label or commit, oldest first", .unit = UNIT_COUNT},
        .y = y,
        .categories = (const char *const *)revisions->names,
        .category_count = revisions->count,
    };
}

static void revisions_free(Revisions *revisions) {
    for (size_t i = 0; i < revisions->count; i++)
        free(revisions->names[i]);
}

/* ---- A pairing ---- */

/* The longest run at each of the latest revisions. */
typedef struct {
    const ReportRun *steps[STEPS_SHOWN];
    size_t count;
    const char *player; /* whose score is shown */
} Story;

static uint64_t pairing_of_names(const ReportRun *entry) {
    return hash_add(entry->conditions, hash_string(0, entry->players[ROLE_A].name) +
                                           hash_string(0, entry->players[ROLE_B].name));
}

static bool same_revision(const ReportRun *a, const ReportRun *b) {
    return str_equal(a->label, b->label) && str_equal(a->origin.commit, b->origin.commit) &&
           a->origin.dirty == b->origin.dirty &&
           a->players[ROLE_A].identity + a->players[ROLE_B].identity ==
               b->players[ROLE_A].identity + b->players[ROLE_B].identity;
}

static Story story_of(const ReportData *data, const KeyedRun *group, size_t size) {
    const ReportPlayer *players = group[size - 1].entry->players;
    const bool about_a = report_data_is_about(data, players[ROLE_A].name, players[ROLE_A].spec);
    Story story = {.player = players[about_a ? ROLE_A : ROLE_B].name};
    for (size_t i = 0; i < size; i++) {
        const ReportRun *entry = group[i].entry;
        const ReportRun **last = story.count ? &story.steps[story.count - 1] : NULL;
        if (last && same_revision(*last, entry)) {
            *last = entry->games >= (*last)->games ? entry : *last;
            continue;
        }
        if (story.count == STEPS_SHOWN)
            memmove(story.steps, story.steps + 1, --story.count * sizeof(const ReportRun *));
        story.steps[story.count++] = entry;
    }
    return story;
}

static Estimate score_at(const Story *story, size_t step) {
    const ReportRun *entry = story->steps[step];
    const bool is_a = str_equal(entry->players[ROLE_A].name, story->player);
    return is_a ? entry->score : estimate_opposite(entry->score);
}

/* The largest step in the score, in widths of its interval. */
static double surprise(const Story *story) {
    double most = 0;
    for (size_t i = 1; i < story->count; i++) {
        const Estimate before = score_at(story, i - 1);
        const Estimate after = score_at(story, i);
        const double width = hypot(before.high - before.low, after.high - after.low);
        most = fmax(most, fabs(after.value - before.value) / (isnan(width) ? 1 : width));
    }
    return most;
}

static int most_surprising_first(const void *left, const void *right) {
    const Story *a = left;
    const Story *b = right;
    const double lead = surprise(a) - surprise(b);
    if (lead != 0)
        return lead > 0 ? -1 : 1;
    return a->steps[a->count - 1]->id > b->steps[b->count - 1]->id ? -1 : 1;
}

static void add_story(Page *page, const ReportData *data, const Story *story) {
    Revisions revisions = {0};
    Text source = {0};
    for (size_t i = 0; i < story->count; i++) {
        const ReportRun *entry = story->steps[i];
        add_revision(&revisions, entry->label,
                     name_commit(entry->origin.commit, entry->origin.dirty),
                     phrase_format("run %" PRId64, entry->id));
        html_part_run_source(&source, entry);
    }
    const ReportRun *last = story->steps[story->count - 1];
    const Role opponent = str_equal(last->players[ROLE_A].name, story->player) ? ROLE_B : ROLE_A;
    char *subtitle = str_format("%s against %s, %s", story->player, last->players[opponent].name,
                                data->games[last->game].spec);
    const Phrase score_file = phrase_format("history-%" PRId64 "-score", last->id);
    const Phrase speed_file = phrase_format("history-%" PRId64 "-speed", last->id);
    Curves score = curves_over(&revisions, (Heading){score_file.text, "Strength", subtitle},
                               (Axis){.label = "score, with its 95% interval", .unit = UNIT_SCORE});
    Curves speed =
        curves_over(&revisions, (Heading){speed_file.text, "Speed", subtitle},
                    (Axis){.label = "games/s a thread", .unit = UNIT_RATE, .from_zero = true});
    score.guides[0] = (Guide){"even", 0.5, false};
    curves_add_series(&score, NULL, report_data_colour(data, story->player), STROKE_STEPS);
    curves_add_series(&speed, NULL, COLOUR_FIGURE, STROKE_STEPS);
    for (size_t i = 0; i < story->count; i++) {
        const ReportRun *entry = story->steps[i];
        curves_add_point(&score, (double)i, score_at(story, i));
        if (str_equal(entry->origin.cpu, last->origin.cpu))
            curves_add_point(&speed, (double)i,
                             estimate_exactly(entry->games_per_second / entry->threads));
    }
    page_add_figure(page, curves_plot(&score), &source);
    page_add_figure(page, curves_plot(&speed), &source);
    free(subtitle);
    text_free(&source);
    revisions_free(&revisions);
}

static void add_stories(Page *page, const ReportData *data) {
    KeyedRun *keyed = grouping_sort(data, pairing_of_names);
    Story *stories = memory_new(data->entry_count / 2 + 1, sizeof *stories);
    size_t count = 0;
    for (size_t start = 0, size = 0; start < data->entry_count; start += size) {
        size = grouping_size(data, keyed, start);
        stories[count] = story_of(data, keyed + start, size);
        count += stories[count].count > 1;
    }
    qsort(stories, count, sizeof *stories, most_surprising_first);
    const Part group = page_open_group(page, "history-matches", "Matches over time");
    for (size_t i = 0; i < count && i < PAIRINGS_SHOWN; i++)
        add_story(page, data, &stories[i]);
    if (count > PAIRINGS_SHOWN)
        text_format(&page->body,
                    "<p class=note>Of %zu pairings, these %d moved the most; <code>--game</code> "
                    "and <code>--player</code> bring up others.</p>",
                    count, PAIRINGS_SHOWN);
    page_close(page, group);
    free(stories);
    free(keyed);
}

/* ---- The benchmark ---- */

static bool is_single_thread_of(const json_t *figure, const json_t *latest) {
    return json_count_at(figure, "threads") == 1 &&
           str_equal(json_text_at(figure, "game"), json_text_at(latest, "game")) &&
           str_equal(json_text_at(figure, "cpu"), json_text_at(latest, "cpu"));
}

/* For each of the latest benchmarks of that game on that CPU, an object from task to figure. */
static json_t *benchmarks_like(const ReportData *data, const json_t *latest) {
    json_t *steps = json_array();
    json_t *step = NULL;
    uint64_t benchmark = 0;
    for (size_t i = 0; i < json_array_size(data->benchmarks); i++) {
        json_t *figure = json_array_get(data->benchmarks, i);
        if (!is_single_thread_of(figure, latest))
            continue;
        if (json_count_at(figure, "benchmark") != benchmark)
            json_array_append_new(steps, step = json_object());
        benchmark = json_count_at(figure, "benchmark");
        json_object_set(step, json_text_at(figure, "task"), figure);
        if (json_array_size(steps) > STEPS_SHOWN)
            json_array_remove(steps, 0);
    }
    return steps;
}

static void add_task(Curves *curves, const json_t *steps, Task task) {
    curves_add_series(curves, task_name(task), palette_hue(task), STROKE_DOTS);
    double first = NAN;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const double rate =
            json_real_at(json_object_get(json_array_get(steps, i), task_name(task)), "per_second");
        first = isnan(first) ? rate : first;
        curves_add_point(curves, (double)i, estimate_exactly(rate / first));
    }
}

static void add_benchmark_story(Page *page, const json_t *steps, const char *game) {
    Revisions revisions = {0};
    Text source = {0};
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *figure = json_object_iter_value(json_object_iter(json_array_get(steps, i)));
        add_revision(
            &revisions, json_text_at(figure, "label"),
            name_commit(json_text_at(figure, "git_commit"), json_flag_at(figure, "git_dirty")),
            phrase_format("no. %" PRIu64, json_count_at(figure, "benchmark")));
        benchmarks_add_source(&source, figure);
    }
    const Phrase file = phrase_format("history-benchmark-%s", name_game(game).text);
    Curves curves = curves_over(&revisions, (Heading){file.text, "Speed on one thread", game},
                                (Axis){.label = "speed, against the first", .unit = UNIT_SHARE});
    for (Task task = 0; task < TASK_COUNT; task++)
        add_task(&curves, steps, task);
    page_add_figure(page, curves_plot(&curves), &source);
    text_free(&source);
    revisions_free(&revisions);
}

static void add_benchmark_stories(Page *page, const ReportData *data) {
    json_t *games = json_object(); /* each one's latest figure */
    for (size_t i = 0; i < json_array_size(data->benchmarks); i++) {
        json_t *figure = json_array_get(data->benchmarks, i);
        json_object_set(games, json_text_at(figure, "game"), figure);
    }
    const Part group = page_open_group(page, "history-benchmark", "The benchmark over time");
    const char *game = NULL;
    json_t *latest = NULL;
    json_object_foreach (games, game, latest) {
        json_t *steps = benchmarks_like(data, latest);
        if (json_array_size(steps) > 1)
            add_benchmark_story(page, steps, game);
        json_decref(steps);
    }
    page_close(page, group);
    json_decref(games);
}

void history_section(Page *page, const ReportData *data) {
    const Part section = page_open_section(
        page, "history", "History",
        "The same measurement at each label or commit, so that a regression shows as a step. A + "
        "marks uncommitted changes. Speeds are compared on one CPU only.");
    add_stories(page, data);
    add_benchmark_stories(page, data);
    page_close(page, section);
}
