/* `gtp:COMMAND`: a Go engine that speaks the Go Text Protocol on its stdin and stdout. */
#include "games/go/gtp/gtp.h"
#include "engine/referee/guard.h"
#include "engine/referee/player_check.h"
#include "games/go/rules/notation.h"
#include <ctype.h>

#define BLANKS " \t\r"
#define TASK_START "answer "

enum { RESPONSE_SIZE_MAX = 1 << 16 };

typedef struct {
    ExternalPlayer base;
    Violation *violation; /* of the method that is running */
    GtpResponse response; /* the latest */
    char task[128];
    Text known; /* its commands, each between line feeds */
    char name[PLAYER_NAME_SIZE];
    uint64_t seed; /* of this game */
    bool clearing; /* it has wanted to pass in this game */

    /* What its own board has been told. */
    bool set_up; /* false makes the next update begin with clear_board */
    Go start;
    Move moves[GO_LENGTH_MAX];
    size_t count;
} GtpEngine;

/* ---- The conversation ---- */

const char *gtp_read_line(GtpResponse *response, const char *line) {
    line += strspn(line, BLANKS);
    response->ended = !*line && response->begun;
    if (!*line)
        return NULL;
    if (!response->begun && *line != '=' && *line != '?')
        return "a response starts with = or ?";
    if (!response->begun) {
        response->begun = true;
        response->refused = *line++ == '?';
        line += strspn(line, "0123456789");
        line += strspn(line, BLANKS);
    } else if (response->text.length > 0) {
        text_add_char(&response->text, '\n');
    }
    size_t length = strlen(line);
    while (length > 0 && strchr(BLANKS, line[length - 1]))
        length--;
    text_add_bytes(&response->text, line, length);
    return response->text.length > RESPONSE_SIZE_MAX ? "the response is too long" : NULL;
}

double gtp_read_score(const char *text) {
    const int winner = toupper((unsigned char)text[0]);
    const bool won = (winner == 'B' || winner == 'W') && text[1] == '+';
    char number[32];
    str_fit(number, sizeof number, text + (won ? 2 : 0));
    number[strcspn(number, " \t\r\n")] = '\0';
    double lead = 0;
    if (!number_parse_real(number, 0, won ? POINTS_LIMIT : 0, &lead, &(Error){0}))
        return NAN;
    return winner == 'W' ? 0 - lead : lead;
}

static const char *gtp_answer(const GtpEngine *engine) {
    return text_string(&engine->response.text);
}

/* Every method begins with this. */
static GtpEngine *engine_of(Player *player, Violation *violation) {
    ((GtpEngine *)player)->violation = violation;
    return (GtpEngine *)player;
}

/* Sends the command that is in the message, and waits for its response, which may be a refusal. It
 * has the time of the `turn`, if there is one; and else that of a move, or of starting up. */
static bool converse(GtpEngine *engine, const Request *turn, bool patiently) {
    ExternalPlayer *program = &engine->base;
    GtpResponse *response = &engine->response;
    Violation *violation = engine->violation;
    snprintf(engine->task, sizeof engine->task, TASK_START "\"%.100s\"", program->message.bytes);
    text_add_char(&program->message, '\n');
    text_clear(&response->text);
    *response = (GtpResponse){.text = response->text};
    if (!(turn ? external_player_send_turn(program, engine->task, turn, violation)
               : (patiently ? external_player_send_patiently
                            : external_player_send)(program, engine->task, violation)))
        return false;
    for (const char *line = NULL; (line = external_player_receive_line(program, violation));) {
        const char *flaw = gtp_read_line(response, line);
        if (flaw || response->ended)
            return !flaw || FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "it did not %s: %s",
                                           engine->task, flaw);
    }
    if (response->begun && violation->cause == CAUSE_TIMEOUT)
        violation_append(violation, "; a response must end with an empty line");
    return false;
}

