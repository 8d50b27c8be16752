#include "cli/play/person.h"

#include "base/str.h"
#include "cli/flags/position_flags.h"
#include "cli/play/prompt.h"
#include "cli/print.h"
#include "engine/referee/builtin.h"

enum { SCREEN_WIDTH = 80, MOVES_LISTED = 40 };

void keyboard_free(Keyboard *keyboard) {
    lone_player_close(&keyboard->adviser);
    free(keyboard->choices);
}

void person_print_help(const Game *game) {
    fputs(game->instructions, stdout);
    puts("You can also type help, hint, moves, undo, resign or quit.");
}

static void print_moves(const Builtin *self, const Request *request, size_t most) {
    const State *state = request->state;
    const size_t count = request_legal_moves(request, self->game, self->moves);
    const size_t shown = count < most ? count : most;
    char text[MOVE_TEXT_SIZE];
    size_t width = 0;
    for (size_t i = 0; i < shown; i++) {
        game_format_move(self->game, state, self->moves[i], text);
        width = strlen(text) > width ? strlen(text) : width;
    }
    puts("Legal moves:");
    const size_t columns = SCREEN_WIDTH / (width + 3);
    for (size_t i = 0; i < shown; i++) {
        game_format_move(self->game, state, self->moves[i], text);
        const bool ends_line = (i + 1) % columns == 0 || i + 1 == shown;
        printf("  %-*s%c", ends_line ? 0 : (int)width, text, ends_line ? '\n' : ' ');
    }
    if (shown < count)
        printf("  and %zu more; type moves to see them all\n", count - shown);
}

static void print_hint(Keyboard *keyboard, const Request *request) {
    LonePlayer *adviser = &keyboard->adviser;
    Error error;
    Move move = 0;
    if ((adviser->entrant ||
         lone_player_open(adviser, keyboard->adviser_spec, keyboard->rules, NULL, &error)) &&
        lone_player_advise(adviser, request, keyboard->seed, &move, &error)) {
        char text[MOVE_TEXT_SIZE];
        game_format_move(keyboard->rules->game, request->state, move, text);
        print_line("Hint: %s would play %s.", adviser->entrant->name, text);
    } else {
        print_line("There is no hint: %s", error.message);
        lone_player_close(adviser);
    }
}

static uint32_t moves_so_far(const History *history) {
    uint32_t moves = 0;
    for (size_t i = 0; i < history->count; i++)
        moves += !history->steps[i].is_roll;
    return moves;
}

/* This and the next two return whether they have filled the reply. */
static bool undo(Keyboard *keyboard, const Request *request, Reply *reply) {
    if (keyboard->choice_count == 0) {
        puts("There is no move to take back.");
        return false;
    }
    reply->takes_back =
        moves_so_far(request->history) - keyboard->choices[--keyboard->choice_count];
    puts("The move is taken back.");
    return true;
}

static bool try_move(Keyboard *keyboard, const Request *request, const char *answer, Reply *reply) {
    const Game *game = keyboard->rules->game;
    Error error;
    if (!game_parse_move(game, request->state, answer, &reply->move, &error)) {
        print_line("%s.", error.message);
        return false;
    }
    const char *rule = game_check(game, request->state, reply->move);
    rule = rule ? rule : barred_check(request->barred, request->barred_count, reply->move);
    if (rule) {
        print_line("%.60s is illegal: %s.", answer, rule);
        return false;
    }
    keyboard->choices = memory_reserve(keyboard->choices, &keyboard->choice_capacity,
                                       keyboard->choice_count + 1, sizeof *keyboard->choices);
    keyboard->choices[keyboard->choice_count++] = moves_so_far(request->history);
    return true;
}

static bool obey(const Builtin *self, const Request *request, const char *answer, Reply *reply) {
    Keyboard *keyboard = self->entrant->shared;
    if (str_same_name(answer, "undo"))
        return undo(keyboard, request, reply);
    if (str_same_name(answer, "resign"))
        reply->resigns = true;
    else if (str_same_name(answer, "help") || str_equal(answer, "?"))
        person_print_help(self->game);
    else if (str_same_name(answer, "hint"))
        print_hint(keyboard, request);
    else if (str_same_name(answer, "moves"))
        print_moves(self, request, SIZE_MAX);
    else if (*answer)
        return try_move(keyboard, request, answer, reply);
    return reply->resigns;
}

static bool must_pass(const Builtin *self, const Request *request, Move *pass) {
    if (request_legal_moves(request, self->game, self->moves) > 1)
        return false;
    char text[MOVE_TEXT_SIZE];
    *pass = self->moves[0];
    game_format_move(self->game, request->state, *pass, text);
    return str_equal(text, "pass");
}

static bool person_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    const Builtin *self = (Builtin *)player;
    Keyboard *keyboard = self->entrant->shared;
    keyboard->typed = !must_pass(self, request, &reply->move);
    if (!keyboard->typed)
        return true;
    putchar('\n');
    position_print(self->game, request->state);
    print_moves(self, request, MOVES_LISTED);
    const char *whose = !keyboard->shared           ? "Your"
                        : request->state->turn.side ? "Player 2, your"
                                                    : "Player 1, your";
    char answer[ANSWER_SIZE];
    while (prompt_ask(answer, "%s move: ", whose))
        if (obey(self, request, answer, reply))
            return true;
    keyboard->left = true;
    return FAIL_VIOLATION(violation, CAUSE_CANCELLED, "the person left");
}

static Player *person_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(person_turn, builtin_destroy);
    return builtin_new(sizeof(Builtin), &methods, entrant);
}

Entrant person_entrant(Keyboard *keyboard) {
    static const Strategy strategy = {.name = "human",
                                      .outside = true,
                                      .separate = true,
                                      .knows_stakes = true,
                                      .create = person_create};
    return (Entrant){
        .strategy = &strategy, .rules = keyboard->rules, .name = "human", .shared = keyboard};
}
