#include "cli/person.h"

#include "base/utf8.h"
#include "cli/flags.h"
#include "cli/print.h"

/* False at the end of the input. Of a line that is too long, only enough is kept to show that. */
static bool read_line(Text *line) {
    static Decoder decoder; /* of stdin, which is the whole process's */
    int byte = 0;
    do {
        if (line->length > ANSWER_SIZE)
            text_truncate(line, ANSWER_SIZE);
        byte = getchar();
        decoder_feed(&decoder, &(char){(char)byte}, byte != EOF, byte == EOF, line);
    } while (byte != EOF && !memchr(text_string(line), '\n', line->length));
    if (strncmp(text_string(line), BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text_drop_front(line, strlen(BYTE_ORDER_MARK));
    return line->length > 0;
}

bool prompt_ask(char answer[ANSWER_SIZE], const char *format, ...) {
    for (;;) {
        PASS_FORMAT(format, vfprintf, stdout);
        AUTO(Text) line = {0};
        if (fflush(stdout) != 0 || !read_line(&line)) {
            putchar('\n');
            return false;
        }
        const bool fits = strcspn(line.bytes, "\n") < ANSWER_SIZE;
        str_fit(answer, ANSWER_SIZE, str_trim(line.bytes));
        if (!isatty(STDIN_FILENO)) /* as a terminal would, so that a transcript reads the same */
            print_line("%.200s", answer);
        if (fits)
            return !str_same_name(answer, "quit") && !str_same_name(answer, "exit");
        print_line("That is longer than %d characters.", ANSWER_SIZE - 1);
    }
}

enum { SCREEN_WIDTH = 80, MOVES_LISTED = 40 };

/* It is game 0 of a match, in which A is side 0: a Role is a side. */
typedef struct {
    Referee referee;
    const PlaySetup *setup;
    const Game *game;
    char opponent[PLAYER_NAME_SIZE]; /* as it names itself */
    bool typed;               /* the latest move of a person was typed, and not a forced pass */
    bool left;                /* which fails the turn with CAUSE_CANCELLED */
    VECTOR(uint32_t) choices; /* for each typed move, how many moves came before it */
    LonePlayer adviser;       /* opened by the first hint */
} Play;

static void print_help(const Game *game) {
    fputs(game->instructions, stdout);
    puts("You can also type help, hint, moves, undo, resign or quit.");
}

static void print_moves(const Builtin *self, const Request *request, size_t most) {
    const State *state = request->state;
    const size_t count = request_legal_moves(request, self->game, self->moves);
    const size_t shown = count < most ? count : most;
    size_t width = 0;
    for (size_t i = 0; i < shown; i++) {
        const size_t length = strlen(move_text(self->game, state, self->moves[i]).text);
        width = length > width ? length : width;
    }
    puts("Legal moves:");
    const size_t columns = SCREEN_WIDTH / (width + 3);
    for (size_t i = 0; i < shown; i++) {
        const bool ends_line = (i + 1) % columns == 0 || i + 1 == shown;
        printf("  %-*s%c", ends_line ? 0 : (int)width,
               move_text(self->game, state, self->moves[i]).text, ends_line ? '\n' : ' ');
    }
    if (shown < count)
        printf("  and %zu more; type moves to see them all\n", count - shown);
}

static void print_hint(Play *play, const Request *request) {
    LonePlayer *adviser = &play->adviser;
    Error error;
    Move move = 0;
    if ((adviser->entrant ||
         lone_player_open(adviser, play->setup->adviser, &play->setup->rules, NULL, &error)) &&
        lone_player_advise(adviser, request, play->setup->seed, &move, &error)) {
        print_line("Hint: %s would play %s.", adviser->entrant->name,
                   move_text(play->game, request->state, move).text);
    } else {
        print_line("There is no hint: %s", error.message);
        lone_player_close(adviser);
    }
}

/* This and the next two return whether they have filled the reply. */
static bool undo(Play *play, Reply *reply) {
    const bool can = play->choices.count > 0;
    if (can)
        reply->takes_back = play->referee.record.moves - play->choices.items[--play->choices.count];
    puts(can ? "The move is taken back." : "There is no move to take back.");
    return can;
}

static bool try_move(Play *play, const Request *request, const char *answer, Reply *reply) {
    Error error;
    if (!game_parse_move(play->game, request->state, answer, &reply->move, &error)) {
        print_line("%s.", error.message);
        return false;
    }
    const char *rule = game_check(play->game, request->state, reply->move);
    rule = rule ? rule : barred_check(request->barred, request->barred_count, reply->move);
    if (rule) {
        print_line("%.60s is illegal: %s.", answer, rule);
        return false;
    }
    vector_add(&play->choices, play->referee.record.moves);
    return true;
}

static bool obey(const Builtin *self, const Request *request, const char *answer, Reply *reply) {
    Play *play = self->entrant->shared;
    if (str_same_name(answer, "undo"))
        return undo(play, reply);
    if (str_same_name(answer, "resign"))
        reply->resigns = true;
    else if (str_same_name(answer, "help") || str_equal(answer, "?"))
        print_help(self->game);
    else if (str_same_name(answer, "hint"))
        print_hint(play, request);
    else if (str_same_name(answer, "moves"))
        print_moves(self, request, SIZE_MAX);
    else if (*answer)
        return try_move(play, request, answer, reply);
    return reply->resigns;
}

static bool must_pass(const Builtin *self, const Request *request, Move *pass) {
    if (request_legal_moves(request, self->game, self->moves) > 1)
        return false;
    *pass = self->moves[0];
    return str_equal(move_text(self->game, request->state, *pass).text, "pass");
}

static bool person_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    const Builtin *self = (Builtin *)player;
    Play *play = self->entrant->shared;
    play->typed = !must_pass(self, request, &reply->move);
    if (!play->typed)
        return true;
    putchar('\n');
    position_print(self->game, request->state);
    print_moves(self, request, MOVES_LISTED);
    const char *whose = play->setup->opponent.entrant ? "Your"
                        : request->state->turn.side   ? "Player 2, your"
                                                      : "Player 1, your";
    char answer[ANSWER_SIZE];
    while (prompt_ask(answer, "%s move: ", whose))
        if (obey(self, request, answer, reply))
            return true;
    play->left = true;
    return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the person left");
}

static Player *person_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(person_turn, builtin_destroy);
    return builtin_new(sizeof(Builtin), &methods, entrant);
}

