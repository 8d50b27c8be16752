#include "games/chess/uci/engine.h"

#include "base/number.h"
#include "base/str.h"
#include "engine/players/external_player.h"
#include "games/chess/rules/notation.h"

#include <inttypes.h>
#include <unistd.h>

/* For the watchdog over a search with no clock. */
#define SLOWEST_NODES_A_SECOND 20000.0
#define SECONDS_FOR_A_DEPTH 60.0

/* What the first start of an engine has shown. */
typedef struct {
    UciOptions declared;
    Text setup; /* the commands that set its options */
    bool starts;
    Violation failure; /* if not, why */
    bool strict;       /* its moves must be spelt exactly as UCI has them */
} Introduction;

static void hear(UciEngine *self, UciWord first, const char *rest, UciOptions *declared) {
    if (uci_word_is(first, "info")) {
        uci_read_info(rest, &self->search);
    } else if (uci_word_is(first, "bestmove")) {
        self->stray_moves++;
    } else if (declared && uci_word_is(first, "option")) {
        uci_options_declare(declared, rest);
    } else if (!self->ready && uci_word_is(first, "id") &&
               uci_word_is(uci_next_word(&rest), "name")) {
        AUTO_FREE char *name = uci_next_phrase(&rest, NULL);
        str_fit(self->name, sizeof self->name, name);
    }
}

/* Returns the rest of the line that starts with `answer`, or NULL. `declared` may be NULL. */
static const char *await(UciEngine *self, const char *answer, UciOptions *declared,
                         Violation *violation) {
    ExternalPlayer *program = &self->base;
    for (const char *rest = NULL; (rest = external_player_receive_line(program, violation));) {
        program->alive = self->ready; /* a banner, or a message of usage, does not make an engine */
        const UciWord first = uci_next_word(&rest);
        if (uci_word_is(first, answer))
            return rest;
        hear(self, first, rest, declared);
    }
    return NULL;
}

bool uci_engine_ask(UciEngine *self, const char *commands, const char *task, const char *answer,
                    Violation *violation) {
    text_add(&self->base.message, commands);
    return external_player_send(&self->base, task, violation) &&
           await(self, answer, NULL, violation);
}

static bool greet(UciEngine *self, UciOptions *declared, Violation *violation) {
    const Launch launch = {.command = self->base.base.entrant->argument};
    text_add(&self->base.message, "uci\n");
    return external_player_launch(&self->base, launch, violation) &&
           external_player_send(&self->base, "answer \"uci\" with \"uciok\"", violation) &&
           await(self, "uciok", declared, violation);
}

/* It may load a net or clear a large table first, so it has the time that it had to start. */
static bool wait_until_ready(UciEngine *self, const char *commands, Violation *violation) {
    text_format(&self->base.message, "%sisready\n", commands);
    return external_player_send_patiently(&self->base, "answer \"isready\" with \"readyok\"",
                                          violation) &&
           await(self, "readyok", NULL, violation);
}

static const char *engine_name(Player *player, Violation *violation) {
    UciEngine *self = (UciEngine *)player;
    const Entrant *entrant = self->base.base.entrant;
    const Introduction *introduction = entrant->shared;
    if (!introduction->starts) {
        *violation = introduction->failure;
        return NULL;
    }
    if (!self->ready && !(greet(self, NULL, violation) &&
                          wait_until_ready(self, text_string(&introduction->setup), violation)))
        return NULL;
    self->ready = self->base.alive = true;
    return *self->name && !entrant->settings.name ? self->name : entrant->name;
}

static bool engine_start_game(Player *player, const GameStart *start, Violation *violation) {
    UciEngine *self = (UciEngine *)player;
    const Introduction *introduction = self->base.base.entrant->shared;
    Error error;
    if (start->tuned && !uci_options_write(&introduction->declared, start->tuned, false,
                                           &self->base.message, &error))
        return FAIL_VIOLATION(violation, CAUSE_NO_START, "%.500s", error.message);
    return wait_until_ready(self, "ucinewgame\n", violation);
}

/* Unless the user has set one, the watchdog grows with the search that was asked for. */
static void set_watchdog(ExternalPlayer *program, const TimeControl *control) {
    if (program->base.entrant->settings.move_time > 0 || time_control_is_timed(control) ||
        program->channel.deaf)
        return;
    if (control->nodes > 0)
        program->channel.deadline.limit +=
            (double)(uint64_t)((double)control->nodes / SLOWEST_NODES_A_SECOND);
    else if (control->depth > 0)
        program->channel.deadline.limit = SECONDS_FOR_A_DEPTH;
}