/* Fails, with this cause, if the latest response was a refusal. */
static bool agreed(const GtpEngine *engine, Cause cause) {
    return !engine->response.refused || FAIL_VIOLATION(engine->violation, cause, "it refused %s",
                                                       engine->task + strlen(TASK_START));
}

/* Whether it has listed the first word of `command`. */
static bool gtp_knows(const GtpEngine *engine, const char *command) {
    char line[64];
    snprintf(line, sizeof line, "\n%.*s\n", (int)strcspn(command, " "), command);
    return strstr(text_string(&engine->known), line) != NULL;
}

/* A command that it must accept. */
PRINTF_LIKE(3) static bool demand(GtpEngine *engine, Cause refusal, const char *format, ...) {
    PASS_FORMAT(format, text_format_list, &engine->base.message);
    return converse(engine, NULL, false) && agreed(engine, refusal);
}

/* One that is sent only if it knows it, and that it may refuse. */
PRINTF_LIKE(2) static bool offer(GtpEngine *engine, const char *format, ...) {
    if (!gtp_knows(engine, format))
        return true;
    PASS_FORMAT(format, text_format_list, &engine->base.message);
    return converse(engine, NULL, false);
}

/* The link would quote only the empty line that ends a response. */
static void gtp_add_evidence(Player *player, Violation *violation) {
    const GtpEngine *engine = (GtpEngine *)player;
    external_player_add_evidence(player, violation);
    if (!engine->response.begun)
        return;
    violation->reply[0] = engine->response.refused ? '?' : '=';
    violation->reply[1] = ' ';
    str_fit(violation->reply + 2, sizeof violation->reply - 2, gtp_answer(engine));
}

static void gtp_destroy(Player *player) {
    GtpEngine *engine = (GtpEngine *)player;
    text_add(&engine->base.message, "quit\n");
    if (engine->base.channel.child.input >= 0)
        external_player_send(&engine->base, "quit", &(Violation){0});
    text_free(&engine->response.text);
    text_free(&engine->known);
    external_player_destroy(player);
}

/* ---- An engine keeps its own board, and no command sets a position ---- */

static bool play(GtpEngine *engine, unsigned side, Move move) {
    return demand(engine, CAUSE_RULES_DIFFER, "play %c %s", "bw"[side],
                  go_move_text(&engine->start, move).text);
}

/* Every chain has a liberty, so nothing is captured in whatever order the stones go down. A ko or
 * a pass is then brought about by the move that made it. Any stones will do for the handicap, since
 * only their number counts. */
static bool put_start(GtpEngine *engine, unsigned handicap) {
    const Go *start = &engine->start;
    Go before = *start;
    if (start->ko)
        go_apply(&before, start->ko);
    AUTO(Text) points = {0};
    for (unsigned i = 0, cell = 0; i < handicap && cells_take(&before.cells[GO_BLACK], &cell); i++)
        text_format(&points, " %s", go_move_text(start, go_move_of(start, cell)).text);
    bool ok = !handicap ||
              demand(engine, CAUSE_RULES_DIFFER, "set_free_handicap%s", text_string(&points));
    for (unsigned side = GO_BLACK; side <= GO_WHITE; side++)
        for (unsigned cell = 0; ok && cells_take(&before.cells[side], &cell);)
            ok = play(engine, side, go_move_of(start, cell));
    return ok && (!(start->ko || start->passes) ||
                  play(engine, !start->turn.side, start->ko ? before.ko : GO_PASS));
}

/* GTP counts whole seconds, but KataGo's time commands allow fractions. A time of 0 would mean that
 * none is left, or that there is no limit. */
static double time_to_tell(const GtpEngine *engine, double seconds) {
    const double parts = gtp_knows(engine, "kata-time_settings") ? 1000 : 1;
    return fmax(1, floor(seconds * parts + 1e-6)) / parts;
}

