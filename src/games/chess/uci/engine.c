#include "games/chess/uci/engine.h"

#include "games/chess/rules/notation.h"

#include <inttypes.h>

/* For the watchdog over a search with no clock. */
#define SLOWEST_NODES_A_SECOND 20000.0
#define SECONDS_FOR_A_DEPTH 60.0

#define SECONDS_FOR_A_TRIAL 10.0

enum { PAUSE_STEP = 20 }; /* milliseconds */

/* What the first start of an engine has shown. */
typedef struct {
    UciOptions declared;
    Text setup; /* the commands that set its options */
    bool starts;
    Violation failure; /* if not, why */
} Introduction;

/* ---- What it says as it searches ---- */

static UciWatcher watcher;

void uci_watch(UciWatcher wanted) {
    watcher = wanted;
}

PRINTF_LIKE(1) static void warn(const char *format, ...) {
    if (!watcher.warn)
        return;
    AUTO(Text) text = {0};
    PASS_FORMAT(format, text_format_list, &text);
    watcher.warn(watcher.context, &(UciWarning){.text = text.bytes});
}

static void replace_text(Text *text, const char *line) {
    text_clear(text);
    text_add(text, line);
}

static void report_pv(UciEngine *self, PvFlaw flaw, const char *line) {
    AUTO(Text) text = {0};
    text_format(&text, "%s -", flaw.what);
    if (flaw.move.length)
        text_format(&text, " move %.*s", (int)flaw.move.length, flaw.move.text);
    if (!self->pv_flaw.length)
        text_format(&self->pv_flaw, "%s in \"%s\"", text.bytes, line);
    text_format(&text, " from %s", self->base.base.entrant->name);
    self->bad_pv |= !flaw.of_mate;
    talk_note(&self->base.channel.talk, "bad PV", text.bytes);
    if (watcher.warn)
        watcher.warn(watcher.context,
                     &(UciWarning){text.bytes, line, self->position.line.bytes, flaw.of_mate});
}

static void hear_info(UciEngine *self, const char *line, const char *rest) {
    const UciInfo info = uci_read_info(rest, &self->search);
    if (!self->in_turn || !info.names_score)
        return;
    if (info.kept && self->keeps_score_line)
        replace_text(&self->lines, line);
    if (info.of_best_line)
        replace_text(&self->last_line, line);
    const PvFlaw flaw = uci_check_pv(&self->position, &info);
    if (flaw.what)
        report_pv(self, flaw, line);
}

static void begin_search(UciEngine *self) {
    self->search = (UciSearch){0};
    self->lines_heard = 0;
    self->bad_pv = false;
    text_clear(&self->lines);
    text_clear(&self->last_line);
    text_clear(&self->pv_flaw);
    vector_for (kept, &self->kept)
        text_clear(&kept->line);
}

/* An engine that says nothing but its move is not warned of. */
static void judge_search(UciEngine *self, UciWord move, bool is_legal) {
    const char *name = self->base.base.entrant->name;
    const char *line = text_string(&self->last_line);
    if (!self->search.scored && *line)
        warn("Could not extract score from engine %s: %s", name, line);
    else if (!self->search.scored && self->lines_heard > 0)
        warn("No info line available to extract score from engine %s", name);
    UciInfo last = uci_read_info(line, &(UciSearch){0});
    const UciWord first = uci_next_word(&last.pv);
    if (is_legal && last.search.exact && uci_is_move(first) &&
        (first.length != move.length || memcmp(first.text, move.text, move.length) != 0))
        report_pv(self,
                  (PvFlaw){.what = "Bestmove does not match beginning of last PV", .move = move},
                  line);
}

/* ---- The conversation ---- */

