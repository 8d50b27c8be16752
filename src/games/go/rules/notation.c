#include "games/go/rules/notation.h"

#include "games/common/scan.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

_Static_assert(GO_POINTS_MAX + GO_SIZE_MAX + sizeof "b ko=T19 passes=2 moves=65535" <=
                   STATE_TEXT_SIZE,
               "a position fits");

static const char symbols[] = "XO.";
static const char columns[] = "ABCDEFGHJKLMNOPQRST";

MoveText go_move_text(const Go *position, Move move) {
    const unsigned size = position->rules.size;
    MoveText word = {"pass"};
    if (move > (Move)size * size)
        snprintf(word.text, sizeof word.text, "#%" PRIu64, move);
    else if (move != GO_PASS)
        snprintf(word.text, sizeof word.text, "%c%u", columns[(move - 1) % size],
                 (unsigned)(move - 1) / size + 1);
    return word;
}

static bool scan_point(const char **at, const Go *position, Move *move) {
    const unsigned size = position->rules.size;
    unsigned row = 0;
    const unsigned column =
        scan_any(at, columns) ? (unsigned)(strchr(columns, toupper((*at)[-1])) - columns) : size;
    if (column >= size || !scan_number(at, 1, size, &row))
        return false;
    *move = go_move_of(position, go_cell_at(row - 1, column));
    return true;
}

bool go_parse_move(const Go *position, const char *text, Move *move, Error *error) {
    const unsigned size = position->rules.size;
    const char *at = text;
    *move = GO_PASS;
    return ((scan_word(&at, "pass") || scan_point(&at, position, move)) && scan_end(at)) ||
           FAIL_INPUT(error, "\"%.60s\" is not a move; write pass, or a point from A1 to %c%u%s",
                      text, columns[size - 1], size, size > 8 ? " (no column is called I)" : "");
}

void go_game_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    const Go *position = go_of(state);
    const unsigned size = position->rules.size;
    char *at = text;
    const char *end = text + STATE_TEXT_SIZE;
    for (unsigned row = size; row-- > 0;) {
        for (unsigned column = 0; column < size; column++)
            *at++ = symbols[go_colour_on(position, go_cell_at(row, column))];
        *at++ = row > 0 ? '/' : ' ';
    }
    at += snprintf(at, (size_t)(end - at), "%c", "bw"[position->turn.side]);
    if (position->ko)
        at += snprintf(at, (size_t)(end - at), " ko=%s", go_move_text(position, position->ko).text);
    if (position->passes)
        at += snprintf(at, (size_t)(end - at), " passes=%d", position->passes);
    if (position->played)
        snprintf(at, (size_t)(end - at), " moves=%d", position->played);
}

const char *go_side_name(unsigned side) {
    return side == GO_BLACK ? "Black" : "White";
}

bool go_require_liberties(const Go *position, Error *error) {
    const Move stone = go_find_breathless(position);
    return !stone ||
           FAIL_INPUT(error, "the chain at %s has no liberty, and would have been captured",
                      go_move_text(position, stone).text);
}

static bool scan_rows(const char **at, Go *position, Error *error) {
    const unsigned size = position->rules.size;
    for (unsigned row = size; row-- > 0;) {
        *at = scan_past_blanks(*at);
        const size_t length = strspn(*at, "XOxo.");
        if (length != size)
            return FAIL_INPUT(error,
                              "row %u has %zu points; for size=%u write %u rows of %u, from the "
                              "top and with / between: X for Black, O for White and . for empty",
                              row + 1, length, size, size, size);
        for (unsigned column = 0; column < size; column++)
            go_put(position, go_cell_at(row, column),
                   (unsigned)(strchr(symbols, toupper(*(*at)++)) - symbols));
        scan_word(at, "/");
    }
    return true;
}

/* Reads "KEY=N" if it comes next; false if N is out of range. */
static bool scan_count(const char **at, const char *key, unsigned most, uint16_t *count) {
    unsigned number = *count;
    const bool ok = !scan_word(at, key) || scan_number(at, 0, most, &number);
    *count = (uint16_t)number;
    return ok;
}