static const Strategy person_strategy = {.name = "human",
                                         .outside = true,
                                         .separate = true,
                                         .knows_stakes = true,
                                         .create = person_create};

static bool is_person(const Play *play, unsigned side) {
    return !play->setup->opponent.entrant || side == play->setup->person_side;
}

static const char *name_of(const Play *play, unsigned side) {
    if (!play->setup->opponent.entrant)
        return side ? "Player 2" : "Player 1";
    return is_person(play, side) ? "You" : play->opponent;
}

/* The ending of a verb whose subject is name_of. */
static const char *verb_ending(const Play *play, unsigned side) {
    return play->setup->opponent.entrant && is_person(play, side) ? "" : "s";
}

static void on_move(void *context, const State *state, Role role, const Reply *reply) {
    const Play *play = context;
    if (is_person(play, role) && play->typed)
        return;
    const History *history = &play->referee.record.history;
    size_t first = history->count; /* of the rolls since the last move */
    while (first > 0 && history->steps[first - 1].is_roll)
        first--;
    const char *ending = verb_ending(play, state->turn.side);
    const char *name = name_of(play, state->turn.side);
    AUTO(Text) rolls = {0};
    for (size_t i = first; i < history->count; i++)
        text_format(&rolls, "%s%s", i > first ? ", " : "",
                    roll_text(play->game, history->steps[i].roll).text);
    const MoveText move = move_text(play->game, state, reply->move);
    if (!rolls.bytes)
        print_styled(STYLE_BOLD, "%s play%s %s.", name, ending, move.text);
    else if (str_equal(move.text, "pass"))
        print_styled(STYLE_BOLD, "%s roll%s %s and cannot move.", name, ending, rolls.bytes);
    else
        print_styled(STYLE_BOLD, "%s roll%s %s and play%s %s.", name, ending, rolls.bytes, ending,
                     move.text);
    fflush(stdout);
}