/* GTP has no increment, which then shows only in each time_left. */
static bool set_clock(GtpEngine *engine) {
    const TimeControl *control = &engine->base.base.entrant->settings.control;
    const double seconds = time_to_tell(engine, fmax(control->base, control->move_time));
    const unsigned stones = control->base > 0 ? control->period : 1;
    if (!time_control_is_timed(control))
        return true;
    if (!gtp_knows(engine, "kata-time_settings"))
        return offer(engine, "time_settings %.0f %.0f %u", stones ? 0 : seconds,
                     stones ? seconds : 0, stones);
    return stones ? offer(engine, "kata-time_settings canadian 0 %.10g %u", seconds, stones)
                  : offer(engine, "kata-time_settings fischer %.10g %.10g", seconds,
                          control->increment);
}

/* Only KataGo has a command for the rules; its oldest nets refuse it. It would take any black
 * stones that are put down first for a handicap, so it is told to pay nothing for one. Where the
 * engine will not pay White for the handicap, those points go into the komi. */
static bool set_up(GtpEngine *engine) {
    static const char *const kos[] = {"SIMPLE", "POSITIONAL", "SITUATIONAL"}; /* by GoKo */
    const Go *start = &engine->start;
    const GoRules rules = start->rules;
    const bool handicap = rules.handicap > 0 && gtp_knows(engine, "set_free_handicap") &&
                          cells_count(start->cells[GO_BLACK]) >= rules.handicap + (start->ko != 0);
    const bool pays = handicap && !gtp_knows(engine, "kata-set-rules");
    const int komi = rules.komi + (pays ? 0 : 2 * rules.handicap);
    return demand(engine, CAUSE_NO_START, "boardsize %d", rules.size) &&
           demand(engine, CAUSE_NO_START, "clear_board") &&
           offer(
               engine,
               "kata-set-rules {\"ko\":\"%s\",\"suicide\":%s,\"scoring\":\"AREA\",\"tax\":\"NONE\","
               "\"hasButton\":false,\"whiteHandicapBonus\":\"0\",\"friendlyPassOk\":false}",
               kos[rules.ko], rules.suicide ? "true" : "false") &&
           demand(engine, CAUSE_NO_START, "komi %s", go_halves_text(komi).text) &&
           offer(engine, "clear_cache") &&
           offer(engine, "set_random_seed %d", (int)(1 + engine->seed % INT32_MAX)) &&
           set_clock(engine) && put_start(engine, handicap ? rules.handicap : 0);
}

/* Sends the moves that the engine lacks, or else the whole game. */
static bool update_board(GtpEngine *engine, const Request *request) {
    const History *history = request->history;
    const Go *start = go_of(history ? &history->start : request->state);
    const size_t count = history ? history->count : 0;
    bool ok = engine->set_up && engine->count <= count &&
              memcmp(&engine->start, start, sizeof *start) == 0;
    for (size_t i = 0; ok && history && i < engine->count; i++)
        ok = engine->moves[i] == history->steps[i].move;
    if (!ok) {
        engine->start = *start;
        engine->count = 0;
        ok = engine->set_up = set_up(engine);
    }
    for (; ok && engine->count < count; engine->count++) {
        const Step *step = &history->steps[engine->count];
        ok = play(engine, step->side, engine->moves[engine->count] = step->move);
    }
    return ok;
}

/* ---- The player ---- */

/* GTP has no options, but engines have commands that set things, such as "level 3". */
static bool set_options(GtpEngine *engine, const PlayerOptions *options) {
    vector_for (option, options)
        if (!demand(engine, CAUSE_NO_START, "%s %s", option->name, option->value))
            return false;
    return true;
}

/* Starts the program, learns its commands, sets its options and asks its name. */
static bool greet(GtpEngine *engine) {
    const Entrant *entrant = engine->base.base.entrant;
    text_add(&engine->base.message, "list_commands");
    if (!external_player_launch(&engine->base, (Launch){.command = entrant->argument},
                                engine->violation) ||
        !converse(engine, NULL, true))
        return false;
    text_format(&engine->known, "\n%s\n", engine->response.refused ? "" : gtp_answer(engine));
    if (!set_options(engine, &entrant->player_options))
        return false;
    AUTO(Text) name = {0};
    for (int part = 0; part < 2; part++) {
        text_add(&engine->base.message, part ? "version" : "name");
        if (!converse(engine, NULL, false))
            return false;
        if (!engine->response.refused)
            text_format(&name, "%.*s ", (int)strcspn(gtp_answer(engine), "\n"), gtp_answer(engine));
    }
    const char *given = name.bytes ? str_trim(name.bytes) : "";
    str_fit(engine->name, sizeof engine->name,
            *given && !entrant->settings.name ? given : entrant->name);
    return true;
}