static bool read_move(const UciEngine *self, const char *rest, const Chess *position, Move *move,
                      Violation *violation) {
    const Introduction *introduction = self->base.base.entrant->shared;
    const UciWord word = uci_next_word(&rest);
    if (!word.length || uci_word_is(word, "(none)") || uci_word_is(word, "0000"))
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY,
                              "its \"bestmove\" has no move, though the game is not over");
    if (!uci_read_move(word, position, move))
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY,
                              "its \"bestmove\" is not a move like e2e4, e1g1 or e7e8q");
    if (!introduction->strict)
        return true;
    char text[NOTATION_SIZE];
    notation_format_uci(position, *move, text);
    return uci_word_is(word, text) ||
           FAIL_VIOLATION(violation, CAUSE_BAD_REPLY,
                          "it wrote %.*s for %s, which arena understands but other programs do not",
                          (int)word.length, word.text, text);
}

static bool engine_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    UciEngine *self = (UciEngine *)player;
    const unsigned side = request->state->turn.side;
    const TimeControl *control =
        request->clocks ? &request->clocks->of[side].control : &(TimeControl){0};
    self->search = (UciSearch){0};
    uci_write_position(&self->position, self->base.base.game, request, &self->base.message);
    uci_write_go(request->clocks, side, &self->base.message);
    if (!external_player_send_turn(&self->base, "answer \"go\" with \"bestmove\"", request,
                                   violation))
        return false;
    set_watchdog(&self->base, control);
    const char *rest = await(self, "bestmove", NULL, violation);
    if (!rest) {
        if (violation->cause == CAUSE_TIMEOUT)
            violation_append(violation, "; if it is only slow, raise --move-time");
        return false;
    }
    reply->nanoseconds = external_player_end_turn(&self->base);
    reply->scored = self->search.scored;
    reply->score = self->search.score;
    reply->depth = self->search.depth;
    reply->selective_depth = self->search.selective_depth;
    reply->nodes = self->search.nodes;
    return read_move(self, rest, chess(request->state), &reply->move, violation);
}

/* An engine that never started has had its evidence taken already. */
static void engine_add_evidence(Player *player, Violation *violation) {
    const Introduction *introduction = ((Builtin *)player)->entrant->shared;
    if (introduction->starts)
        external_player_add_evidence(player, violation);
}

static void engine_destroy(Player *player) {
    static const char quit[] = "quit\n";
    UciEngine *self = (UciEngine *)player;
    /* Not by external_player_send, which ends a program at once when a test has stopped the match.
     */
    self->base.channel.deaf = write(self->base.channel.child.input, quit, strlen(quit)) < 0;
    uci_position_free(&self->position);
    external_player_destroy(player);
}

/* The program starts when it is asked for its name. */
static Player *engine_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {.name = engine_name,
                                          .start_game = engine_start_game,
                                          .turn = engine_turn,
                                          .end_game = builtin_end_game,
                                          .add_evidence = engine_add_evidence,
                                          .destroy = engine_destroy};
    return external_player_new(sizeof(UciEngine), &methods, entrant);
}

/* Sets how far it says that it got, or 0, whether or not it ends the search. */
static bool search_to(UciEngine *self, UciLimit limit, uint64_t amount, uint64_t *reached,
                      Violation *violation) {
    AUTO_FREE char *commands = str_format("position " UCI_MIDDLEGAME "\ngo %s %" PRIu64 "\n",
                                          limit == UCI_NODES ? "nodes" : "depth", amount);
    self->search = (UciSearch){0};
    const bool ended =
        wait_until_ready(self, "ucinewgame\n", violation) &&
        uci_engine_ask(self, commands, "answer \"go\" with \"bestmove\"", "bestmove", violation);
    *reached = limit == UCI_NODES ? self->search.nodes : (uint64_t)self->search.depth;
    return ended;
}

/* One search says little: engines look at their count only now and then, and many report only the
 * iterations that they finish, each up to 50 times the last. So the second search has a limit well
 * past what the first one reached, and must get further. */
