/* `gtp:COMMAND`: a Go engine that speaks the Go Text Protocol on its stdin and stdout. */
#include "base/str.h"
#include "engine/players/shell.h"
#include "games/go/gtp/board.h"
#include "games/go/gtp/manners.h"
#include "games/go/gtp/server.h"
#include "games/go/rules/text.h"

#include <ctype.h>
#include <math.h>

typedef struct {
    GtpEngine engine;
    GtpBoard board;
    bool clearing; /* it has wanted to pass in this game */
    char name[PLAYER_NAME_SIZE];
} GtpPlayer;

static bool learn_name(GtpPlayer *self, Violation *violation) {
    GtpEngine *engine = &self->engine;
    Text name = {0};
    bool ok = true;
    for (int part = 0; ok && part < 2; part++) {
        ok = gtp_ask(engine, violation, "%s", part ? "version" : "name");
        if (ok && !engine->response.refused)
            text_format(&name, "%.*s ", (int)strcspn(gtp_answer(engine), "\n"), gtp_answer(engine));
    }
    const char *given = name.bytes ? str_trim(name.bytes) : "";
    const Entrant *entrant = engine->base.base.entrant;
    str_fit(self->name, sizeof self->name,
            *given && !entrant->settings.name ? given : entrant->name);
    text_free(&name);
    return ok;
}

/* GTP has no options, but engines have commands that set things, such as "level 3". */
static bool set_options(GtpEngine *engine, const PlayerOptions *options, Violation *violation) {
    for (size_t i = 0; i < options->count; i++)
        if (!gtp_ask(engine, violation, "%s %s", options->items[i].name, options->items[i].value) ||
            !gtp_agreed(engine, CAUSE_NO_START, violation))
            return false;
    return true;
}

static const char *gtp_name(Player *player, Violation *violation) {
    GtpPlayer *self = (GtpPlayer *)player;
    const PlayerOptions *options = &self->engine.base.base.entrant->player_options;
    if (*self->name ||
        (gtp_launch(&self->engine, violation) && set_options(&self->engine, options, violation) &&
         learn_name(self, violation)))
        return self->name;
    if (cause_forfeits(violation->cause))
        violation->cause = CAUSE_NO_START;
    if (violation->cause == CAUSE_NO_START && self->engine.known.length == 0)
        violation_append(violation, "; does it need a flag to speak GTP, such as --mode gtp?");
    return NULL;
}

static bool gtp_start_game(Player *player, const GameStart *start, Violation *violation) {
    GtpPlayer *self = (GtpPlayer *)player;
    self->board.set_up = self->clearing = false;
    self->board.seed = start->seed;
    return !start->tuned || set_options(&self->engine, start->tuned, violation);
}

static bool tell_time(GtpEngine *engine, const Request *request, Violation *violation) {
    const unsigned side = request->state->turn.side;
    const Clock *clock = request->clocks ? &request->clocks->of[side] : NULL;
    if (!clock || !time_control_is_timed(&clock->control) || !gtp_knows(engine, "time_left"))
        return true;
    const bool runs_down = clock->control.base > 0;
    return gtp_ask(engine, violation, "time_left %c %.0f %u", "bw"[side],
                   floor(runs_down ? fmax(0, clock->left) : fmax(1, clock->control.move_time)),
                   runs_down ? clock->moves_to_go : 1);
}

static bool generate(GtpPlayer *self, const Request *request, Reply *reply, Violation *violation) {
    GtpEngine *engine = &self->engine;
    if (!gtp_board_update(&self->board, engine, request, violation) ||
        !tell_time(engine, request, violation) ||
        !gtp_ask_move(engine, self->clearing ? GTP_CLEANUP : "genmove", request, violation))
        return false;
    reply->nanoseconds = link_turn_nanoseconds(&engine->base.link);
    if (!gtp_agreed(engine, CAUSE_BAD_REPLY, violation))
        return false;
    reply->resigns = str_same_name(gtp_answer(engine), "resign");
    Error error;
    return reply->resigns ||
           go_parse_move(go_of(request->state), gtp_answer(engine), &reply->move, &error) ||
           FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "%.500s", error.message);
}

static bool take_back(GtpPlayer *self, Violation *violation) {
    const bool can_undo = gtp_knows(&self->engine, "undo");
    if (can_undo && !gtp_ask(&self->engine, violation, "undo"))
        return false;
    self->board.set_up = can_undo && !self->engine.response.refused;
    return true;
}

/* Every stone left on the board counts, so an engine's first pass is taken back, and from then on
 * it is asked to capture the dead ones. To ask so from the start would keep it from resigning. The
 * pass is not charged to its clock, or two searches would have to fit the time of one move. */
static bool gtp_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    GtpPlayer *self = (GtpPlayer *)player;
    if (!generate(self, request, reply, violation))
        return false;
    if (!reply->resigns && reply->move == GO_PASS && !self->clearing &&
        gtp_knows(&self->engine, GTP_CLEANUP)) {
        self->clearing = true;
        if (!take_back(self, violation) || !generate(self, request, reply, violation))
            return false;
    }
    if (!reply->resigns)
        self->board.moves[self->board.count++] = reply->move;
    return true;
}

/* Reads B+3.5, W+2 or 0 as Black's lead; NAN for anything else. Some engines add a remark after the
 * score. */
static double parse_score(const char *text) {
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

static bool gtp_count(Player *player, const Request *request, double *margin,
                      Violation *violation) {
    GtpPlayer *self = (GtpPlayer *)player;
    GtpEngine *engine = &self->engine;
    if (!gtp_board_update(&self->board, engine, request, violation) ||
        !gtp_ask_patiently(engine, "final_score", violation))
        return false;
    *margin = engine->response.refused ? NAN : parse_score(gtp_answer(engine));
    return true;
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
    static const PlayerMethods methods = {
        .name = gtp_name,
        .start_game = gtp_start_game,
        .turn = gtp_turn,
        .count = gtp_count,
        .end_game = builtin_end_game,
        .add_evidence = gtp_add_evidence,
        .destroy = gtp_destroy,
    };
    return external_player_new(sizeof(GtpPlayer), &methods, entrant);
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
