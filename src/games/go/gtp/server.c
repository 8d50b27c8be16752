/* Any player of Go, as a GTP engine. */
#include "base/version.h"
#include "engine/players/json/bot.h"
#include "games/go/gtp/gtp.h"
#include "games/go/rules/notation.h"
#include "process/stream.h"

typedef struct {
    Bot *bot;
    GoRules given; /* as the bot was opened */
    double komi;
    unsigned handicap; /* stones in `start` */
    Go start;
    VECTOR(Step) steps; /* since then; either side may move at any time */
    GameRecord record;  /* from the last point at which play did not go by turns */
    bool quit;

    /* Of the command that is being answered. */
    char *arguments;
    Text answer;
    Error error;
} GtpServer;

static const Go *position(const GtpServer *server) {
    return go_of(&server->record.state);
}

/* A move out of turn, or after the end, begins a new game from the board as it is. */
static void give_turn(GtpServer *server, uint8_t side) {
    State now = server->record.state;
    go_begin_afresh((Go *)&now, side);
    if (position(server)->turn.side != side || position(server)->turn.phase != PHASE_MOVE)
        record_start(&server->record, &now, (Rng){0});
}

/* White's pay for a handicap goes into the komi, since a spec has only the fixed handicaps. An area
 * is a whole number, so the half point between two of those names the same winner as any other. */
static bool replay(GtpServer *server) {
    const double komi = fmax(-GO_POINTS_MAX, fmin(GO_POINTS_MAX, server->komi + server->handicap));
    server->start.rules.komi = (int16_t)(floor(komi) + ceil(komi));
    const State start = go_as_state(server->start);
    record_start(&server->record, &start, (Rng){0});
    vector_for (step, &server->steps) {
        give_turn(server, step->side);
        record_play(&server->record, step->move);
    }
    return true;
}

static void add_move(GtpServer *server, Move move) {
    vector_add(&server->steps, (Step){.move = move, .side = position(server)->turn.side});
    record_play(&server->record, move);
}

/* The next argument, or "". */
static const char *take_word(GtpServer *server) {
    const char *word = strtok_r(NULL, " \t\r", &server->arguments);
    return word ? word : "";
}

static bool refuse(GtpServer *server, const char *reason) {
    return FAIL_INPUT(&server->error, "%s", reason);
}

static bool take_side(GtpServer *server, uint8_t *side) {
    const char *word = take_word(server);
    *side = str_same_name(word, "w") || str_same_name(word, "white");
    return *side || str_same_name(word, "b") || str_same_name(word, "black") ||
           refuse(server, "syntax error: the colour is b or w");
}

static bool end_game(GtpServer *server) {
    return served_game_end(server->bot, &server->record.state, &server->error);
}

static bool clear_board(GtpServer *server) {
    const bool ended = end_game(server);
    server->start = go_empty(server->start.rules);
    server->steps.count = server->handicap = 0;
    return replay(server) && ended;
}

static bool boardsize(GtpServer *server) {
    int64_t size = 0;
    if (!number_parse_integer(take_word(server), GO_SIZE_MIN, GO_SIZE_MAX, &size, &server->error))
        return refuse(server, "unacceptable size");
    GoRules *rules = &server->start.rules;
    rules->size = (uint8_t)size;
    rules->move_limit =
        size == server->given.size ? server->given.move_limit : go_usual_move_limit(rules->size);
    return clear_board(server);
}

static bool komi(GtpServer *server) {
    return number_parse_real(take_word(server), -INFINITY, INFINITY, &server->komi,
                             &server->error) &&
           replay(server);
}

static bool use_handicap(GtpServer *server, Go start) {
    server->handicap = (unsigned)cells_count(start.cells[GO_BLACK]);
    server->start = start;
    server->start.turn.side = GO_WHITE;
    return replay(server);
}

