#include "report/handouts.h"

#include "bench/store/suites.h"
#include "process/command.h"
#include "process/spawner.h"
#include "report/leaderboard.h"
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
    Store *store;
    const Runner *runner;
    bool anonymous;
    Ranking ranking;
    Map students;  /* by name */
    Map folders;   /* the teacher's */
    Origin latest; /* of its runs */
} Class;

typedef struct {
    const Class *class;
    const Student *student;
    Page *page;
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
    text_add(html, "<div class=card>");
    leaderboard_write_player(html, standings, own, "rank");
    html_note(html,
              "The score counts wins and half the draws. A lead of 100 Elo means a score of "
              "64%%; the range is a 95%% interval.%s%s",
              own->tied ? " The = says that the games do not separate you from a neighbour." : "",
              standings->balanced ? ""
                                  : " Not all met one another, so “against all” is the score "
                                    "that the ratings predict in a round robin.");
    text_add(html, "</div>");
}

static bool add_fault(const Handout *handout, const char *game, const Version *own, Cause cause,
                      Error *error) {
    Text *html = &handout->page->body;
    Violation violation;
    if (!ranking_find_fault(handout->class->store, own, cause, &violation, error))
        return false;
    html_add(html, "<div class='card troubles'><h3>%s lost: %s</h3>",
             phrase_count(own->faults[cause].count, "game").text, cause_name(cause));
    if (cause_forfeits(cause)) {
        make_discreet(handout, &violation);
        html_note(html, "One of them:");
        html_evidence(html, game, &violation, "");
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
static void add_withdrawal(const Handout *handout, const char *stored, bool has_faults) {
    Text *html = &handout->page->body;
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
    const char *what = no_start ? "did not start" : no_build ? "does not build" : "could not play";
    const char *why = no_start ? no_start : no_build ? no_build : other;
    AUTO_FREE char *cause = discreet(handout, why ? why : reason);
    html_add(html, "<p>Your program %s: %s</p>", what, cause);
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

static void add_opponents(const Handout *handout, const Standings *standings, const Standing *own) {
    AUTO(Table) table = table_new(">|opponent|>won, drawn, lost|~your score|");
    vector_for (other, &standings->players) {
        const Evidence evidence = standings_pairing(standings, own, other).evidence;
        if (scoreline_games(evidence.record) == 0)
            continue;
        table_cell(&table, "%zu%s", other->rank, other->tied ? "=" : "");
        table_cells(&table, name_of(handout, other->version->name),
                    leaderboard_record(evidence.record).text, phrase_score(evidence.score).text,
                    "");
        Text bar = {0};
        html_add(&bar, "<i style='width: %.1f%%'></i>", 100 * evidence.score.value);
        table_mark_up(table_last_row(&table, 4), "bar", &bar);
    }
    html_card(&handout->page->body, "Against each opponent", &table);
}

/* The longest game is the most contested. */
static bool add_exhibit(const Handout *handout, int64_t id, ExhibitKind kind, Error *error) {
    static const char *const headings[] = {"A loss", "A win", "A draw"};
    const Class *class = handout->class;
    AUTO(Run) *run = store_load_run(class->store, id, error);
    if (!run)
        return false;
    const bool is_a = str_equal(run_player_name(run, ROLE_A), handout->student->name);
    ViewedGame viewed = {.hides_notes = {!is_a, is_a}};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        viewed.names[role] = name_of(handout, run_player_name(run, role));
    AUTO_FREE char *title = str_format("%s against %s", headings[kind], viewed.names[is_a]);
    viewed.title = title;
    const GameKind decisive = (kind == EXHIBIT_WIN) == is_a ? GAMES_WON : GAMES_LOST;
    const GameFilter filter = {.kind = kind == EXHIBIT_DRAW ? GAMES_DRAWN : decisive,
                               .longest_first = true};
    return viewer_add_stored(handout->page, viewed, class->runner, run, class->store, filter,
                             error);
}

static bool add_table(const Handout *handout, size_t index, Error *error) {
    const Ranking *ranking = &handout->class->ranking;
    const char *name = handout->student->name;
    const Standings *table = &ranking->tables.items[index];
    const Version *version = standings_find_version(table, name);
    bool has_faults = false;
    for (Cause cause = 0; cause <= CAUSE_OUT_OF_TIME; cause++)
        has_faults |= version->faults[cause].count > 0;
    const Standing *own = standings_find_name(table, name);
    page_section(handout->page, phrase_format("game-%zu", index).text, table->game, "");
    if (own)
        add_rank(&handout->page->body, table, own);
    const Withdrawal *withdrawal = suite_find_withdrawal(ranking->suite, table->game, name);
    if (withdrawal)
        add_withdrawal(handout, withdrawal->reason, has_faults);
    for (Cause cause = 0; cause <= CAUSE_OUT_OF_TIME; cause++)
        if (version->faults[cause].count > 0 &&
            !add_fault(handout, table->game, version, cause, error))
            return false;
    if (own)
        add_opponents(handout, table, own);
    for (ExhibitKind kind = 0; kind < EXHIBIT_KINDS; kind++) {
        const int64_t run = handout->student->exhibits[index][kind].run;
        Error lack; /* the page is still of use */
        if (run && !add_exhibit(handout, run, kind, &lack))
            sink_say(&handout->class->runner->sink, EVENT_WARNING,
                     "the page of %s lacks a game: %s", name, lack.message);
    }
    return true;
}

static bool write_page(const Class *class, const Student *student, const char *path, Error *error) {
    AUTO(Page) page = {.kind = PAGE_HANDOUT};
    html_add(&page.title, "%s", student->name);
    html_note(&page.masthead, "Played on %s%s.",
              phrase_format("%.10s", class->latest.started_at).text,
              class->ranking.unfinished ? "; not final, for some matches are unfinished" : "");
    for (size_t i = 0; i < class->ranking.tables.count; i++)
        if (!add_table(&(Handout){class, student, &page}, i, error))
            return false;
    return page_write(&page, path, NULL, error);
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
    ranking_free(&class->ranking);
}
CLEANUP_VALUE(Class, class_free);

static void enrol(Class *class, const char *name, const char *spec) {
    Student *student = map_at(&class->students, name, Student);
    if (student->name)
        return;
    *student = (Student){.name = name, .is_built_in = spec && spec_is_built_in(spec)};
    student->exhibits = memory_new(class->ranking.tables.count, sizeof *student->exhibits);
    if (class->anonymous && !student->is_built_in)
        student->alias = phrase_format("classmate %zu", class->students.count);
}

/* A withdrawn player counts as the last. */
static size_t place_of(const Standings *standings, const char *name) {
    const Standing *player = standings_find_name(standings, name);
    return player ? (size_t)(player - standings->players.items) : standings->players.count;
}

/* A withdrawn player's games are shown only to itself. */
static void offer_exhibits(Student *student, const Ranking *ranking, const Run *run, Role role) {
    const Standings *table = ranking_table(ranking, run->plan.game);
    const size_t ranked = table->players.count;
    const size_t own = place_of(table, student->name);
    const size_t other = place_of(table, run_player_name(run, !role));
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
        Exhibit *exhibit = &student->exhibits[table - ranking->tables.items][kind];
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
    vector_for (table, &ranking->tables)
        vector_for (player, &table->players)
            enrol(class, player->version->name, player->version->spec);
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
static bool write_pages(const Class *class, const ReportRequest *request, json_t *pages,
                        Error *error) {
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

json_t *handouts_write(const ReportRequest *request, bool anonymous, const Runner *runner,
                       Error *error) {
    const RunFilter *filter = &request->filter;
    AUTO(Class) class = {request->store, runner, .anonymous = anonymous};
    json_auto_t *pages = json_array();
    const bool ok =
        ranking_open(&class.ranking, class.store, filter->suite, filter->label, error) &&
        survey_class(&class, error) && write_pages(&class, request, pages, error);
    return ok ? json_pack("{sO}", "handouts", pages) : NULL;
}