static const char *gtp_name(Player *player, Violation *violation) {
    GtpEngine *engine = engine_of(player, violation);
    if (*engine->name || greet(engine))
        return engine->name;
    if (cause_forfeits(violation->cause))
        violation->cause = CAUSE_NO_START;
    if (violation->cause == CAUSE_NO_START && engine->known.length == 0)
        violation_append(violation, "; does it need a flag to speak GTP, such as --mode gtp?");
    return NULL;
}

static bool gtp_start_game(Player *player, const GameStart *start, Violation *violation) {
    GtpEngine *engine = engine_of(player, violation);
    engine->set_up = engine->clearing = false;
    engine->seed = start->seed;
    return !start->tuned || set_options(engine, start->tuned);
}

static bool generate(GtpEngine *engine, const Request *request, Reply *reply) {
    const unsigned side = request->state->turn.side;
    const Clock *clock = request->clocks ? &request->clocks->of[side] : &(Clock){0};
    const bool runs_down = clock->control.base > 0;
    const double left = time_to_tell(engine, runs_down ? clock->left : clock->control.move_time);
    if (!update_board(engine, request) || (time_control_is_timed(&clock->control) &&
                                           !offer(engine, "time_left %c %.10g %u", "bw"[side], left,
                                                  runs_down ? clock->moves_to_go : 1)))
        return false;
    text_format(&engine->base.message, "%s %c", engine->clearing ? GTP_CLEANUP : "genmove",
                "bw"[side]);
    if (!converse(engine, request, false))
        return false;
    reply->nanoseconds = external_player_end_turn(&engine->base);
    reply->resigns = str_same_name(gtp_answer(engine), "resign");
    Error error;
    return agreed(engine, CAUSE_BAD_REPLY) &&
           (reply->resigns ||
            go_parse_move(go_of(request->state), gtp_answer(engine), &reply->move, &error) ||
            FAIL_VIOLATION(engine->violation, CAUSE_BAD_REPLY, "%.500s", error.message));
}

/* Every stone left on the board counts, so an engine's first pass is taken back, and from then on
 * it is asked to capture the dead ones. To ask so from the start would keep it from resigning. The
 * pass is not charged to its clock, or two searches would have to fit the time of one move. */
static bool gtp_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    GtpEngine *engine = engine_of(player, violation);
    if (!generate(engine, request, reply))
        return false;
    if (!reply->resigns && reply->move == GO_PASS && !engine->clearing &&
        gtp_knows(engine, GTP_CLEANUP)) {
        engine->clearing = true;
        if (!offer(engine, "undo"))
            return false;
        engine->set_up = gtp_knows(engine, "undo") && !engine->response.refused;
        return gtp_turn(player, request, reply, violation);
    }
    if (!reply->resigns)
        engine->moves[engine->count++] = reply->move;
    return true;
}

static bool gtp_count(Player *player, const Request *request, double *margin,
                      Violation *violation) {
    GtpEngine *engine = engine_of(player, violation);
    *margin = NAN;
    if (!gtp_knows(engine, "final_score"))
        return true;
    if (!update_board(engine, request))
        return false;
    text_add(&engine->base.message, "final_score");
    const bool ok = converse(engine, NULL, true);
    *margin = ok && !engine->response.refused ? gtp_read_score(gtp_answer(engine)) : NAN;
    return ok;
}

