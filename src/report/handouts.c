#include "report/handouts.h"

#include "bench/store/suites.h"
#include "process/command.h"
#include "process/spawner.h"
#include "report/leaderboard.h"
#include "report/page.h"
#include "report/viewer/viewer.h"

#include <ctype.h>

/* Where an entrant has a game of some kind: of all such runs, that against the nearest rank. */
typedef struct {
    int64_t run; /* or 0 */
    size_t distance;
} Exhibit;

typedef enum { EXHIBIT_LOSS, EXHIBIT_WIN, EXHIBIT_DRAW, EXHIBIT_KINDS } ExhibitKind;

typedef struct {
    const char *name;
    Phrase alias; /* what others' pages call it, or "" for its name */
    char *folder; /* or NULL */
    bool is_built_in;
    Exhibit (*exhibits)[EXHIBIT_KINDS]; /* parallel to the ranking's tables */
} Student;

typedef struct {
    const HandoutsRequest *request;
    Store *store;
    Ranking ranking;
    Map students;  /* by name */
    Map folders;   /* the teacher's */
    Origin latest; /* of its runs */
} Class;

typedef struct {
    const Class *class;
    const Student *student;
    Page page;
    Viewer viewer;
} Handout;

/* ---- Quoting a program ----
 * A confined one knows no name and no path but those of sandbox-read. This is for the others. */

static bool is_in_name(char byte) {
    return isalnum((unsigned char)byte) || (byte & 0x80) || (byte && strchr("._-%", byte));
}

/* How much of `folder` the path at `at` has: whole names, or all that is left of it after a cut. */
static size_t shared_length(const char *at, const char *folder) {
    size_t length = 0;
    while (folder[length] && at[length] == folder[length])
        length++;
    if (is_in_name(at[length]) && at[length] != '.')
        while (length > 0 && at[length] != '/')
            length--;
    return length > 1 ? length : 0;
}

/* The student's folder becomes ".". Of any other path that begins like one of the teacher's, only
 * the file's name stays. Returns how many bytes it has stood in for. */
static size_t add_stand_in(Text *shown, const Handout *handout, const char *at, bool starts_word) {
    const char *own = handout->student->folder;
    size_t hidden = own ? shared_length(at, own) : 0;
    if (hidden > 0 && !own[hidden]) {
        text_add(shown, ".");
        return hidden + (strncmp(at + hidden, "/./", 3) == 0 ? 2 : 0);
    }
    vector_for (folder, &handout->class->folders)
        if (shared_length(at, folder->key) > hidden)
            hidden = shared_length(at, folder->key);
    if (hidden == 0 || !(starts_word || memchr(at + 1, '/', hidden - 1)))
        return 0;
    const char *name = memrchr(at + hidden, '/', strcspn(at + hidden, " \n\"':"));
    text_add(shown, CUT_MARK);
    return name ? (size_t)(name - at) : hidden;
}

/* To be freed. The rest of a line goes after a gap, where it may begin within a path, and in the
 * start of a game, where an entrant that the suite lists by name is told its opponent's. */
static char *discreet(const Handout *handout, const char *words) {
    static const char *const line_enders[] = {CUT_MARK, " more bytes]",
                                              "start-game\":", "start-game':"};
    Text shown = {0};
    for (const char *at = words; *at;) {
        const size_t hidden =
            *at == '/' ? add_stand_in(&shown, handout, at, at == words || !is_in_name(at[-1])) : 0;
        if (hidden == 0)
            text_add_char(&shown, *at);
        at += hidden ? hidden : 1;
        for (size_t i = 0; i < COUNT_OF(line_enders); i++) {
            const size_t length = strlen(line_enders[i]);
            if ((size_t)(at - words) < length || memcmp(at - length, line_enders[i], length) != 0 ||
                strchr("\n", *at))
                continue;
            text_add(&shown, i > 0 ? " " CUT_MARK : "");
            at += strcspn(at, "\n");
        }
    }
    return text_take(&shown);
}

/* The same for the end of a program's stderr, which may have been cut if it is `long_from` bytes
 * or more. */
static char *discreet_tail(const Handout *handout, const char *tail, size_t long_from) {
    AUTO_FREE char *marked = str_format("%s%s", strlen(tail) >= long_from ? CUT_MARK : "", tail);
    return discreet(handout, marked);
}

