#include "report/handouts/handout.h"

#include "base/str.h"
#include "bench/match/trust.h"
#include "report/page.h"
#include "report/sections/html_parts.h"
#include "report/viewer/viewer.h"

typedef struct {
    Class *class;
    const Student *student;
    Page page;
    Viewer viewer;
} Handout;

Student *class_student(const Class *class, const char *name) {
    for (Student *each = class->students; each < class->students + class->count; each++)
        if (str_equal(each->name, name))
            return each;
    return NULL;
}

static const char *name_of(const Handout *handout, const char *name) {
    const Student *student = class_student(handout->class, name);
    return student && student != handout->student ? student->alias : name;
}

/* Adds and frees HTML that quotes a program or names a file. */
static void add_redacted(Handout *handout, Text *html) {
    redaction_apply(&handout->class->redaction, text_string(html), &handout->page.body);
    text_free(html);
}

static void add_rank(Text *html, const Standings *standings, const Standing *own) {
    text_add(html, "<div class=card><dl class='facts large'>");
    html_part_standing(html, standings, own, "rank");
    html_part_fact(html, "Elo", own->is_anchor ? "0 (the anchor)" : phrase_elo(own->elo).text);
    if (!standings->balanced)
        html_part_fact(html, "against all",
                       phrase_format("%.1f%%", 100 * own->expected_score).text);
    html_add(html,
             "</dl><p class=note>The score counts wins and half the draws. A lead of 100 Elo means "
             "a score of 64%s; the range is a 95%s interval.%s%s</p></div>",
             "%", "%",
             own->tied ? " The = says that the games do not separate you from a neighbour." : "",
             standings->balanced ? ""
                                 : " Not all met one another, so “against all” is the score "
                                   "that the ratings predict in a round robin.");
}

/* The start of a game is the one message that passes on what the other program has written: the
 * name that it gives itself. */
static void drop_opponents_words(char *exchanges) {
    for (const char *at = NULL; (at = strstr(exchanges, "> {\"start-game\""));) {
        const char *rest = strchr(at, '\n') ? strchr(at, '\n') + 1 : "";
        memmove(exchanges, rest, strlen(rest) + 1);
    }
}

static bool add_fault(Handout *handout, const GameTable *table, const char *cause,
                      const json_t *fault, Error *error) {
    html_add(&handout->page.body, "<div class='card troubles'><h3>%s lost: %s</h3>",
             phrase_count(json_count_at(fault, "count"), "game").text, cause);
    ForfeitSummary summary;
    const bool ok = store_summarise_forfeits(handout->class->store,
                                             (int64_t)json_count_at(fault, "run"), &summary, error);
    Text html = {0};
    for (size_t i = 0; ok && i < summary.count; i++) {
        Forfeit *example = &summary.groups[i].example;
        if (example->game != json_count_at(fault, "game") ||
            !str_equal(cause, cause_name(example->violation.cause)))
            continue;
        drop_opponents_words(example->violation.exchanges);
        text_add(&html, "<p class=note>One of them:</p>");
        html_part_evidence(&html, table->game, &example->violation, "");
    }
    add_redacted(handout, &html);
    text_add(&handout->page.body, "</div>");
    return ok;
}

static bool add_troubles(Handout *handout, const GameTable *table, Error *error) {
    const Suite *suite = handout->class->ranking.suite;
    for (const Withdrawal *each = suite->withdrawals;
         each < suite->withdrawals + suite->withdrawal_count; each++) {
        if (!str_equal(each->game, table->game) || !str_equal(each->player, handout->student->name))
            continue;
        text_add(&handout->page.body,
                 "<div class='card troubles'><h3>Withdrawn, and so not ranked</h3>");
        Text html = {0};
        html_add_lines(&html, "quoted", each->reason);
        add_redacted(handout, &html);
        text_add(&handout->page.body, "</div>");
    }
    const char *cause = NULL;
    json_t *fault = NULL;
    json_object_foreach (json_object_get(table->faults, handout->student->name), cause, fault)
        if (!add_fault(handout, table, cause, fault, error))
            return false;
    return true;
}