static bool gtp_inspect(Entrant *entrant, Error *error) {
    if (entrant->settings.control.nodes || entrant->settings.control.depth)
        return FAIL_INPUT(error,
                          "GTP has no limit on nodes or depth; set the strength of "
                          "\"%.200s\" by its own flags",
                          entrant->spec);
    return shell_inspect(entrant, error);
}

static Player *gtp_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {gtp_name,         gtp_start_game,         gtp_turn,
                                          builtin_end_game, gtp_add_evidence,       gtp_destroy,
                                          gtp_count,        external_player_move_to};
    return external_player_new(sizeof(GtpEngine), &methods, entrant);
}

/* ---- What `arena verify --player` asks of an engine, besides whole games ---- */

enum { SIZE_LEAST = 7 }; /* on which both sides of the settled board are plainly alive */

static const struct {
    const char *command, *title, *stake;
    const char *substitute; /* another command that does as well, or NULL */
} extras[] = {
    {"time_left", "can be told its time", "it may lose on time under --tc", NULL},
    {"set_random_seed", "takes a seed", "its games may differ with the number of threads", NULL},
    {"final_score", "gives its own count", "nothing will confirm the games that it loses", NULL},
    {GTP_CLEANUP, "can be asked to capture dead stones",
     "it needs a flag for that, or they will count as alive", "kata-set-rules"},
};

/* Each side has half of the board, filled but for rows of eyes. Black has the more stones by far,
 * so that a count of territory gives another lead. */
static State settled_board(GoRules rules) {
    rules.handicap = 0;
    Go board = go_empty(rules);
    const unsigned last = rules.size - 1U;
    for (unsigned row = 0; row <= last; row++)
        for (unsigned column = 0; column <= last; column++)
            if (row % 2 == 0 || (column > 0 && column < last))
                go_put(&board, go_cell_at(row, column), column > last / 2 ? GO_WHITE : GO_BLACK);
    return go_as_state(board);
}

/* A match can be played without any of these. */
static bool gtp_try_manners(const Entrant *entrant, Manners *manners, Error *error) {
    AUTO(Guard) guard = {0};
    if (!guard_open(&guard, entrant, error))
        return false;
    const GtpEngine *engine = (GtpEngine *)guard.player;
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        Manner *manner = &manners->items[manners->count++];
        *manner = (Manner){.title = extras[i].title, .stake = extras[i].stake, .optional = true};
        manner->kept = gtp_knows(engine, extras[i].command) ||
                       (extras[i].substitute && gtp_knows(engine, extras[i].substitute)) ||
                       FAIL_VIOLATION(&manner->violation, CAUSE_BAD_REPLY,
                                      "\"list_commands\" does not have %s", extras[i].command);
    }
    const GoRules rules = go_of(&entrant->rules->initial)->rules;
    if (rules.size < SIZE_LEAST || !gtp_knows(engine, "final_score"))
        return true;
    const State state = settled_board(rules);
    const int expected = go_margin(go_of(&state));
    double margin = NAN;
    const bool kept =
        guard_start_game(&guard, &(GameStart){.opponent = "arena"}) &&
        guard_count(&guard, &(Request){.state = &state}, &margin) &&
        (2 * margin == expected ||
         FAIL_VIOLATION(&guard.violation, CAUSE_BAD_REPLY,
                        "to \"final_score\" on a board that is %s, it answered \"%.60s\"",
                        go_margin_text(expected).text, gtp_answer(engine)));
    manners->items[manners->count++] =
        (Manner){"counts by area",
                 "its count cannot confirm who won; look for a flag such as --chinese-rules", true,
                 kept, guard.violation};
    return kept || cause_forfeits(guard.violation.cause) ||
           violation_to_error(&guard.violation, entrant->name, error);
}

const Strategy gtp_strategy = {
    .name = "gtp",
    .serve = gtp_serve,
    .summary = "an engine that speaks the Go Text Protocol, such as GNU Go",
    .game = "go",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .takes_options = true,
    .inspect = gtp_inspect,
    .create = gtp_create,
    .try_manners = gtp_try_manners,
};