static void make_discreet(const Handout *handout, Violation *violation) {
    AUTO_FREE char *reason = discreet(handout, violation->reason);
    AUTO_FREE char *reply = discreet(handout, violation->reply);
    AUTO_FREE char *exchanges = discreet(handout, violation->exchanges);
    AUTO_FREE char *log = discreet_tail(handout, violation->log, sizeof violation->log * 7 / 8);
    str_fit(violation->reason, sizeof violation->reason, reason);
    str_fit(violation->reply, sizeof violation->reply, reply);
    str_fit(violation->exchanges, sizeof violation->exchanges, exchanges);
    str_fit(violation->log, sizeof violation->log, log);
}

/* ---- One page ---- */

static const char *name_of(const Handout *handout, const char *name) {
    const Student *student = map_find(&handout->class->students, name);
    return student && student != handout->student && *student->alias.text ? student->alias.text
                                                                          : name;
}

static void add_rank(Text *html, const Standings *standings, const Standing *own) {
    text_add(html, "<div class=card><dl class='facts large'>");
    html_part_standing(html, standings, own, "rank");
    html_part_fact(html, "Elo", leaderboard_figure(own, LEADERBOARD_ELO).text);
    if (standings->has_points)
        html_part_fact(html, "points a game", leaderboard_figure(own, LEADERBOARD_POINTS).text);
    if (!standings->balanced)
        html_part_fact(html, "against all", leaderboard_figure(own, LEADERBOARD_AGAINST_ALL).text);
    html_add(html,
             "</dl><p class=note>The score counts wins and half the draws. A lead of 100 Elo means "
             "a score of 64%s; the range is a 95%s interval.%s%s</p></div>",
             "%", "%",
             own->tied ? " The = says that the games do not separate you from a neighbour." : "",
             standings->balanced ? ""
                                 : " Not all met one another, so “against all” is the score "
                                   "that the ratings predict in a round robin.");
}

static bool add_fault(Handout *handout, const GameTable *table, const FaultCount *fault,
                      Error *error) {
    Text *html = &handout->page.body;
    ForfeitSummary summary;
    if (!store_summarise_forfeits(handout->class->store, fault->run, &summary, error))
        return false;
    html_add(html, "<div class='card troubles'><h3>%s lost: %s</h3>",
             phrase_count(fault->count, "game").text, cause_name(fault->cause));
    for (size_t i = 0; i < summary.count; i++) {
        Forfeit *example = &summary.groups[i].example;
        if (example->game != fault->game || example->violation.cause != fault->cause)
            continue;
        make_discreet(handout, &example->violation);
        text_add(html, "<p class=note>One of them:</p>");
        html_part_evidence(html, table->game, &example->violation, "");
    }
    text_add(html, "</div>");
    return true;
}

/* Ends `text` at `separator`, and returns what came after that; NULL if it has none. */
static char *split_at(char *text, const char *separator) {
    char *found = strstr(text, separator);
    if (found)
        *found = '\0';
    return found ? found + strlen(separator) : NULL;
}

/* The reason was written for the teacher's terminal, with the program's output at its end. */
static void add_withdrawal(Handout *handout, const char *stored, bool has_faults) {
    Text *html = &handout->page.body;
    AUTO_FREE char *reason = str_copy(stored);
    char *errors = split_at(reason, VIOLATION_STDERR);
    char *output = errors ? NULL : split_at(reason, ERROR_QUOTE);
    const char *no_start = split_at(reason, "\" did not start: ");
    const char *no_build = split_at(reason, " does not build: ");
    const char *other = strncmp(reason, "player \"", 8) == 0 ? split_at(reason, "\": ") : NULL;
    text_add(html, "<div class='card troubles'><h3>Withdrawn, and so not ranked</h3>");
    if (has_faults && !no_start) {
        text_add(html, "<p>Your program forfeited game after game, as shown below.</p></div>");
        return;
    }
    AUTO_FREE char *cause = discreet(handout, no_start   ? no_start
                                              : no_build ? no_build
                                              : other    ? other
                                                         : reason);
    html_add(html, "<p>Your program %s: %s</p>",
             no_start   ? "did not start"
             : no_build ? "does not build"
                        : "could not play",
             cause);
    if (errors && *errors)
        errors[strlen(errors) - 1] = '\0'; /* the closing quote */
    AUTO(Text) lines = {0};
    for (char *next = NULL; output; output = next) {
        next = split_at(output, ERROR_QUOTE);
        text_format(&lines, "%s\n", output);
    }
    AUTO_FREE char *quoted = errors ? discreet_tail(handout, errors, VIOLATION_STDERR_SHOWN)
                                    : discreet(handout, text_string(&lines));
    if (errors)
        text_add(html, "<p class=note>The end of its stderr:</p>");
    if (*quoted)
        html_add_lines(html, "quoted", quoted);
    text_add(html, "</div>");
}

