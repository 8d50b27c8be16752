#include "bench/gate/gate.h"

#include "bench/identity/reading.h"
#include <inttypes.h>

#define CURE "; record it with --update-baseline"

const FileKind baseline_file = {"a baseline", "*format*=*\\[check]", .updated = true};

static const Section *find_section(const Ini *baseline, const char *kind, const char *name) {
    for (size_t i = 0; i < baseline->sections.count; i++) {
        const Section *section = &baseline->sections.items[i];
        const IniEntry *named = section_find(section, "name");
        if (str_same_name(section->kind, kind) &&
            (!name || (named && str_same_name(named->value, name))))
            return section;
    }
    return NULL;
}

/* A key that is required. */
static bool read_field(const Ini *baseline, const Section *section, const JsonField *key,
                       void *owner, Error *error) {
    const IniEntry *entry = section_find(section, key->key);
    if (!entry)
        return FAIL_AT(baseline, section->line, error, "\"%s\" is missing" CURE, key->key);
    return field_parse(&key->field, owner, entry->value, error) ||
           ini_entry_blame(baseline, entry, error);
}

/* What a check's match gave. */
typedef struct {
    uint64_t format, seed, games, digest;
    double mean, error, points, points_error;
} Record;

static const JsonField format_key = {"format", FIELD(Record, INTEGER, format),
                                     FIELD_FROM(1, INT32_MAX)};

/* The last two are only for a test of both measures. */
static const JsonField record_keys[] = {
    {"seed", FIELD(Record, INTEGER, seed), FIELD_FROM(0, SEED_MAX)},
    {"games", FIELD(Record, INTEGER, games), FIELD_FROM(2, GAMES_MAX)},
    {"digest", FIELD(Record, HASH, digest)},
    {"mean", FIELD(Record, REAL, mean), FIELD_FROM(-POINTS_LIMIT, POINTS_LIMIT)},
    {"standard-error", FIELD(Record, REAL, error), FIELD_FROM(1e-12, POINTS_LIMIT)},
    {"points", FIELD(Record, REAL, points), FIELD_FROM(-POINTS_LIMIT, POINTS_LIMIT)},
    {"points-standard-error", FIELD(Record, REAL, points_error), FIELD_FROM(1e-12, POINTS_LIMIT)},
};

bool baseline_read(const char *path, Ini *baseline, Error *error) {
    *baseline = (Ini){0};
    if (access(path, F_OK) != 0)
        return FAIL_INPUT(error, "there is no baseline at %s" CURE, path);
    if (!ini_file_read(path, baseline, error))
        return false;
    const Section *top = find_section(baseline, "defaults", NULL);
    Record record = {0};
    if (!top)
        return FAIL_INPUT(error, "%s is not a baseline" CURE, path);
    return read_field(baseline, top, &format_key, &record, error) &&
           (record.format <= BASELINE_FORMAT ||
            FAIL_INPUT(error, "%s was written by a newer arena; upgrade arena", path));
}

/* The player under test may be anything, but these must be as they were. A NULL is not written. */
typedef struct {
    struct {
        const char *key, *value;
    } items[6];
} Terms;

static Terms terms_of(const Plan *plan) {
    const PlayerPlan *players = plan->players;
    return (Terms){{{"game", plan->game},
                    {"b", players[ROLE_B].spec},
                    {"a-tc", players[ROLE_A].time_control},
                    {"b-tc", players[ROLE_B].time_control},
                    {"b-rev", players[ROLE_B].rev},
                    {"metric", metric_names[plan->test.metric]}}};
}

static bool check_term(const Ini *baseline, const Section *section, const char *key,
                       const char *now, Error *error) {
    const IniEntry *entry = section_find(section, key);
    return (entry && now ? str_same_name(entry->value, now) : !entry && !now) ||
           FAIL_AT(baseline, entry ? entry->line : section->line, error,
                   "the check was recorded with %s = %.200s, not %.200s" CURE, key,
                   entry ? entry->value : "none", now ? now : "none");
}