static void list_stones(GtpServer *server, Cells stones) {
    for (unsigned cell = 0; cells_take(&stones, &cell);)
        text_format(&server->answer, "%s%s", server->answer.length ? " " : "",
                    go_move_text(&server->start, go_move_of(&server->start, cell)).text);
}

static bool fixed_handicap(GtpServer *server) {
    Go start = server->start;
    int64_t stones = 0;
    if (!number_parse_integer(take_word(server), 2, go_most_handicap(start.rules.size), &stones,
                              &server->error))
        return refuse(server, "invalid number of stones");
    if (server->steps.count || server->handicap)
        return refuse(server, "board not empty");
    go_put_handicap(&start, (unsigned)stones);
    list_stones(server, start.cells[GO_BLACK]);
    return use_handicap(server, start);
}

static bool set_free_handicap(GtpServer *server) {
    Go start = server->start;
    if (server->steps.count || server->handicap)
        return refuse(server, "board not empty");
    for (const char *word = take_word(server); *word; word = take_word(server)) {
        Move move = GO_PASS;
        if (!go_parse_move(&start, word, &move, &server->error) || move == GO_PASS ||
            go_colour_on(&start, go_cell_of(&start, move)) != GO_EMPTY)
            return refuse(server, "bad vertex list");
        go_put(&start, go_cell_of(&start, move), GO_BLACK);
    }
    return cells_several(start.cells[GO_BLACK]) && cells_any(start.cells[GO_EMPTY])
               ? use_handicap(server, start)
               : refuse(server, "bad vertex list");
}

static bool play(GtpServer *server) {
    uint8_t side = 0;
    Move move = GO_PASS;
    if (!take_side(server, &side) ||
        !go_parse_move(position(server), take_word(server), &move, &server->error))
        return false;
    give_turn(server, side);
    if (record_check(&server->record, move))
        return replay(server) && refuse(server, "illegal move");
    add_move(server, move);
    return true;
}

static bool undo(GtpServer *server) {
    if (server->steps.count == 0)
        return refuse(server, "cannot undo");
    server->steps.count--;
    return replay(server);
}

static bool genmove(GtpServer *server) {
    Bot *bot = server->bot;
    const GoRules rules = server->start.rules;
    /* It needs a sound player, who plays by the rules as they now are. */
    const bool seated = bot->seat.guard.player && bot->seat.guard.phase != GUARD_BROKEN &&
                        memcmp(&rules, &go_of(&bot->rules.initial)->rules, sizeof rules) == 0;
    AUTO_FREE char *spec = str_format("go:size=%d,komi=%s,ko=%s,suicide=%d,move-limit=%d",
                                      rules.size, go_halves_text(rules.komi).text,
                                      go_ko_names[rules.ko], rules.suicide, rules.move_limit);
    uint8_t side = 0;
    if (!take_side(server, &side) || !(seated || bot_open_named(bot, spec, &server->error)))
        return false;
    give_turn(server, side);
    const Request request = request_of_record(&server->record);
    Reply reply;
    const bool ok = served_game_turn(bot, &request, &reply, &server->error);
    if (!ok || reply.resigns) {
        text_add(&server->answer, "resign");
        return replay(server) && ok;
    }
    text_add(&server->answer, go_move_text(position(server), reply.move).text);
    add_move(server, reply.move);
    return true;
}

static bool set_random_seed(GtpServer *server) {
    int64_t seed = 0;
    if (!number_parse_integer(take_word(server), INT32_MIN, UINT32_MAX, &seed, &server->error))
        return false;
    server->bot->seeds = rng_seeded((uint64_t)seed);
    return end_game(server);
}

static bool final_score(GtpServer *server) {
    const double lead = go_area(position(server)) - server->komi - server->handicap;
    text_format(&server->answer, "%s%g", lead > 0 ? "B+" : lead < 0 ? "W+" : "", fabs(lead));
    return true;
}