static void add_opponents(Handout *handout, const Standings *standings, size_t own) {
    Text *html = &handout->page.body;
    text_add(html, "<div class=card><h3>Against each opponent</h3>");
    AUTO(Table) table = table_new(">|opponent|>won, drawn, lost|~your score|");
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *other = &standings->players[i];
        const Pairing pairing = standings_pairing(standings, own, i);
        if (pairing.games == 0)
            continue;
        const Scoreline record = pairing.evidence.record;
        table_cell(&table, "%zu%s", other->rank, other->tied ? "=" : "");
        table_cell(&table, "%s", name_of(handout, other->name));
        table_cell(&table, "%s – %s – %s", number_count(record.wins).text,
                   number_count(record.draws).text, number_count(record.losses).text);
        table_cell(&table, "%s", phrase_score(pairing.evidence.score).text);
        Text bar = {0};
        text_format(&bar, "<i style='width: %.1f%%'></i>", 100 * pairing.evidence.score.value);
        table_mark_up(table_cell(&table, "%s", ""), "bar", &bar);
    }
    table_write_html(&table, html);
    text_add(html, "</div>");
}

typedef struct {
    Handout *handout;
    Replay replay;
    Role own;
    const char *heading;
} Showing;

static bool add_game(void *context, const StoredGame *game, Error *error) {
    Showing *showing = context;
    const Run *run = showing->replay.run;
    Transcript *transcript = &showing->replay.transcript;
    if (!replay_stored_game(&showing->replay, game, error))
        return false;
    for (Ply *ply = transcript->plies; ply < transcript->plies + transcript->count; ply++)
        if (ply->role != showing->own) /* the opponent's scores are its output */
            ply->note = (MoveNote){0};
    ViewedGame viewed = {
        .game = showing->replay.rules.game, .stored = game, .transcript = transcript};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        viewed.names[role] = name_of(showing->handout, run_player_name(run, role));
    AUTO_FREE char *title =
        str_format("%s against %s", showing->heading, viewed.names[!showing->own]);
    viewed.title = title;
    Text *html = &showing->handout->page.body;
    text_add(html, "<div class=card>");
    viewer_add_game(&showing->handout->viewer, html, &viewed);
    text_add(html, "</div>");
    return true;
}

/* The longest game is the most contested. A page is still of use without it. */
static void add_exhibit(Handout *handout, int64_t id, ExhibitKind kind) {
    static const char *const headings[] = {"A loss", "A win", "A draw"};
    const Class *class = handout->class;
    Error error = {0};
    AUTO(Run) *run = store_load_run(class->store, id, &error);
    Showing showing = {.handout = handout, .heading = headings[kind]};
    if (run && replay_open(&showing.replay, class->request->runner, run, &error)) {
        showing.own =
            str_equal(run_player_name(run, ROLE_A), handout->student->name) ? ROLE_A : ROLE_B;
        const bool a_won = (kind == EXHIBIT_WIN) == (showing.own == ROLE_A);
        const GameFilter filter = {
            .run = id,
            .kind = kind == EXHIBIT_DRAW ? GAMES_DRAWN
                    : a_won              ? GAMES_WON
                                         : GAMES_LOST,
            .longest_first = true,
            .limit = 1,
        };
        store_each_game(class->store, &filter, add_game, &showing, &error);
    }
    if (error.kind != ERROR_NONE)
        sink_say(&class->request->runner->sink, EVENT_WARNING, "the page of %s lacks a game: %s",
                 handout->student->name, error.message);
    replay_close(&showing.replay);
}