static void hear(UciEngine *self, const char *line, UciOptions *declared) {
    const char *rest = line;
    const UciWord first = uci_next_word(&rest);
    self->lines_heard += first.length > 0;
    if (uci_word_is(first, "info")) {
        hear_info(self, line, rest);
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
    for (const char *line = NULL; (line = external_player_receive_line(program, violation));) {
        program->alive = self->ready; /* a banner, or a message of usage, does not make an engine */
        vector_for (kept, &self->kept)
            if (regexec(&kept->pattern, line, 0, NULL, 0) == 0)
                replace_text(&kept->line, line);
        const char *rest = line;
        if (uci_word_is(uci_next_word(&rest), answer))
            return rest;
        hear(self, line, declared);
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
    for (int64_t left = start->side == WHITE ? watcher.pause : 0;
         left > 0 && !entrant_cancelled(self->base.base.entrant); left -= PAUSE_STEP)
        usleep((useconds_t)(1000 * (left < PAUSE_STEP ? left : PAUSE_STEP)));
    return wait_until_ready(self, "ucinewgame\n", violation);
}

static bool read_move(const UciEngine *self, UciWord word, const Chess *position, Move *move,
                      Violation *violation) {
    if (!word.length || uci_word_is(word, "(none)") || uci_word_is(word, "0000"))
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY,
                              "its \"bestmove\" has no move, though the game is not over");
    if (!uci_read_move(word, position, move))
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY,
                              "its \"bestmove\" is not a move like e2e4, e1g1 or e7e8q");
    if (!self->base.base.entrant->settings.strict)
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
    begin_search(self);
    uci_write_position(&self->position, self->base.base.game, request, &self->base.message);
    uci_write_go(request->clocks, side, &self->base.message);
    if (!external_player_send_turn(&self->base, "answer \"go\" with \"bestmove\"", request,
                                   violation))
        return false;
    /* Unless the user has set one, the watchdog grows with the search that was asked for. */
    Channel *channel = &self->base.channel;
    const bool grows = self->base.base.entrant->settings.move_time <= 0 &&
                       !time_control_is_timed(control) && !channel->deaf;
    if (grows && control->nodes > 0)
        channel->deadline.limit += floor((double)control->nodes / SLOWEST_NODES_A_SECOND);
    else if (grows && control->depth > 0)
        channel->deadline.limit = SECONDS_FOR_A_DEPTH;
    self->in_turn = true;
    const char *rest = await(self, "bestmove", NULL, violation);
    self->in_turn = false;
    if (!rest) {
        /* UCI asks for `readyok` even during a search. Without that it is hung, not late. */
        Violation hung;
        if (violation->cause == CAUSE_TIMEOUT)
            violation_append(violation, "; if it is only slow, raise --move-time");
        else if (violation->cause == CAUSE_OUT_OF_TIME &&
                 self->base.base.entrant->settings.strict && !wait_until_ready(self, "", &hung))
            *violation = hung;
        return false;
    }
    reply->nanoseconds = external_player_end_turn(&self->base);
    reply->scored = self->search.scored;
    reply->score = self->search.score;
    reply->depth = self->search.depth;
    reply->selective_depth = self->search.selective_depth;
    reply->nodes = self->search.nodes;
    vector_for (kept, &self->kept)
        if (kept->line.length)
            text_format(&self->lines, "\n%s", kept->line.bytes);
    reply->lines = self->lines.length ? self->lines.bytes : NULL;
    const UciWord word = uci_next_word(&rest);
    const bool understood = read_move(self, word, chess(request->state), &reply->move, violation);
    if (word.length)
        judge_search(self, word, understood && !chess_check(chess(request->state), reply->move));
    reply->bad_pv = self->bad_pv;
    return understood;
}

/* An engine that never started has had its evidence taken already. */
static void engine_add_evidence(Player *player, Violation *violation) {
    if (((const Introduction *)((Builtin *)player)->entrant->shared)->starts)
        external_player_add_evidence(player, violation);
}