/* The recorded result would say nothing of games against another opponent. */
static bool check_opponent(const Ini *baseline, const Section *section, const Plan *plan,
                           Error *error) {
    const PlayerPlan *opponent = &plan->players[ROLE_B];
    AUTO(Map) files = {0};
    AUTO(Map) changes = {0};
    vector_for (entry, &section->entries) {
        if (str_same_name(entry->key, "b-file"))
            manifest_read(entry->value, &files);
        if (str_same_name(entry->key, "b-fingerprint") &&
            !str_same_name(entry->value, number_hex(opponent->fingerprint).text))
            map_add(&changes, "its version, options or program, or a file that its spec names");
    }
    manifest_find_changes(&files, plan_folder_of(plan, opponent), &changes);
    AUTO_FREE char *names = manifest_name_paths(&changes);
    return !names ||
           FAIL_AT(baseline, section->line, error,
                   "the opponent \"%.200s\" has changed since the check was recorded: %s" CURE,
                   player_plan_name(opponent), names);
}

/* What the user leaves open is as it was recorded. An older file has the defaults of its day. */
static bool take_settings(const Ini *baseline, const Section *section, Plan *plan, Error *error) {
    const char *moves = section_value(section, "opening-moves");
    const char *paired = section_value(section, "paired-seeds");
    const bool wanted = plan->paired_seeds;
    const bool given = PLAN_GIVEN(plan, paired_seeds);
    const bool ok = (PLAN_GIVEN(plan, opening_moves) ||
                     plan_set(plan, "opening-moves", moves ? moves : "4", error)) &&
                    plan_set(plan, "paired-seeds", paired ? paired : "off", error) &&
                    (!given || wanted == plan->paired_seeds ||
                     FAIL_INPUT(error, "the check was recorded with paired-seeds = %s" CURE,
                                wanted ? "off" : "on"));
    return ok || ini_file_blame(baseline, section->line, error);
}

static bool take_record(const Ini *baseline, const Section *section, Plan *plan, Error *error) {
    SequentialTest *test = &plan->test;
    Record record = {0};
    if (!section_find(section, "points"))
        test->points_margin = 0;
    for (size_t i = 0; i < COUNT_OF(record_keys) - (test->points_margin > 0 ? 0 : 2); i++)
        if (!read_field(baseline, section, &record_keys[i], &record, error))
            return false;
    plan->seed = record.seed;
    test->mean0 = record.mean - (test->mean1 - test->mean0);
    test->mean1 = record.mean;
    test->points_mean = record.points;
    test->reference = (Reference){record.games, record.digest, record.error * record.error,
                                  record.points_error * record.points_error};
    return true;
}

bool baseline_apply(const Ini *baseline, const char *name, Plan *plan, Error *error) {
    const Section *section = find_section(baseline, "check", name);
    if (!section)
        return FAIL_INPUT(error, "%s has no check \"%.200s\"" CURE, baseline->path, name);
    const Terms terms = terms_of(plan);
    for (size_t i = 0; i < COUNT_OF(terms.items); i++)
        if (!check_term(baseline, section, terms.items[i].key, terms.items[i].value, error))
            return false;
    if (!check_opponent(baseline, section, plan, error) ||
        !take_settings(baseline, section, plan, error) ||
        !check_term(baseline, section, "openings", number_hex(plan_conditions(plan)).text, error) ||
        !take_record(baseline, section, plan, error))
        return false;
    const IniEntry *order = section_find(section, "openings-order");
    plan->openings_order = ORDER_FILE;
    if (order && !plan_set(plan, order->key, order->value, error))
        return ini_file_blame(baseline, order->line, error);
    const uint64_t recorded = plan->test.reference.games;
    if (recorded > plan->games)
        return FAIL_INPUT(error, "the baseline has %s games, so n must be at least that",
                          number_count(recorded).text);
    /* Going on past the recorded lines of a file that may be sorted would compare the player with
     * itself on another kind of opening. */
    if (plan->openings_order == ORDER_FILE && plan->book && recorded / 2 < plan->book->lines)
        plan->games = recorded;
    return test_validate(&plan->test, plan->most_points, error);
}