static bool final_status_list(GtpServer *server) {
    const char *status = take_word(server);
    const Cells *cells = position(server)->cells;
    if (str_same_name(status, "alive"))
        list_stones(server, cells_or(cells[GO_BLACK], cells[GO_WHITE]));
    else if (!str_same_name(status, "dead") && !str_same_name(status, "seki"))
        return refuse(server, "syntax error: the status is alive, dead or seki");
    return true;
}

static bool showboard(GtpServer *server) {
    text_add_char(&server->answer, '\n');
    go_game_draw(&go_game, &server->record.state, &server->answer);
    return true;
}

static bool name(GtpServer *server) {
    text_add(&server->answer, server->bot->name);
    return true;
}

static bool quit(GtpServer *server) {
    server->quit = true;
    return end_game(server);
}

static bool known_command(GtpServer *server);
static bool list_commands(GtpServer *server);

typedef struct {
    const char *name;
    bool (*run)(GtpServer *server);
    const char *answer; /* if there is nothing to run */
} GtpCommand;

#define RUNS(function)                                                                             \
    { .name = #function, .run = (function) }

/* A built-in player's effort is a count, so it has no use for the time. */
static const GtpCommand commands[] = {
    {"protocol_version", NULL, "2"},
    RUNS(name),
    {"version", NULL, ARENA_VERSION},
    RUNS(known_command),
    RUNS(list_commands),
    RUNS(quit),
    RUNS(boardsize),
    RUNS(clear_board),
    RUNS(komi),
    RUNS(fixed_handicap),
    {"place_free_handicap", fixed_handicap, NULL},
    RUNS(set_free_handicap),
    RUNS(play),
    RUNS(genmove),
    RUNS(undo),
    {"time_settings", NULL, ""},
    {"time_left", NULL, ""},
    RUNS(final_score),
    RUNS(final_status_list),
    RUNS(showboard),
    RUNS(set_random_seed),
};

static const GtpCommand *find_command(const char *word) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (str_equal(word, commands[i].name))
            return &commands[i];
    return NULL;
}

static bool known_command(GtpServer *server) {
    text_add(&server->answer, find_command(take_word(server)) ? "true" : "false");
    return true;
}

static bool list_commands(GtpServer *server) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_format(&server->answer, "%s\n", commands[i].name);
    return true;
}

static LineOutcome obey(void *context, const char *line, Text *response, Error *error) {
    GtpServer *server = context;
    AUTO_FREE char *copy = server->arguments = str_copy(line);
    copy[strcspn(copy, "#\n")] = '\0';
    const char *first = take_word(server);
    const bool numbered = !first[strspn(first, "0123456789")];
    if (!*first)
        return LINE_ANSWERED;
    const GtpCommand *command = find_command(numbered ? take_word(server) : first);
    text_clear(&server->answer);
    text_add(&server->answer, command && command->answer ? command->answer : "");
    const bool ok =
        command ? !command->run || command->run(server) : refuse(server, "unknown command");
    text_format(response, "%c%s ", ok ? '=' : '?', numbered ? first : "");
    /* An empty line would end the response, so none goes in. */
    for (const char *at = ok ? text_string(&server->answer) : server->error.message; *at; at++)
        if (*at != '\r' && !(*at == '\n' && response->bytes[response->length - 1] == '\n'))
            text_add_char(response, *at);
    text_add(response, response->bytes[response->length - 1] == '\n' ? "\n" : "\n\n");
    return server->quit ? LINE_LAST : LINE_ANSWERED;
}

bool gtp_serve(Bot *bot, int input, int output, Error *error) {
    GoRules given = go_of(&bot->rules.initial)->rules;
    given.handicap = 0;
    GtpServer server = {
        .bot = bot, .given = given, .komi = given.komi / 2.0, .start = go_empty(given)};
    server.record = record_new(&go_game);
    replay(&server);
    const bool ok = service_run_lines(input, output, obey, &server, error);
    record_free(&server.record);
    text_free(&server.answer);
    vector_free(&server.steps);
    return ok;
}
