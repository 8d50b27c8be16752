/* What `arena verify --player` asks of a UCI engine, besides whole games. */
#include "engine/referee/player_check.h"
#include "games/chess/uci/engine.h"

#include "engine/referee/guard.h"
#include <poll.h>

enum { NODES = 20000 };

#define FAIL_MANNERS(trial, ...)                                                                   \
    FAIL_VIOLATION(&(trial)->guard.violation, CAUSE_BAD_REPLY, __VA_ARGS__)

typedef struct {
    const Rules *rules;
    Guard guard;
    UciEngine *engine; /* the guard's player */
    GameRecord record;
    Reply reply; /* the latest */
    bool keeps_to_nodes;
    Violation bad_pv; /* the first in any search; its reason is empty until then */
} Trial;

typedef struct Test Test;
struct Test {
    const char *title, *stake; /* as in a Manner */
    bool (*run)(Trial *trial, const Test *test);
    const char *position; /* as UCI has it, or NULL for the middlegame */
    TimeControl control;  /* if it is not set, half a second for the game */
    bool optional;
};

static bool ask(Trial *trial, const char *commands, const char *task, const char *answer) {
    return uci_engine_ask(trial->engine, commands, task, answer, &trial->guard.violation) ||
           guard_convict(&trial->guard);
}

/* One legal move, in a game of its own. The other side has an hour, to tempt an engine that reads
 * the wrong clock. */
static bool search(Trial *trial, const Test *test) {
    Error error;
    if (!uci_read_position(test->position ? test->position : UCI_MIDDLEGAME, trial->rules,
                           &trial->record, &error))
        return FAIL_VIOLATION(&trial->guard.violation, CAUSE_INTERNAL, "%.500s", error.message);
    Request request = request_of_record(&trial->record);
    const unsigned side = request.state->turn.side;
    Clocks clocks;
    clocks.of[side] = clock_start(
        time_control_is_set(&test->control) ? &test->control : &(TimeControl){.base = 0.5}, 1);
    clocks.of[!side] = clock_start(&(TimeControl){.base = 3600}, 0);
    request.clocks = &clocks;
    if (!guard_start_game(&trial->guard, &(GameStart){.side = (int)side, .opponent = "arena"}) ||
        !guard_turn(&trial->guard, &request, &trial->reply))
        return false;
    if (trial->engine->pv_flaw.length && !*trial->bad_pv.reason) {
        violation_set(&trial->bad_pv, CAUSE_BAD_REPLY, "%.500s", trial->engine->pv_flaw.bytes);
        game_format_state(trial->rules->game, request.state, trial->bad_pv.position);
    }
    return guard_end_game(&trial->guard, request.state, 0);
}

static bool has_name(Trial *trial, const Test *test) {
    return *trial->engine->name || FAIL_MANNERS(trial, "it sent no \"id name\" before \"uciok\"");
}

static bool moves_once(Trial *trial, const Test *test) {
    trial->engine->stray_moves = 0;
    return search(trial, test) && ask(trial, "isready\n", "answer \"isready\"", "readyok") &&
           (!trial->engine->stray_moves || FAIL_MANNERS(trial, "it sent a second \"bestmove\""));
}

static bool gives_score(Trial *trial, const Test *test) {
    return search(trial, test) &&
           (trial->reply.scored ||
            FAIL_MANNERS(trial, "no \"info\" line had \"score cp N\" or \"score mate N\""));
}

static bool keeps_to_limit(Trial *trial, const Test *test) {
    const UciLimit limit = test->control.nodes ? UCI_NODES : UCI_DEPTH;
    if (uci_engine_try_limit(trial->engine, limit, &trial->guard.violation) != UCI_OBEYED)
        return false;
    trial->keeps_to_nodes |= limit == UCI_NODES;
    return search(trial, test);
}

static bool repeats(Trial *trial, const Test *test) {
    const Test *limited = trial->keeps_to_nodes ? &(Test){.control = {.nodes = NODES}} : test;
    if (!search(trial, limited))
        return false;
    const Reply first = trial->reply;
    const uint64_t nodes = trial->engine->search.nodes;
    return search(trial, limited) &&
           ((first.move == trial->reply.move && first.score == trial->reply.score &&
             nodes == trial->engine->search.nodes) ||
            FAIL_MANNERS(trial, "the same search gave another move, score or count of nodes"));
}

