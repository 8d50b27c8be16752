/* The class: who is in it, and which of their games are shown. */
#include "base/str.h"
#include "bench/store/entries.h"
#include "report/handouts/handout.h"

#include <ctype.h>
#include <stdlib.h>

static void enrol(Class *class, const char *name, const char *spec) {
    if (class_student(class, name))
        return;
    class->students =
        memory_reserve(class->students, &class->capacity, class->count + 1, sizeof(Student));
    Student *student = &class->students[class->count++];
    *student = (Student){.name = name, .is_built_in = spec && spec_is_built_in(spec)};
    student->exhibits = memory_new(class->ranking.count, sizeof *student->exhibits);
    student->alias = class->request->anonymous && !student->is_built_in
                         ? str_format("classmate %zu", class->count)
                         : str_copy(name);
}

/* In the order of the ranking, so that an alias gives away nothing of a name. */
static void enrol_all(Class *class) {
    const Ranking *ranking = &class->ranking;
    for (const GameTable *table = ranking->tables; table < ranking->tables + ranking->count;
         table++)
        for (size_t i = 0; i < table->standings.player_count; i++)
            enrol(class, table->standings.players[i].name, table->standings.players[i].spec);
    for (size_t i = 0; i < ranking->suite->withdrawal_count; i++)
        enrol(class, ranking->suite->withdrawals[i].player, NULL);
}

static void offer_exhibits(Student *student, const Ranking *ranking, const Run *run, Role role) {
    const GameTable *table = ranking_table(ranking, run->spec.game);
    const size_t own = standings_find_name(&table->standings, student->name);
    const size_t other = standings_find_name(&table->standings, run_player_name(run, !role));
    if (own == table->standings.player_count || other == table->standings.player_count)
        return;
    const Scoreline line = tally_record(&run->tally, BOTH_SIDES);
    const uint64_t counts[EXHIBIT_KINDS] = {role == ROLE_A ? line.losses : line.wins,
                                            role == ROLE_A ? line.wins : line.losses, line.draws};
    const uint64_t forfeited[EXHIBIT_KINDS] = {run->tally.forfeits[role],
                                               run->tally.forfeits[!role]};
    for (ExhibitKind kind = 0; kind < EXHIBIT_KINDS; kind++) {
        /* A game that was played out shows more than one that was forfeited. */
        const size_t penalty = forfeited[kind] == counts[kind] ? 2 : forfeited[kind] > 0;
        const size_t distance =
            (own < other ? other - own : own - other) + penalty * table->standings.player_count;
        Exhibit *exhibit = &student->exhibits[table - ranking->tables][kind];
        if (counts[kind] > 0 && (!exhibit->run || distance < exhibit->distance))
            *exhibit = (Exhibit){run->id, distance};
    }
}

static void hide_folder(Class *class, const char *folder) {
    for (size_t i = 0; i < class->redaction.count; i++)
        if (str_equal(class->redaction.items[i].hidden, folder))
            return;
    redaction_add(&class->redaction, folder, "…");
}

static bool survey_runs(Class *class, Error *error) {
    Suite *suite = class->ranking.suite;
    for (SuiteEntry *entry = suite->entries; entry < suite->entries + suite->count; entry++) {
        if (!store_open_entry(class->store, entry, error))
            return false;
        for (Role role = ROLE_A; entry->run && role <= ROLE_B; role++) {
            const MatchSpec *spec = &entry->run->spec;
            Student *student = class_student(class, run_player_name(entry->run, role));
            hide_folder(class, spec->directory);
            if (strcmp(entry->run->origin.started_at, class->latest.started_at) > 0)
                class->latest = entry->run->origin;
            if (student && !student->directory)
                student->directory = str_copy(spec->players[role].directory);
            if (student && !spec->summary_only)
                offer_exhibits(student, &class->ranking, entry->run, role);
        }
        suite_close_entry(entry);
    }
    return true;
}

/* Names that differ only in letter case, or in what a file's name cannot hold, get a number. */
static char *path_for(const Student *student, const char *folder, json_t *taken) {
    char stem[200];
    str_fit(stem, sizeof stem, student->name);
    for (char *at = stem; *at; at++)
        if (strchr("/\\:*?\"<>|", *at) || iscntrl((unsigned char)*at) || (at == stem && *at == '.'))
            *at = '_';
    for (unsigned copy = 1;; copy++) {
        char *file =
            copy == 1 ? str_format("%s.html", stem) : str_format("%s (%u).html", stem, copy);
        char *path = file_path_in(folder, file);
        for (char *at = file; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        const bool is_free = !json_object_get(taken, file);
        json_object_set_new_nocheck(taken, file, json_true());
        free(file);
        if (is_free)
            return path;
        free(path);
    }
}

/* Built-in players are the teacher's yardsticks, unless there is nobody else. */
static json_t *write_all(Class *class, Error *error) {
    const ReportRequest *request = &class->request->report;
    bool any_outside = false;
    for (size_t i = 0; i < class->count; i++)
        any_outside |= !class->students[i].is_built_in;
    json_t *pages = json_array();
    json_t *taken = json_object();
    bool ok = !request->filter.player || class_student(class, request->filter.player) ||
              FAIL_INPUT(error, "suite %lld has no player \"%.200s\"; arena standings lists them",
                         (long long)class->ranking.suite->id, request->filter.player);
    for (const Student *each = class->students; ok && each < class->students + class->count;
         each++) {
        char *path = path_for(each, request->folder, taken);
        if (request->filter.player ? str_equal(request->filter.player, each->name)
                                   : !each->is_built_in || !any_outside) {
            ok = handout_write(class, each, path, error);
            json_array_append_new(pages, json_pack("{so so}", "player", json_from_text(each->name),
                                                   "page", json_from_text(path)));
        }
        free(path);
    }
    json_decref(taken);
    if (!ok)
        json_decref(pages);
    return ok ? pages : NULL;
}

json_t *handouts_write(const HandoutsRequest *request, Error *error) {
    const RunFilter *filter = &request->report.filter;
    Class class = {.request = request, .store = request->report.store};
    int64_t suite = 0;
    json_t *pages = NULL;
    if (ranking_find_suite(class.store, filter->suite, filter->label, &suite, error) &&
        ranking_open(&class.ranking, class.store, suite, error)) {
        enrol_all(&class);
        hide_folder(&class, getenv("HOME"));
        pages = survey_runs(&class, error) ? write_all(&class, error) : NULL;
    }
    for (Student *each = class.students; each < class.students + class.count; each++) {
        free(each->alias);
        free(each->directory);
        free(each->exhibits);
    }
    free(class.students);
    redaction_keep(&class.redaction, 0);
    ranking_close(&class.ranking);
    return pages;
}
