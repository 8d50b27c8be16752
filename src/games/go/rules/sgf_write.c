#include "base/str.h"
#include "base/utf8.h"
#include "base/version.h"
#include "games/go/rules/options.h"
#include "games/go/rules/sgf.h"
#include "games/go/rules/text.h"

#include <stdlib.h>

enum { POINTS_A_LINE = 12 };

static const char special[] = "]\\"; /* within a value */

static void add_words(Text *text, const char *property, const char *words) {
    if (!words)
        return;
    text_format(text, "%s[", property);
    utf8_add_escaped(text, words, special);
    text_add_char(text, ']');
}

/* Unlike other text, a comment keeps its lines. */
static void add_comment(Text *text, const char *comment) {
    if (!comment)
        return;
    char *copy = str_copy(comment);
    text_add(text, "C[");
    for (char *rest = copy; rest;) {
        utf8_add_escaped(text, strsep(&rest, "\n"), special);
        text_add_char(text, rest ? '\n' : ']');
    }
    free(copy);
}

static void add_point(Text *text, const Go *position, unsigned cell) {
    text_format(text, "[%c%c]", 'a' + cell % CELLS_STRIDE,
                'a' + position->rules.size - 1U - cell / CELLS_STRIDE);
}

/* RU has the nearest of the names that other programs know, and GC the exact rules. */
static void add_rules(Text *text, GoRules rules) {
    const char *with_suicide = rules.ko == GO_KO_POSITIONAL ? "Tromp-Taylor" : "NZ";
    text_format(text, "SZ[%d]KM[%s]", rules.size, go_halves_text(rules.komi).text);
    if (rules.handicap)
        text_format(text, "HA[%d]", rules.handicap);
    text_format(text, "RU[%s]\nGC[Area scoring with every stone alive, %s %s, %s]\n",
                rules.suicide ? with_suicide : "Chinese", go_ko_name(rules.ko),
                rules.ko == GO_KO_SIMPLE ? "ko" : "superko",
                rules.suicide ? "suicide allowed" : "no suicide");
}

static int final_margin(const SgfGame *game) {
    Go position = game->start;
    for (size_t i = 0; i < game->move_count; i++)
        go_apply(&position, game->moves[i].move);
    return go_margin(&position);
}

static void add_result(Text *text, const SgfGame *game) {
    static const char *const causes[] = {
        [SGF_ADJUDICATED] = "", [SGF_RESIGNATION] = "R", [SGF_TIME] = "T", [SGF_FORFEIT] = "F"};
    if (game->result == SGF_DRAW)
        text_add(text, "RE[0]");
    else if (game->result == SGF_COUNTED)
        text_format(text, "RE[%s]", go_margin_text(final_margin(game)).text);
    else
        text_format(text, "RE[%c+%s]", "BW"[game->winner], causes[game->result]);
}

static void add_setup(Text *text, const Go *start) {
    for (unsigned side = GO_BLACK; side <= GO_WHITE; side++) {
        Cells stones = start->cells[side];
        for (unsigned cell = 0, count = 0; cells_take(&stones, &cell); count++) {
            if (count % POINTS_A_LINE == 0)
                text_add_char(text, '\n');
            if (count == 0)
                text_format(text, "A%c", "BW"[side]);
            add_point(text, start, cell);
        }
    }
    if (start->turn.side == GO_WHITE || start->rules.handicap)
        text_format(text, "PL[%c]", "BW"[start->turn.side]);
}

static void add_move(Text *text, const Go *start, const SgfMove *move, char colour) {
    text_format(text, ";%c", colour);
    if (move->move == GO_PASS)
        text_add(text, "[]");
    else
        add_point(text, start, go_cell_of(start, move->move));
    if (move->timed)
        text_format(text, "%cL[%.3f]", colour, move->seconds_left);
    add_comment(text, move->comment);
}

void sgf_write(const SgfGame *game, Text *text) {
    text_add(text, "(;FF[4]GM[1]CA[UTF-8]AP[arena:" ARENA_VERSION "]");
    add_rules(text, game->start.rules);
    add_words(text, "PB", game->names[GO_BLACK]);
    add_words(text, "PW", game->names[GO_WHITE]);
    add_words(text, "EV", game->event);
    add_words(text, "RO", game->round);
    add_words(text, "DT", game->date);
    if (game->main_seconds > 0)
        text_format(text, "TM[%.10g]", game->main_seconds);
    add_words(text, "OT", game->overtime);
    add_result(text, game);
    add_comment(text, game->comment);
    add_setup(text, &game->start);
    for (size_t i = 0; i < game->move_count; i++) {
        const SgfMove *move = &game->moves[i];
        if (i % POINTS_A_LINE == 0 || move->timed || move->comment)
            text_add_char(text, '\n');
        add_move(text, &game->start, move, "BW"[(game->start.turn.side + i) % 2]);
    }
    text_add(text, ")\n");
}
