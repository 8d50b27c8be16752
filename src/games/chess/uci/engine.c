#include "games/chess/uci/engine.h"

#include "base/number.h"
#include "base/str.h"
#include "games/chess/rules/notation.h"
#include "games/chess/uci/words.h"

#include <stdlib.h>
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
        char *name = uci_next_phrase(&rest, NULL);
        str_fit(self->name, sizeof self->name, name);
        free(name);
    }
}

/* Returns the rest of the line that starts with `answer`, or NULL. `declared` may be NULL. */
static const char *await(UciEngine *self, const char *answer, UciOptions *declared,
                         Violation *violation) {
    Link *link = &self->base.link;
    for (const char *rest = NULL; (rest = link_receive_line(link, violation));) {
        link->alive = self->ready; /* a banner, or a message of usage, does not make an engine */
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
    self->ready = self->base.link.alive = true;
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
static void set_watchdog(Link *link, const TimeControl *control) {
    if (link->entrant->settings.move_time > 0 || time_control_is_timed(control) || link->deaf)
        return;
    if (control->nodes > 0)
        link->deadline.limit += (double)(uint64_t)((double)control->nodes / SLOWEST_NODES_A_SECOND);
    else if (control->depth > 0)
        link->deadline.limit = SECONDS_FOR_A_DEPTH;
}

/* Returns false. */
static bool explain_silence(const UciSearch *search, const TimeControl *control,
                            Violation *violation) {
    /* So far past its limit, a busy machine is no excuse. */
    if (violation->cause == CAUSE_SHORTAGE && control->nodes > 0 &&
        search->nodes / 100 > control->nodes)
        violation_set(violation, CAUSE_TIMEOUT, "it did not stop searching");
    if (violation->cause != CAUSE_TIMEOUT)
        return false;
    if (control->nodes > 0 && search->nodes / 2 > control->nodes)
        violation_append(violation, "; it ignores the limit of %s nodes, for it had searched %s",
                         number_count(control->nodes).text, number_count(search->nodes).text);
    else if (control->depth > 0 && search->depth > (int)control->depth)
        violation_append(violation, "; it ignores the limit on depth, for it had reached %d",
                         search->depth);
    else
        violation_append(violation, "; if it is only slow, raise --move-time");
    return false;
}

static bool read_move(const char *rest, const State *state, Move *move, Violation *violation) {
    const UciWord word = uci_next_word(&rest);
    char text[NOTATION_SIZE] = "";
    if (word.length < sizeof text)
        memcpy(text, word.text, word.length);
    if (notation_parse_uci((const Chess *)state, text, move))
        return true;
    const bool is_none = !word.length || str_equal(text, "(none)") || str_equal(text, "0000");
    return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "its \"bestmove\" %s",
                          is_none ? "has no move, though the game is not over"
                                  : "is not a move like e2e4, e1g1 or e7e8q");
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
    set_watchdog(&self->base.link, control);
    const char *rest = await(self, "bestmove", NULL, violation);
    if (!rest)
        return explain_silence(&self->search, control, violation);
    reply->nanoseconds = link_turn_nanoseconds(&self->base.link);
    reply->scored = self->search.scored;
    reply->score = self->search.score;
    reply->depth = self->search.depth;
    reply->selective_depth = self->search.selective_depth;
    reply->nodes = self->search.nodes;
    return read_move(rest, request->state, &reply->move, violation);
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
    /* Not by link_send, which ends a program at once when a test has stopped the match. */
    self->base.link.deaf = write(self->base.link.child.input, quit, strlen(quit)) < 0;
    uci_position_free(&self->position);
    external_player_destroy(player);
}

Player *uci_engine_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {.name = engine_name,
                                          .start_game = engine_start_game,
                                          .turn = engine_turn,
                                          .end_game = builtin_end_game,
                                          .add_evidence = engine_add_evidence,
                                          .destroy = engine_destroy};
    return external_player_new(sizeof(UciEngine), &methods, entrant);
}

/* A failure to start is kept for the first game, where it counts as any other player's would. */
bool uci_engine_prepare(Entrant *entrant, Error *error) {
    Introduction *introduction = entrant->shared = memory_new(1, sizeof *introduction);
    Player *player = uci_engine_create(entrant, error);
    UciOptions *declared = &introduction->declared;
    introduction->starts = greet((UciEngine *)player, declared, &introduction->failure);
    if (!introduction->starts)
        external_player_add_evidence(player, &introduction->failure);
    engine_destroy(player);
    const bool is_960 = ((const Chess *)&entrant->rules->initial)->is_960;
    const PlayerOptions *wanted = &entrant->player_options;
    const bool ok = !introduction->starts ||
                    uci_options_write(declared, wanted, is_960, &introduction->setup, error) ||
                    FAIL_WITHIN(error, "player \"%.200s\": ", entrant->name);
    entrant->threads = uci_options_threads(declared, wanted);
    return ok;
}

void uci_engine_release(void *shared) {
    uci_options_free(&((Introduction *)shared)->declared);
    text_free(&((Introduction *)shared)->setup);
    free(shared);
}