UciObedience uci_engine_try_limit(UciEngine *self, UciLimit limit, Violation *violation) {
    const bool of_nodes = limit == UCI_NODES;
    uint64_t asked[2] = {of_nodes ? 10 : 1};
    uint64_t reached[2] = {0};
    if (!search_to(self, limit, asked[0], &reached[0], violation)) {
        const bool is_late =
            violation->cause == CAUSE_TIMEOUT || violation->cause == CAUSE_SHORTAGE;
        if (!is_late || reached[0] <= 3 * asked[0])
            return UCI_BROKE_DOWN;
        violation_set(violation, CAUSE_BAD_REPLY, "asked for %s, it passed %s and did not stop",
                      number_count(asked[0]).text, number_count(reached[0]).text);
        return UCI_IGNORED;
    }
    if (reached[0] == 0)
        return UCI_OBEYED;
    const uint64_t first = reached[0] < INT32_MAX ? reached[0] : INT32_MAX;
    asked[1] = !of_nodes ? first + 3 : first < 1000 ? 50 * (first + 1) : 4 * first + 50000;
    if (!search_to(self, limit, asked[1], &reached[1], violation))
        return UCI_BROKE_DOWN;
    if (reached[1] == 0 || reached[1] >= (of_nodes ? 2 * first : first + 2))
        return UCI_OBEYED;
    violation_set(violation, CAUSE_BAD_REPLY, "asked for %s and then %s, it stopped at %s and %s",
                  number_count(asked[0]).text, number_count(asked[1]).text,
                  number_count(reached[0]).text, number_count(reached[1]).text);
    return UCI_IGNORED;
}

/* An engine that ignores its limit would only seem weak, or strong. One that breaks down here is
 * left to do so in a game. */
static bool try_limits(UciEngine *self, const char *setup, Error *error) {
    const TimeControl *control = &self->base.base.entrant->settings.control;
    Violation violation;
    if (!(control->nodes || control->depth) || !wait_until_ready(self, setup, &violation))
        return true;
    self->ready = true;
    UciObedience obedience = UCI_OBEYED;
    for (UciLimit limit = UCI_NODES; obedience == UCI_OBEYED && limit <= UCI_DEPTH; limit++) {
        if (limit == UCI_NODES ? control->nodes : control->depth)
            obedience = uci_engine_try_limit(self, limit, &violation);
        if (obedience == UCI_IGNORED)
            return FAIL_INPUT(error, "it ignores the limit on %s: %s; give it a clock instead",
                              limit == UCI_NODES ? "nodes" : "depth", violation.reason);
    }
    return true;
}

/* Starts the engine once, to hear its options and try its limits. A failure to start is kept for
 * the first game, where it counts as any other player's would. */
static bool engine_prepare(Entrant *entrant, Error *error) {
    Introduction *introduction = entrant->shared = memory_new(1, sizeof *introduction);
    UciEngine *engine = (UciEngine *)engine_create(entrant, error);
    UciOptions *declared = &introduction->declared;
    const PlayerOptions *wanted = &entrant->player_options;
    const bool is_960 = chess(&entrant->rules->initial)->is_960;
    introduction->starts = greet(engine, declared, &introduction->failure);
    if (!introduction->starts)
        external_player_add_evidence((Player *)engine, &introduction->failure);
    const bool ok = !introduction->starts ||
                    (uci_options_write(declared, wanted, is_960, &introduction->setup, error) &&
                     try_limits(engine, text_string(&introduction->setup), error));
    engine_destroy((Player *)engine);
    entrant->threads = uci_options_threads(declared, wanted);
    return ok || FAIL_WITHIN(error, "player \"%.200s\": ", entrant->name);
}

void uci_engine_be_strict(const Entrant *entrant) {
    ((Introduction *)entrant->shared)->strict = true;
}

static void engine_release(void *shared) {
    uci_options_free(&((Introduction *)shared)->declared);
    text_free(&((Introduction *)shared)->setup);
    free(shared);
}

const Strategy uci_strategy = {
    .name = "uci",
    .serve = uci_serve,
    .summary = "a chess engine that speaks UCI; see --tc and --option",
    .game = "chess",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .takes_options = true,
    .whole_options = true,
    .needs_control = true,
    .inspect = shell_inspect,
    .prepare = engine_prepare,
    .release = engine_release,
    .create = engine_create,
    .try_manners = uci_try_manners,
};