/* Every search so far counts, and these: a mate in two, and two that a draw cuts short. */
static bool gives_sound_pvs(Trial *trial, const Test *test) {
    static const char *const positions[] = {
        "fen 7k/8/8/8/8/8/R7/1R5K w - - 0 1", "fen 8/8/3k4/8/8/8/R7/7K w - - 98 80",
        "fen 6k1/5p1p/6pQ/8/8/8/qr6/7K w - - 0 1 moves h6h4 g8g7 h4h3 g7g8 h3h4 g8g7 h4h3 g7g8"};
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        if (!search(trial, &(Test){.position = positions[i]}))
            return false;
    trial->guard.violation = trial->bad_pv;
    return !*trial->bad_pv.reason;
}

/* Some engines miss a `stop` that comes before their search has begun. */
static bool stops(Trial *trial, const Test *test) {
    ExternalPlayer *program = &trial->engine->base;
    text_add(&program->message, "position startpos\ngo infinite\n");
    if (!external_player_send(program, "search", &trial->guard.violation))
        return false;
    poll(&(struct pollfd){program->channel.child.output, POLLIN, 0}, 1, 1000);
    return ask(trial, "stop\n", "answer \"stop\" with \"bestmove\"", "bestmove");
}

static bool quits(Trial *trial, const Test *test) {
    ExternalPlayer *program = &trial->engine->base;
    text_add(&program->message, "quit\n");
    return external_player_send(program, "quit", &trial->guard.violation) &&
           (poll(&(struct pollfd){program->channel.child.control, POLLIN, 0}, 1, 2000) > 0 ||
            FAIL_MANNERS(trial, "it was still there 2 s later"));
}

static const char forfeits[] = "it will forfeit the games in which this comes up";

static const Test tests[] = {
    {"gives its name", "it is known only by its command", has_name, .optional = true},
    {"keeps to its own clock", "it will lose on time under --tc 10+0.1", .run = search},
    {"keeps to a time for the move", "it will lose on time under --tc move=", search,
     .control = {.move_time = 0.1}},
    {"keeps to a depth", "--tc depth= is of no use with it", keeps_to_limit,
     .control = {.depth = 3}},
    {"keeps to a count of nodes", "--tc nodes= is of no use with it", keeps_to_limit,
     .control = {.nodes = NODES}},
    {"answers each go once", "the second answer will be taken for its next move",
     .run = moves_once},
    {"follows castling", forfeits, search,
     .position = "fen 4rkr1/4p1p1/8/8/8/8/2q5/4K2R w K - 0 1 moves e1h1"},
    {"spells its castling", "other programs will take it for an illegal move", search,
     .position = "fen 8/8/8/8/4p1p1/4pkp1/8/2N1K2R w K - 0 1"},
    {"captures en passant", forfeits, search,
     .position = "fen 8/8/6pp/6pk/7p/7K/6P1/8 w - - 0 1 moves g2g4"},
    {"follows a promotion to a knight", forfeits, search,
     .position = "fen 8/5P1k/8/8/8/8/1q6/7K w - - 0 1 moves f7f8n"},
    {"promotes", forfeits, search, .position = "fen 8/P7/8/8/8/8/5q2/k6K w - - 0 1"},
    {"reports a score", "its games cannot be adjudicated", gives_score, .optional = true},
    {"repeats a search after ucinewgame", "no match with it will repeat exactly", repeats,
     .control = {.depth = 3}, .optional = true},
    {"gives sound principal variations", "its search may have a bug, and fishtest stops at one",
     gives_sound_pvs, .optional = true},
    {"obeys stop", "arena never sends it, but other programs do", stops, .optional = true},
    {"obeys quit", "it will be killed at the end of a match", quits, .optional = true},
};

bool uci_try_manners(const Entrant *entrant, Manners *manners, Error *error) {
    _Static_assert(COUNT_OF(tests) <= MANNERS_MAX, "each test has its place");
    Trial trial = {.rules = entrant->rules, .record = record_new(entrant->rules->game)};
    bool ok = true;
    bool kept = false;
    for (const Test *test = tests; ok && test < tests + COUNT_OF(tests); test++) {
        ok = kept || guard_open(&trial.guard, entrant, error);
        trial.engine = (UciEngine *)trial.guard.player;
        kept = ok && test->run(&trial, test);
        const Violation *violation = &trial.guard.violation;
        manners->items[manners->count++] =
            (Manner){test->title, test->stake, test->optional, kept, *violation};
        if (ok && !kept && violation->cause > CAUSE_OUT_OF_TIME)
            ok = violation_to_error(violation, entrant->name, error);
    }
    guard_free(&trial.guard);
    record_free(&trial.record);
    return ok;
}