static void engine_destroy(Player *player) {
    static const char quit[] = "quit\n";
    UciEngine *self = (UciEngine *)player;
    /* Not by external_player_send, which kills a program once a test has stopped the match. */
    self->base.channel.deaf = write(self->base.channel.child.input, quit, strlen(quit)) < 0;
    uci_position_free(&self->position);
    vector_for (kept, &self->kept) {
        regfree(&kept->pattern);
        text_free(&kept->line);
    }
    vector_free(&self->kept);
    text_free(&self->last_line);
    text_free(&self->lines);
    text_free(&self->pv_flaw);
    external_player_destroy(player);
}

/* The program starts when it is asked for its name. */
static Player *engine_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {engine_name,
                                          engine_start_game,
                                          engine_turn,
                                          builtin_end_game,
                                          engine_add_evidence,
                                          .destroy = engine_destroy,
                                          .move_to = external_player_move_to};
    UciEngine *self = external_player_new(sizeof(UciEngine), &methods, entrant);
    AUTO_FREE char *patterns = str_copy(entrant->settings.kept_lines);
    for (char *rest = patterns; rest;) {
        const char *pattern = strsep(&rest, "\n");
        KeptLine kept = {0};
        if (str_equal(pattern, "score")) { /* which stands for the line that gave the score */
            self->keeps_score_line = true;
        } else if (!strcasestr(pattern, "\\d") &&
                   regcomp(&kept.pattern, pattern, REG_EXTENDED | REG_NOSUB) == 0) {
            vector_add(&self->kept, kept);
        } else {
            error_set(error, ERROR_INPUT,
                      "\"%.100s\" is not a regular expression as grep -E takes them", pattern);
            engine_destroy((Player *)self);
            return NULL;
        }
    }
    return (Player *)self;
}

/* ---- Its first start ---- */

/* Sets how far it says that it got, or 0, whether or not it ends the search. One so short is not
 * given the whole of a long move time. */
static bool search_to(UciEngine *self, UciLimit limit, uint64_t amount, uint64_t *reached,
                      Violation *violation) {
    self->search = (UciSearch){0};
    *reached = 0;
    if (!wait_until_ready(self, "ucinewgame\n", violation))
        return false;
    text_format(&self->base.message, "position " UCI_MIDDLEGAME "\ngo %s %" PRIu64 "\n",
                limit == UCI_NODES ? "nodes" : "depth", amount);
    if (!external_player_send(&self->base, "answer \"go\" with \"bestmove\"", violation))
        return false;
    self->base.channel.deadline.limit =
        fmin(self->base.channel.deadline.limit, SECONDS_FOR_A_TRIAL);
    const bool ended = await(self, "bestmove", NULL, violation);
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

/* Testing frameworks tell a wrong option from other failures by these words. */
static bool write_setup(const Entrant *entrant, Introduction *introduction, Error *error) {
    const UciOptions *declared = &introduction->declared;
    if (uci_options_write(declared, &entrant->player_options,
                          chess(&entrant->rules->initial)->is_960, &introduction->setup, error))
        return true;
    vector_for (wanted, &entrant->player_options)
        if (!uci_options_find(declared, wanted->name)) {
            warn("%s doesn't have option %s", entrant->name, wanted->name);
            return false;
        }
    warn("Invalid value for option; %s", error->message);
    return false;
}

/* Starts the engine once, to hear its options and try its limits. A failure to start is kept for
 * the first game, where it counts as any other player's would. */
static bool engine_prepare(Entrant *entrant, Error *error) {
    Introduction *introduction = entrant->shared = memory_new(1, sizeof *introduction);
    UciEngine *engine = (UciEngine *)engine_create(entrant, error);
    if (!engine)
        return false;
    UciOptions *declared = &introduction->declared;
    introduction->starts = greet(engine, declared, &introduction->failure);
    if (!introduction->starts)
        external_player_add_evidence((Player *)engine, &introduction->failure);
    const bool ok =
        !introduction->starts || (write_setup(entrant, introduction, error) &&
                                  try_limits(engine, text_string(&introduction->setup), error));
    engine_destroy((Player *)engine);
    entrant->threads = uci_options_threads(declared, &entrant->player_options);
    return ok || FAIL_WITHIN(error, "player \"%.200s\": ", entrant->name);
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