/* In quotes, if the reader would otherwise find a comment in it. */
static void write_entry(Text *text, const char *key, const char *value) {
    if (!value)
        return;
    const char *quote = !strpbrk(value, ";#") ? "" : strchr(value, '"') ? "'" : "\"";
    text_format(text, "%s = %s%s%s\n", key, quote, value, quote);
}

/* A baseline goes to other machines, so it has only the files of the opponent's project. One that
 * has none, or that could not be watched, goes by its fingerprint. */
static void write_opponent(const Run *run, Text *text) {
    AUTO(Map) files = {0};
    manifest_read_own(run->manifests[ROLE_B], &files);
    vector_for (file, &files) {
        text_add(text, "b-file = ");
        manifest_add_line(text, file->key, *(uint64_t *)file->value);
    }
    if (files.count == 0)
        write_entry(text, "b-fingerprint", number_hex(run->plan.players[ROLE_B].fingerprint).text);
}

static void write_check(const char *name, const Run *run, Text *text) {
    const Plan *plan = &run->plan;
    const Tally *tally = &run->tally;
    const Scoreline record = tally_record(tally, BOTH_SIDES);
    const Terms terms = terms_of(plan);
    text_add(text, "\n[check]\n");
    write_entry(text, "name", name);
    write_entry(text, "a", plan->players[ROLE_A].spec);
    for (size_t i = 0; i < COUNT_OF(terms.items); i++)
        write_entry(text, terms.items[i].key, terms.items[i].value);
    if (!plan->players[ROLE_B].rev)
        write_opponent(run, text);
    write_entry(text, "openings", number_hex(plan_conditions(plan)).text);
    write_entry(text, "opening-moves", number_range(plan->opening_moves).text);
    write_entry(text, "paired-seeds", plan->paired_seeds ? "on" : "off");
    write_entry(text, "openings-order", plan->openings_order == ORDER_RANDOM ? "random" : NULL);
    text_format(text, "seed = %" PRIu64 "\n", plan->seed);
    text_format(text,
                "games = %" PRIu64 " ; %" PRIu64 " won, %" PRIu64 " drawn, %" PRIu64 " lost\n",
                tally->games, record.wins, record.draws, record.losses);
    text_format(text, "mean = %.6g\nstandard-error = %.4g\n",
                test_measure(plan->test.metric, tally, plan->most_points).value,
                sqrt(test_reference_variance(plan->test.metric, tally, plan->most_points)));
    if (plan->test.points_margin > 0)
        text_format(text, "points = %.6g\npoints-standard-error = %.4g\n",
                    tally_points(tally, plan->most_points).value,
                    sqrt(test_reference_variance(METRIC_POINTS, tally, plan->most_points)));
    write_entry(text, "digest", number_hex(tally->digest).text);
}

bool baseline_write(const Suite *suite, Text *text, Error *error) {
    text_format(text, "; Written by arena gate --update-baseline.\nformat = %d\n", BASELINE_FORMAT);
    vector_for (entry, &suite->entries) {
        const Run *run = entry->run;
        if (run->status != RUN_DONE)
            return FAIL_SYSTEM(error, "\"%s\": %s", entry->name, run->failure);
        if (tally_forfeits(&run->tally) > 0)
            return FAIL_SYSTEM(error, "\"%s\" had a forfeit; arena games %lld --forfeited says why",
                               entry->name, (long long)run->id);
        if (tally_repeats_one_pair(&run->tally))
            return FAIL_INPUT(error, "\"%s\" repeats one pair of games; vary its openings",
                              entry->name);
        write_check(entry->name, run, text);
    }
    return true;
}