static void print_result(const Play *play, int points) {
    const GameRecord *record = &play->referee.record;
    const Role resigner = play->referee.loser;
    const unsigned winner = points < 0;
    State shown = record->state;
    if (play->game->roll && !play->setup->rules.source && play->setup->opponent.entrant &&
        resigner == ROLE_NONE)
        shown.turn.side = (uint8_t)play->setup->person_side; /* it is drawn for the side on roll */
    putchar('\n');
    position_print(play->game, &shown);
    if (resigner != ROLE_NONE)
        print_line("%s resign%s.", name_of(play, resigner), verb_ending(play, resigner));
    else if (record->ending == ENDING_REPETITION)
        puts("This position has come up for the third time.");
    if (points == 0)
        print_styled(STYLE_BOLD, "The game is a draw.");
    else if (play->game->most_points == 1)
        print_styled(STYLE_BOLD, "%s win%s.", name_of(play, winner), verb_ending(play, winner));
    else
        print_styled(STYLE_BOLD, "%s win%s %d point%s.", name_of(play, winner),
                     verb_ending(play, winner), abs(points), abs(points) == 1 ? "" : "s");
}

static void print_beginning(const Play *play) {
    const PlaySetup *setup = play->setup;
    putchar('\n');
    print_styled(STYLE_BOLD, "%s", setup->rules.spec);
    print_help(play->game);
    const unsigned first = setup->has_position ? setup->rules.initial.turn.side : 0;
    if (setup->opponent.entrant)
        print_line("You are Player %u, and %s start%s.", setup->person_side + 1,
                   is_person(play, first) ? "you" : name_of(play, first), verb_ending(play, first));
    fflush(stdout);
}

/* An opponent that fails only once the game is over earns a warning, and the result stands. */
static bool conclude(const Play *play, const GameResult *result, Error *error) {
    const Referee *referee = &play->referee;
    if (play->left) {
        puts("The game is left unfinished.");
        return true;
    }
    Error fault = {0};
    if (!result || referee->culprit != ROLE_NONE)
        referee_explain(referee, result ? &fault : error);
    if (!result)
        return false;
    const bool finished = record_is_over(&referee->record);
    if (finished)
        print_result(play, result->points);
    if (fault.kind != ERROR_NONE)
        print_warning("%s", fault.message);
    if (!finished)
        print_styled(STYLE_BOLD, "You win by forfeit.");
    return true;
}

bool person_play(PlaySetup *setup, Error *error) {
    const Entrant *opponent = setup->opponent.entrant;
    Play play = {.setup = setup, .game = setup->rules.game};
    str_fit(play.opponent, sizeof play.opponent, setup->opponent.guard.name);
    const Entrant person = {
        .strategy = &person_strategy, .rules = &setup->rules, .name = "human", .shared = &play};
    referee_init(&play.referee, is_person(&play, 0) ? &person : opponent,
                 is_person(&play, 1) ? &person : opponent, setup->seed);
    if (setup->has_position)
        referee_start_from(&play.referee, &setup->rules.initial);
    /* The opponent is running already, and the referee takes it over. */
    play.referee.guards[!setup->person_side] = setup->opponent.guard;
    setup->opponent.guard = (Guard){0};

    print_beginning(&play);
    const Observer observer = {.on_move = on_move, .context = &play};
    GameResult result;
    const bool has_result = referee_play(&play.referee, 0, &observer, &result);
    const bool ok = conclude(&play, has_result ? &result : NULL, error);
    referee_free(&play.referee);
    lone_player_close(&play.adviser);
    vector_free(&play.choices);
    return ok;
}