static bool add_table(Handout *handout, size_t index, Error *error) {
    const Ranking *ranking = &handout->class->ranking;
    const char *name = handout->student->name;
    const GameTable *table = &ranking->tables[index];
    const Standings *standings = &table->standings;
    const size_t own = standings_find_name(standings, name);
    const bool is_ranked = own < standings->player_count;
    const Part part =
        page_open_section(&handout->page, phrase_format("game-%zu", index).text, table->game, "");
    if (is_ranked)
        add_rank(&handout->page.body, standings, &standings->players[own]);
    const Faults *faults = ranking_faults(table, name);
    const Withdrawal *withdrawal = suite_find_withdrawal(ranking->suite, table->game, name);
    if (withdrawal)
        add_withdrawal(handout, withdrawal->reason, faults != NULL);
    for (size_t i = 0; faults && i < faults->count; i++)
        if (!add_fault(handout, table, &faults->items[i], error))
            return false;
    if (is_ranked)
        add_opponents(handout, standings, own);
    for (ExhibitKind kind = 0; kind < EXHIBIT_KINDS; kind++)
        if (handout->student->exhibits[index][kind].run)
            add_exhibit(handout, handout->student->exhibits[index][kind].run, kind);
    page_close(&handout->page, part);
    return true;
}

static bool write_page(const Class *class, const Student *student, const char *path, Error *error) {
    Handout handout = {.class = class, .student = student, .page.is_handout = true};
    html_add(&handout.page.title, "%s", student->name);
    text_format(&handout.page.masthead, "<p class=note>Played on %.10s%s.</p>",
                class->latest.started_at,
                class->ranking.unfinished ? "; not final, for some matches are unfinished" : "");
    bool ok = true;
    for (size_t i = 0; ok && i < class->ranking.count; i++)
        ok = add_table(&handout, i, error);
    viewer_finish(&handout.viewer, &handout.page.body);
    ok = ok && page_write(&handout.page, path, NULL, error);
    page_free(&handout.page);
    return ok;
}

/* ---- The class: who is in it, and which of their games are shown ---- */

static void class_free(Class *class) {
    vector_for (entry, &class->students) {
        Student *student = entry->value;
        free(student->folder);
        free(student->exhibits);
    }
    map_free(&class->students);
    map_free(&class->folders);
    ranking_close(&class->ranking);
}
CLEANUP_VALUE(Class, class_free);

static void enrol(Class *class, const char *name, const char *spec) {
    Student *student = map_at(&class->students, name, Student);
    if (student->name)
        return;
    *student = (Student){.name = name, .is_built_in = spec && spec_is_built_in(spec)};
    student->exhibits = memory_new(class->ranking.count, sizeof *student->exhibits);
    if (class->request->anonymous && !student->is_built_in)
        student->alias = phrase_format("classmate %zu", class->students.count);
}

/* A withdrawn player counts as the last, and its games are shown only to itself. */
static void offer_exhibits(Student *student, const Ranking *ranking, const Run *run, Role role) {
    const GameTable *table = ranking_table(ranking, run->plan.game);
    const size_t ranked = table->standings.player_count;
    const size_t own = standings_find_name(&table->standings, student->name);
    const size_t other = standings_find_name(&table->standings, run_player_name(run, !role));
    if (other == ranked && own < ranked)
        return;
    const Scoreline line = tally_record(&run->tally, BOTH_SIDES);
    const uint64_t counts[EXHIBIT_KINDS] = {role == ROLE_A ? line.losses : line.wins,
                                            role == ROLE_A ? line.wins : line.losses, line.draws};
    const uint64_t forfeited[EXHIBIT_KINDS] = {run->tally.forfeits[role],
                                               run->tally.forfeits[!role]};
    for (ExhibitKind kind = 0; kind < EXHIBIT_KINDS; kind++) {
        /* A game that was played out shows more than one that was forfeited. */
        const size_t penalty = forfeited[kind] == counts[kind] ? 2 : forfeited[kind] > 0;
        const size_t distance = (own < other ? other - own : own - other) + penalty * ranked;
        Exhibit *exhibit = &student->exhibits[table - ranking->tables][kind];
        if (counts[kind] > 0 && (!exhibit->run || distance < exhibit->distance))
            *exhibit = (Exhibit){run->id, distance};
    }
}

