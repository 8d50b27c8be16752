/* Any player of chess, as a UCI engine. */
#include "engine/players/json/bot.h"
#include "games/chess/rules/notation.h"
#include "games/chess/uci/engine.h"
#include "process/stream.h"

#include <strings.h>

typedef struct {
    Bot *bot;
    bool has_position;
    Text held; /* the answer to a `go` that waits for `stop` */
} Server;

static bool is_960(const Bot *bot) {
    return chess(&bot->rules.initial)->is_960;
}

static void set_position(Server *server, const char *rest, Text *answer) {
    Error error;
    server->has_position =
        uci_read_position(rest, &server->bot->rules, &server->bot->record, &error);
    if (!server->has_position)
        text_format(answer, "info string bad position: %s\n", error.message);
}

static bool set_option(Server *server, const char *rest, Text *answer, Error *error) {
    uci_next_word(&rest);
    AUTO_FREE char *name = uci_next_phrase(&rest, "value");
    const bool known = strcasecmp(name, "UCI_Chess960") == 0;
    const bool on = uci_word_is(uci_next_word(&rest), "true");
    if (!known)
        text_format(answer, "info string there is no option \"%s\"\n", name);
    if (!known || on == is_960(server->bot))
        return true;
    if (!bot_open_named(server->bot, on ? "chess:variant=960" : "chess", error))
        return false;
    set_position(server, "startpos", answer);
    return true;
}

/* Puts first the legal moves that follow `searchmoves`, and returns how many; or all, if none. */
static size_t choose_moves(const char *rest, const Chess *position, Move *moves, size_t count) {
    free(uci_next_phrase(&rest, "searchmoves"));
    size_t chosen = 0;
    for (Move move = 0; uci_read_move(uci_next_word(&rest), position, &move);)
        for (size_t i = chosen; i < count; i++)
            if (moves[i] == move) {
                moves[i] = moves[chosen];
                moves[chosen++] = move;
            }
    return chosen ? chosen : count;
}

/* No player moves in a position that arena counts as drawn, so there any legal move is given. An
 * outside player cannot be told of `searchmoves`, and the first stands in for any other move. */
static bool go(Server *server, const char *rest, Text *answer, Error *error) {
    Bot *bot = server->bot;
    const Chess *position = chess(&bot->record.state);
    Clocks clocks;
    Text *text = uci_read_go(rest, &clocks) ? &server->held : answer;
    Move moves[CHESS_MOVES_MAX];
    const size_t count = server->has_position ? chess_generate(position, moves) : 0;
    const size_t chosen = choose_moves(rest, position, moves, count);
    const bool can_move = count > 0;
    Reply reply = {.move = can_move ? moves[0] : 0};
    Request request = request_of_record(&bot->record);
    request.clocks = &clocks;
    request.barred = moves + chosen;
    request.barred_count = bot->seat.entrant->strategy->outside ? 0 : count - chosen;
    if (can_move && !record_is_over(&bot->record) &&
        !served_game_turn(bot, &request, &reply, error))
        return false;
    if (!reply.resigns && barred_check(moves + chosen, count - chosen, reply.move))
        reply = (Reply){.move = moves[0]};
    char move[NOTATION_SIZE] = "0000";
    if (can_move && !reply.resigns)
        notation_format_uci(position, reply.move, move);
    text_clear(&server->held);
    uci_write_info(&reply, text);
    text_format(text, "bestmove %s\n", move);
    return true;
}

/* UCI has an engine pass over words until it meets a command. */
static LineOutcome obey(void *context, const char *rest, Text *answer, Error *error) {
    Server *server = context;
    bool ok = true;
    for (UciWord word; (word = uci_next_word(&rest)).length;) {
        if (uci_word_is(word, "uci"))
            text_format(answer,
                        "id name %s\nid author arena\n"
                        "option name UCI_Chess960 type check default %s\nuciok\n",
                        server->bot->name, is_960(server->bot) ? "true" : "false");
        else if (uci_word_is(word, "isready"))
            text_add(answer, "readyok\n");
        else if (uci_word_is(word, "setoption"))
            ok = set_option(server, rest, answer, error);
        else if (uci_word_is(word, "ucinewgame"))
            ok = served_game_end(server->bot, &server->bot->record.state, error);
        else if (uci_word_is(word, "position"))
            set_position(server, rest, answer);
        else if (uci_word_is(word, "go"))
            ok = go(server, rest, answer, error);
        else if (uci_word_is(word, "stop") || uci_word_is(word, "ponderhit")) {
            text_add(answer, text_string(&server->held));
            text_clear(&server->held);
        } else if (uci_word_is(word, "quit"))
            return LINE_LAST;
        else if (!uci_word_is(word, "debug") && !uci_word_is(word, "register"))
            continue;
        break;
    }
    return ok ? LINE_ANSWERED : LINE_FAILED;
}

bool uci_serve(Bot *bot, int input, int output, Error *error) {
    Server server = {.bot = bot};
    set_position(&server, "startpos", &server.held);
    const bool ok = service_run_lines(input, output, obey, &server, error);
    text_free(&server.held);
    return ok;
}
