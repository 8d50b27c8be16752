#include "games/chess/uci/messages.h"

#include "games/chess/rules/notation.h"

#include <inttypes.h>
#include <math.h>

#define MOVE_TIME_UNSET 0.1 /* seconds */

/* Takes the next word only if it is a whole number. One too large is clamped. */
static bool next_number(const char **rest, int64_t *number) {
    const char *after = *rest;
    const UciWord word = uci_next_word(&after);
    char *end = NULL;
    const int64_t value = strtoll(word.text, &end, 10);
    if (word.length == 0 || end != after)
        return false;
    *number = value;
    *rest = after;
    return true;
}

char *uci_next_phrase(const char **rest, const char *keyword) {
    UciWord word = uci_next_word(rest);
    const char *start = word.text;
    const char *end = start;
    for (; word.length && !(keyword && uci_word_is(word, keyword)); word = uci_next_word(rest))
        end = *rest;
    return str_format("%.*s", (int)(end - start), start);
}

void uci_write_position(UciPosition *position, const Game *game, const Request *request,
                        Text *text) {
    const History *history = request->history;
    const State *start = history ? &history->start : request->state;
    const size_t count = history ? history->count : 0;
    size_t shared = 0;
    while (shared < count && shared < position->moves.count &&
           history->steps[shared].move == position->moves.items[shared])
        shared++;
    if (shared < position->moves.count || !game_same_state(game, start, &position->start)) {
        const Chess usual = chess_start(CHESS_USUAL_START, false);
        const bool is_usual = memcmp(chess(start), &usual, sizeof usual) == 0;
        text_clear(&position->line);
        text_add(&position->line, is_usual ? "position startpos" : "position fen ");
        text_add(&position->line, is_usual ? "" : state_text(game, start).text);
        game_copy(game, &position->start, start);
        position->reached = *chess(start);
        position->moves.count = position->keys.count = 0;
        vector_add(&position->keys, chess_repetition_key(chess(start)));
    }
    for (size_t i = position->moves.count; i < count; i++) {
        const Move move = *vector_add(&position->moves, history->steps[i].move);
        char word[NOTATION_SIZE];
        text_add(&position->line, i ? " " : " moves ");
        text_add_bytes(&position->line, word, notation_format_uci(&position->reached, move, word));
        chess_apply(&position->reached, move);
        vector_add(&position->keys, chess_repetition_key(&position->reached));
    }
    text_add_bytes(text, position->line.bytes, position->line.length);
    text_add_char(text, '\n');
}

void uci_position_free(UciPosition *position) {
    text_free(&position->line);
    vector_free(&position->moves);
    vector_free(&position->keys);
}

bool uci_read_move(UciWord word, const Chess *position, Move *move) {
    char text[NOTATION_SIZE] = "";
    if (word.length < sizeof text)
        memcpy(text, word.text, word.length);
    return notation_parse_uci(position, text, move);
}

bool uci_read_position(const char *rest, const Rules *rules, GameRecord *record, Error *error) {
    const UciWord kind = uci_next_word(&rest);
    AUTO_FREE char *fen = uci_next_phrase(&rest, "moves");
    State start = {0};
    *(Chess *)&start = chess_start(CHESS_USUAL_START, chess(&rules->initial)->is_960);
    if (!uci_word_is(kind, "fen") && !uci_word_is(kind, "startpos"))
        return FAIL_INPUT(error, "expected startpos or fen");
    if (uci_word_is(kind, "fen") && !rules_parse_state(rules, fen, &start, error))
        return false;
    record_start(record, &start, (Rng){0});
    for (UciWord word; (word = uci_next_word(&rest)).length;) {
        Move move = 0;
        const char *rule = uci_read_move(word, chess(&record->state), &move)
                               ? record_check(record, move)
                               : "it is not like e2e4 or e7e8q";
        if (rule)
            return FAIL_INPUT(error, "the move \"%.*s\" is illegal: %s", (int)word.length,
                              word.text, rule);
        game_after(record->game, &start, &record->state, move);
        if (!record_is_over(record))
            record_play(record, move);
        if (record_is_over(record))
            record_start(record, &start, (Rng){0});
    }
    return true;
}

/* printf would take a tenth of all that arena spends on a move. */
static void add_limit(Text *text, const char *name, uint64_t value) {
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + value % 10);
    while ((value /= 10) > 0);
    text_add(text, name);
    text_add_bytes(text, digits + first, sizeof digits - first);
}