static bool scan_counts(const char *at, Go *position, Error *error) {
    for (const char *before = NULL; at != before;) {
        before = at;
        Move ko = position->ko;
        if (scan_word(&at, "ko=") && !scan_point(&at, position, &ko))
            return FAIL_INPUT(error, "ko= takes a point of the board, such as ko=B2");
        position->ko = (uint16_t)ko;
        if (!scan_count(&at, "passes=", 2, &position->passes))
            return FAIL_INPUT(error, "passes= takes 0, 1 or 2");
        if (!scan_count(&at, "moves=", position->rules.move_limit, &position->played))
            return FAIL_INPUT(error, "moves= takes a number from 0 to the move limit, %d",
                              position->rules.move_limit);
    }
    return scan_end(at) ||
           FAIL_INPUT(error,
                      "\"%.20s\" is left over; after %d rows come b or w, the side to move, and "
                      "then only ko=, passes= and moves=",
                      at, position->rules.size);
}

bool go_game_parse_state(const Game *game, const char *text, State *state, Error *error) {
    Go *position = (Go *)state;
    *position = go_empty(position->rules);
    if (!scan_rows(&text, position, error))
        return false;
    if (scan_word(&text, "white") || scan_word(&text, "w"))
        position->turn.side = GO_WHITE;
    else if (!scan_word(&text, "black"))
        scan_word(&text, "b");
    if (!scan_counts(text, position, error) || !go_require_liberties(position, error))
        return false;
    /* A ko is a point where the mover would start a ko again. */
    Go after = *position;
    after.ko = 0;
    if (position->ko && !position->passes && !go_check(&after, position->ko))
        go_apply(&after, position->ko);
    if (position->ko && !after.ko)
        return FAIL_INPUT(error, "%s has not just lost a stone in a ko at %s",
                          go_side_name(position->turn.side),
                          go_move_text(position, position->ko).text);
    go_settle(position);
    return true;
}

Phrase go_halves_text(int halves) {
    Phrase word;
    snprintf(word.text, sizeof word.text, "%s%d%s", halves < 0 ? "-" : "", abs(halves) / 2,
             halves % 2 ? ".5" : "");
    return word;
}

Phrase go_margin_text(int margin) {
    Phrase word = {"0"};
    if (margin != 0)
        snprintf(word.text, sizeof word.text, "%c+%.20s", margin > 0 ? 'B' : 'W',
                 go_halves_text(abs(margin)).text);
    return word;
}

/* The points of the largest handicap are the star points. */
void go_game_draw(const Game *game, const State *state, Text *picture) {
    const Go *position = go_of(state);
    const unsigned size = position->rules.size;
    Go stars = go_empty(position->rules);
    go_put_handicap(&stars, go_most_handicap(size));
    AUTO(Text) letters = {0};
    for (unsigned column = 0; column < size; column++)
        text_format(&letters, " %c", columns[column]);
    text_format(picture, "  %s\n", text_string(&letters));
    for (unsigned row = size; row-- > 0;) {
        text_format(picture, "%2u", row + 1);
        for (unsigned column = 0; column < size; column++) {
            const unsigned cell = go_cell_at(row, column);
            const char *marks = go_colour_on(&stars, cell) == GO_BLACK ? "XO+" : symbols;
            text_format(picture, " %c", marks[go_colour_on(position, cell)]);
        }
        text_format(picture, " %u\n", row + 1);
    }
    text_format(picture, "  %s\nKomi %s", text_string(&letters),
                go_halves_text(position->rules.komi).text);
    if (position->rules.handicap)
        text_format(picture, ", and %d for the handicap", position->rules.handicap);
    if (position->turn.phase == PHASE_OVER)
        text_format(picture, ". Result %s: %s",
                    position->passes >= 2 ? "after two passes" : "at the move limit",
                    go_margin_text(go_margin(position)).text);
    else if (position->passes)
        text_format(picture, ". %s has passed", go_side_name(!position->turn.side));
    else if (position->ko)
        text_format(picture, ". Ko at %s", go_move_text(position, position->ko).text);
    text_add(picture, ".\n");
}