static void add_opponents(Handout *handout, const Standings *standings, size_t own) {
    Text *html = &handout->page.body;
    text_add(html, "<div class=card><h3>Against each opponent</h3>");
    html_begin_table(html, "|opponent|>won, drawn, lost|>your score|");
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *other = &standings->players[i];
        const Pairing pairing = standings_pairing(standings, own, i);
        if (pairing.games == 0)
            continue;
        text_format(html, "<tr><td class=n>%zu%s", other->rank, other->tied ? "=" : "");
        html_add(html, "<td class=name>%s<td class=n>%s – %s – %s<td class=n>",
                 name_of(handout, other->name), number_count(pairing.evidence.record.wins).text,
                 number_count(pairing.evidence.record.draws).text,
                 number_count(pairing.evidence.record.losses).text);
        html_part_estimate(html, phrase_score(pairing.evidence.score));
        text_format(html, "<td class=bar><i style='width: %.1f%%'></i>\n",
                    100 * pairing.evidence.score.value);
    }
    html_end_table(html);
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
    char *title = str_format("%s against %s", showing->heading, viewed.names[!showing->own]);
    viewed.title = title;
    Text *html = &showing->handout->page.body;
    text_add(html, "<div class=card>");
    viewer_add_game(&showing->handout->viewer, html, &viewed);
    text_add(html, "</div>");
    free(title);
    return true;
}

/* The longest game is the most contested. A page is still of use without it. */
static void add_exhibit(Handout *handout, int64_t id, ExhibitKind kind) {
    static const char *const headings[] = {"A loss", "A win", "A draw"};
    const Class *class = handout->class;
    Error error = {0};
    Run *run = store_load_run(class->store, id, &error);
    Showing showing = {.handout = handout, .heading = headings[kind]};
    if (run && trust_lend(run, class->request->loader, class->request->trusts, &error) &&
        replay_open(&showing.replay, run, &error)) {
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
        class->request->warn("the page of %s lacks a game: %s", handout->student->name,
                             error.message);
    replay_close(&showing.replay);
    run_free(run);
}

static bool add_table(Handout *handout, size_t index, Error *error) {
    const GameTable *table = &handout->class->ranking.tables[index];
    const Standings *standings = &table->standings;
    const size_t own = standings_find_name(standings, handout->student->name);
    const bool is_ranked = own < standings->player_count;
    const Part part =
        page_open_section(&handout->page, phrase_format("game-%zu", index).text, table->game, "");
    if (is_ranked)
        add_rank(&handout->page.body, standings, &standings->players[own]);
    const bool ok = add_troubles(handout, table, error);
    if (is_ranked)
        add_opponents(handout, standings, own);
    for (ExhibitKind kind = 0; ok && kind < EXHIBIT_KINDS; kind++)
        if (handout->student->exhibits[index][kind].run)
            add_exhibit(handout, handout->student->exhibits[index][kind].run, kind);
    page_close(&handout->page, part);
    return ok;
}

bool handout_write(Class *class, const Student *student, const char *path, Error *error) {
    Handout handout = {.class = class, .student = student, .page.is_handout = true};
    const size_t shared = class->redaction.count;
    char *dotted = student->directory ? str_format("%s/.", student->directory) : NULL;
    redaction_add(&class->redaction, student->directory, ".");
    redaction_add(&class->redaction, dotted, ".");
    free(dotted);
    for (const Student *other = class->students; other < class->students + class->count; other++)
        if (other != student && !str_equal(other->name, other->alias))
            redaction_add(&class->redaction, other->name, other->alias);
    html_add(&handout.page.title, "%s", student->name);
    text_format(&handout.page.masthead, "<p class=note>Played on %.10s%s.</p>",
                class->latest.started_at,
                class->ranking.unfinished ? "; not final, for some matches are unfinished" : "");
    bool ok = true;
    for (size_t i = 0; ok && i < class->ranking.count; i++)
        ok = add_table(&handout, i, error);
    viewer_finish(&handout.viewer, &handout.page.body);
    ok = ok && page_write(&handout.page, path, NULL, error);
    redaction_keep(&class->redaction, shared);
    page_free(&handout.page);
    return ok;
}