/* A folder on each line, or NULL. A program may know one by the path that has no links. */
static void note_folders(Class *class, const char *lines) {
    AUTO_FREE char *copy = str_copy(lines);
    for (char *rest = copy; rest;) {
        const char *folder = strsep(&rest, "\n");
        AUTO_FREE char *real = map_add(&class->folders, folder) ? realpath(folder, NULL) : NULL;
        if (real)
            map_add(&class->folders, real);
    }
}

static void survey_run(Class *class, const Run *run) {
    const Plan *plan = &run->plan;
    note_folders(class, plan->directory);
    note_folders(class, plan->sandbox_read);
    if (strcmp(run->origin.started_at, class->latest.started_at) > 0)
        class->latest = run->origin;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const char *folder = plan->players[role].directory;
        Student *student = map_find(&class->students, run_player_name(run, role));
        note_folders(class, folder);
        if (student && folder && !student->folder)
            student->folder = file_real_path(folder);
        if (student && !plan->summary_only)
            offer_exhibits(student, &class->ranking, run, role);
    }
}

static bool survey_class(Class *class, Error *error) {
    const Ranking *ranking = &class->ranking;
    Suite *suite = ranking->suite;
    AUTO_FREE char *python = environment_python_folder();
    note_folders(class, python);
    note_folders(class, getenv("HOME"));
    /* In the order of the ranking, so that an alias gives away nothing of a name. */
    for (const GameTable *table = ranking->tables; table < ranking->tables + ranking->count;
         table++)
        for (size_t i = 0; i < table->standings.player_count; i++)
            enrol(class, table->standings.players[i].name, table->standings.players[i].spec);
    vector_for (withdrawal, &suite->withdrawals)
        enrol(class, withdrawal->player, NULL);
    vector_for (entry, &suite->entries) {
        if (!store_open_entry(class->store, entry, error))
            return false;
        if (entry->run)
            survey_run(class, entry->run);
        suite_close_entry(suite, entry);
    }
    return true;
}

/* Names that differ only in letter case, or in what a file's name cannot hold, get a number. */
static char *path_for(const Student *student, const char *folder, Map *taken) {
    char stem[200];
    str_fit(stem, sizeof stem, student->name);
    for (char *at = stem; *at; at++)
        if (strchr("/\\:*?\"<>|", *at) || iscntrl((unsigned char)*at) || (at == stem && *at == '.'))
            *at = '_';
    for (unsigned copy = 1;; copy++) {
        AUTO_FREE char *file =
            copy == 1 ? str_format("%s.html", stem) : str_format("%s (%u).html", stem, copy);
        AUTO_FREE char *path = file_path_in(folder, file);
        for (char *at = file; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        if (map_add(taken, file))
            return TAKE(path);
    }
}

/* Built-in players are the teacher's yardsticks, unless there is nobody else. */
static bool write_pages(const Class *class, json_t *pages, Error *error) {
    const ReportRequest *request = &class->request->report;
    const char *only = request->filter.player;
    if (only && !map_find(&class->students, only))
        return FAIL_INPUT(error, "suite %lld has no player \"%.200s\"; arena standings lists them",
                          (long long)class->ranking.suite->id, only);
    bool any_outside = false;
    vector_for (entry, &class->students)
        any_outside |= !((const Student *)entry->value)->is_built_in;
    AUTO(Map) taken = {0};
    vector_for (entry, &class->students) {
        const Student *student = entry->value;
        AUTO_FREE char *path = path_for(student, request->folder, &taken);
        if (only ? !str_equal(only, student->name) : student->is_built_in && any_outside)
            continue;
        if (!write_page(class, student, path, error))
            return false;
        json_array_append_new(pages, json_pack("{so so}", "player", json_from_text(student->name),
                                               "page", json_from_text(path)));
    }
    return true;
}

json_t *handouts_write(const HandoutsRequest *request, Error *error) {
    const RunFilter *filter = &request->report.filter;
    AUTO(Class) class = {.request = request, .store = request->report.store};
    json_auto_t *pages = json_array();
    int64_t suite = 0;
    if (!ranking_find_suite(class.store, filter->suite, filter->label, &suite, error) ||
        !ranking_open(&class.ranking, class.store, suite, error) || !survey_class(&class, error) ||
        !write_pages(&class, pages, error))
        return NULL;
    return TAKE(pages);
}