/* Some engines take a time of 0 for no limit. */
static uint64_t milliseconds(double seconds) {
    return (uint64_t)fmax(1, seconds * 1000 + 1e-6);
}

/* An opponent without a clock is shown as having the same, since engines expect two. */
static void add_clocks(const Clocks *clocks, unsigned side, Text *text) {
    const Clock *own = &clocks->of[side];
    const Clock *white = clocks->of[WHITE].control.base > 0 ? &clocks->of[WHITE] : own;
    const Clock *black = clocks->of[BLACK].control.base > 0 ? &clocks->of[BLACK] : own;
    add_limit(text, " wtime ", milliseconds(white->left));
    add_limit(text, " btime ", milliseconds(black->left));
    if (white->control.increment > 0)
        add_limit(text, " winc ", milliseconds(white->control.increment));
    if (black->control.increment > 0)
        add_limit(text, " binc ", milliseconds(black->control.increment));
    if (own->moves_to_go > 0)
        add_limit(text, " movestogo ", own->moves_to_go);
}

void uci_write_go(const Clocks *clocks, unsigned side, Text *text) {
    const TimeControl *control = clocks ? &clocks->of[side].control : &(TimeControl){0};
    text_add(text, "go");
    if (clocks && control->base > 0)
        add_clocks(clocks, side, text);
    else if (control->move_time > 0)
        add_limit(text, " movetime ", milliseconds(control->move_time));
    else if (!time_control_is_set(control))
        add_limit(text, " movetime ", milliseconds(MOVE_TIME_UNSET));
    if (control->nodes > 0)
        add_limit(text, " nodes ", control->nodes);
    if (control->depth > 0)
        add_limit(text, " depth ", control->depth);
    text_add_char(text, '\n');
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

static void set_limit(Clock *clock, unsigned side, UciWord name, int64_t value) {
    const uint32_t count = (uint32_t)clamp(value, 0, INT32_MAX);
    if (uci_word_is(name, side == WHITE ? "wtime" : "btime"))
        clock->left = clock->control.base = fmax(1, count) / 1000;
    else if (uci_word_is(name, side == WHITE ? "winc" : "binc"))
        clock->control.increment = count / 1000.0;
    else if (uci_word_is(name, "movestogo"))
        clock->moves_to_go = clock->control.period = count;
    else if (uci_word_is(name, "movetime"))
        clock->control.move_time = count / 1000.0;
    else if (uci_word_is(name, "nodes"))
        clock->control.nodes = (uint64_t)clamp(value, 0, INT64_MAX);
    else if (uci_word_is(name, "depth"))
        clock->control.depth = count;
}

bool uci_read_go(const char *rest, Clocks *clocks) {
    *clocks = (Clocks){{{.margin = INFINITY}, {.margin = INFINITY}}};
    bool held = false;
    for (UciWord word; (word = uci_next_word(&rest)).length;) {
        int64_t value = 0;
        held |= uci_word_is(word, "infinite") || uci_word_is(word, "ponder");
        if (next_number(&rest, &value))
            for (unsigned side = WHITE; side <= BLACK; side++)
                set_limit(&clocks->of[side], side, word, value);
    }
    return held;
}

/* UCI counts a mate in the winner's moves. */
static bool read_score(const char **rest, int32_t *score) {
    enum { MATE_MOST = (SCORE_WIN - SCORE_FORCED) / 2 };
    const UciWord unit = uci_next_word(rest);
    int64_t value = 0;
    if (!next_number(rest, &value))
        return false;
    const int64_t moves = clamp(value, -MATE_MOST, MATE_MOST);
    if (uci_word_is(unit, "mate"))
        *score = (int32_t)(moves > 0 ? SCORE_WIN - (2 * moves - 1) : -SCORE_WIN - 2 * moves);
    else
        *score = (int32_t)clamp(value, 1 - SCORE_FORCED, SCORE_FORCED - 1);
    return uci_word_is(unit, "mate") || uci_word_is(unit, "cp");
}

UciInfo uci_read_info(const char *rest, UciSearch *search) {
    UciInfo info = {.pv = ""};
    UciSearch line = {.nodes = search->nodes, .exact = true};
    int64_t rank = 1;
    for (UciWord word; (word = uci_next_word(&rest)).length && !uci_word_is(word, "string");) {
        int64_t value = 0;
        info.names_score |= uci_word_is(word, "score");
        if (uci_word_is(word, "score"))
            line.scored = read_score(&rest, &line.score);
        else if (uci_word_is(word, "pv"))
            info.pv = rest;
        else if (uci_word_is(word, "lowerbound") || uci_word_is(word, "upperbound"))
            line.exact = false;
        else if (uci_word_is(word, "multipv"))
            next_number(&rest, &rank);
        else if (uci_word_is(word, "depth") && next_number(&rest, &value))
            line.depth = (int16_t)clamp(value, 0, INT16_MAX);
        else if (uci_word_is(word, "seldepth") && next_number(&rest, &value))
            line.selective_depth = (int16_t)clamp(value, 0, INT16_MAX);
        else if (uci_word_is(word, "nodes") && next_number(&rest, &value))
            line.nodes = (uint64_t)clamp(value, 0, INT64_MAX);
    }
    search->nodes = line.nodes;
    info.search = line;
    info.of_best_line = rank <= 1;
    info.kept = line.scored && info.of_best_line && (line.exact || !search->exact);
    if (info.kept)
        *search = line;
    return info;
}

static bool is_mate(int64_t score) {
    return llabs(score) >= SCORE_FORCED && llabs(score) <= SCORE_WIN;
}

int64_t uci_mate_in(int64_t score) {
    const int64_t moves = is_mate(score) ? (SCORE_WIN - llabs(score) + 1) / 2 : 0;
    return score > 0 ? moves : -moves;
}

void uci_write_info(const Reply *reply, Text *text) {
    const bool mate = is_mate(reply->score);
    if (reply->scored)
        text_format(text, "info depth %d score %s %" PRId64 "\n", reply->depth,
                    mate ? "mate" : "cp", mate ? uci_mate_in(reply->score) : reply->score);
}

/* ---- The principal variation ---- */

bool uci_is_move(UciWord word) {
    if (word.length != 4 && !(word.length == 5 && strchr("qrbn", word.text[4])))
        return false;
    for (size_t i = 0; i < 4; i++)
        if ((unsigned)(word.text[i] - "a1"[i % 2]) > 7)
            return false;
    return true;
}

/* Why no move can follow, or NULL. Engines do not know the draw by too little material. */
static const char *find_end(const UciPosition *position, const Chess *now) {
    const ChessEnding ending = now->turn.phase == PHASE_OVER ? chess_ending(now) : CHESS_UNFINISHED;
    if (ending == CHESS_CHECKMATE)
        return "PV continues after checkmate";
    if (now->quiet >= CHESS_QUIET_LIMIT)
        return "PV continues after fifty-move rule";
    const uint64_t *key = vector_last(&position->keys);
    size_t times = 0;
    for (size_t back = 0; back <= now->quiet && back < position->keys.count; back += 2)
        times += *(key - back) == *key;
    if (times >= 3 && ending != CHESS_INSUFFICIENT_MATERIAL)
        return "PV continues after threefold repetition";
    return ending == CHESS_STALEMATE ? "PV continues after stalemate" : NULL;
}

PvFlaw uci_check_pv(UciPosition *position, const UciInfo *info) {
    Chess now = position->reached;
    const size_t before = position->keys.count;
    const char *pv = info->pv;
    PvFlaw flaw = {0};
    for (UciWord word; uci_is_move(word = uci_next_word(&pv));) {
        const char *end = find_end(position, &now);
        Move move = 0;
        char spelling[NOTATION_SIZE];
        uci_read_move(word, &now, &move);
        notation_format_uci(&now, move, spelling);
        if (end || chess_check(&now, move) || !uci_word_is(word, spelling)) {
            flaw = (PvFlaw){.what = end ? end : "Illegal PV move", .move = word};
            break;
        }
        chess_apply(&now, move);
        vector_add(&position->keys, chess_repetition_key(&now));
    }
    const int64_t length = (int64_t)(position->keys.count - before);
    position->keys.count = before;
    if (flaw.what || length == 0 || !info->search.exact || !is_mate(info->search.score))
        return flaw;
    const int64_t promised = SCORE_WIN - llabs(info->search.score);
    const char *what = length < promised   ? "Incomplete mating PV"
                       : length > promised ? "Too long mating PV"
                       : chess_ending(&now) != CHESS_CHECKMATE
                           ? "Mating PV does not end with checkmate"
                           : NULL;
    return (PvFlaw){.what = what, .of_mate = true};
}
