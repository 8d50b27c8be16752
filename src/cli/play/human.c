#include "cli/play/human.h"

#include "base/str.h"
#include "cli/flags/position_flags.h"
#include "cli/output.h"
#include "cli/play/prompt.h"
#include "engine/referee/referee.h"

enum { SCREEN_WIDTH = 80, MOVES_LISTED = 40 };

/* The dice are part of it, so that taking a move back does not buy a new roll. */
typedef struct {
    State state;
    Rng dice;
} Moment;

typedef struct {
    PlaySetup *setup;
    const Game *game;
    Moment now;
    Moment *history; /* where a person has had a choice */
    size_t history_count, history_capacity;
    Move *moves;
    LonePlayer adviser; /* opened by the first hint */
} Play;

typedef enum { NEXT_ASK_AGAIN, NEXT_DONE, NEXT_STOP } Next;

static bool is_person(const Play *play, unsigned side) {
    return !play->setup->opponent.entrant || side == play->setup->person_side;
}

static const char *name_of(const Play *play, unsigned side) {
    if (!play->setup->opponent.entrant)
        return side ? "Player 2" : "Player 1";
    return is_person(play, side) ? "You" : play->setup->opponent.guard.name;
}

/* The ending of a verb whose subject is name_of. */
static const char *verb_ending(const Play *play, unsigned side) {
    return play->setup->opponent.entrant && is_person(play, side) ? "" : "s";
}

static void print_help(const Play *play) {
    fputs(play->game->instructions, stdout);
    puts("You can also type help, hint, moves, undo or quit.");
}

static void print_moves(const Play *play, size_t most) {
    const State *state = &play->now.state;
    const size_t count = game_generate(play->game, state, play->moves);
    const size_t shown = count < most ? count : most;
    char text[MOVE_TEXT_SIZE];
    size_t width = 0;
    for (size_t i = 0; i < shown; i++) {
        game_format_move(play->game, state, play->moves[i], text);
        width = strlen(text) > width ? strlen(text) : width;
    }
    puts("Legal moves:");
    const size_t columns = SCREEN_WIDTH / (width + 3);
    for (size_t i = 0; i < shown; i++) {
        game_format_move(play->game, state, play->moves[i], text);
        const bool ends_line = (i + 1) % columns == 0 || i + 1 == shown;
        printf("  %-*s%c", ends_line ? 0 : (int)width, text, ends_line ? '\n' : ' ');
    }
    if (shown < count)
        printf("  and %zu more; type moves to see them all\n", count - shown);
}

static void print_hint(Play *play) {
    const Rules *rules = &play->setup->rules;
    Error error;
    Move move = 0;
    if ((play->adviser.entrant ||
         lone_player_open(&play->adviser, play_expert(rules), rules, NULL, &error)) &&
        lone_player_consult(&play->adviser, &play->now.state, play->setup->seed, &move, &error)) {
        char text[MOVE_TEXT_SIZE];
        game_format_move(play->game, &play->now.state, move, text);
        output_line("Hint: %s would play %s.", play->adviser.entrant->name, text);
    } else {
        output_line("There is no hint: %s", error.message);
        lone_player_close(&play->adviser);
    }
}

static Next undo(Play *play) {
    if (play->history_count == 0) {
        puts("There is no move to take back.");
        return NEXT_ASK_AGAIN;
    }
    play->now = play->history[--play->history_count];
    puts("The move is taken back.");
    return NEXT_DONE;
}

static Next try_move(Play *play, const char *answer) {
    Error error;
    Move move = 0;
    if (!game_parse_move(play->game, &play->now.state, answer, &move, &error)) {
        output_line("%s.", error.message);
        return NEXT_ASK_AGAIN;
    }
    const char *rule = game_check(play->game, &play->now.state, move);
    if (rule) {
        output_line("%.60s is illegal: %s.", answer, rule);
        return NEXT_ASK_AGAIN;
    }
    play->history = memory_reserve(play->history, &play->history_capacity, play->history_count + 1,
                                   sizeof(Moment));
    play->history[play->history_count++] = play->now;
    game_apply(play->game, &play->now.state, move);
    return NEXT_DONE;
}

static Next obey(Play *play, const char *answer) {
    if (str_same_name(answer, "undo"))
        return undo(play);
    if (str_same_name(answer, "help") || str_equal(answer, "?"))
        print_help(play);
    else if (str_same_name(answer, "hint"))
        print_hint(play);
    else if (str_same_name(answer, "moves"))
        print_moves(play, SIZE_MAX);
    else if (*answer)
        return try_move(play, answer);
    return NEXT_ASK_AGAIN;
}

static Next ask_person(Play *play) {
    putchar('\n');
    position_print(play->game, &play->now.state);
    print_moves(play, MOVES_LISTED);
    const unsigned side = play->now.state.turn.side;
    const char *whose = play->setup->opponent.entrant ? "Your"
                        : side                        ? "Player 2, your"
                                                      : "Player 1, your";
    char answer[ANSWER_SIZE];
    Next step = NEXT_ASK_AGAIN;
    while (step == NEXT_ASK_AGAIN)
        step = prompt_ask(answer, "%s move: ", whose) ? obey(play, answer) : NEXT_STOP;
    return step;
}

/* Announces and plays a move that nobody typed. `roll` is empty in a game without dice. */
static void play_aloud(Play *play, const char *roll, Move move) {
    State *state = &play->now.state;
    const char *name = name_of(play, state->turn.side);
    const char *ending = verb_ending(play, state->turn.side);
    char text[MOVE_TEXT_SIZE];
    game_format_move(play->game, state, move, text);
    if (!*roll)
        output_styled(STYLE_BOLD, "%s play%s %s.", name, ending, text);
    else if (str_equal(text, "pass"))
        output_styled(STYLE_BOLD, "%s roll%s %s and cannot move.", name, ending, roll);
    else
        output_styled(STYLE_BOLD, "%s roll%s %s and play%s %s.", name, ending, roll, ending, text);
    game_apply(play->game, state, move);
}

static bool must_pass(const Play *play) {
    char text[MOVE_TEXT_SIZE];
    game_generate(play->game, &play->now.state, play->moves);
    game_format_move(play->game, &play->now.state, play->moves[0], text);
    return str_equal(text, "pass");
}

static Next take_turn(Play *play, Error *error) {
    State *state = &play->now.state;
    char roll[MOVE_TEXT_SIZE] = "";
    if (state->turn.phase == PHASE_ROLL) {
        const Roll drawn = game_draw_roll(play->game, state, &play->now.dice);
        play->game->roll(play->game, state, drawn);
        play->game->format_roll(play->game, drawn, roll);
    }
    Reply reply;
    if (is_person(play, state->turn.side)) {
        if (!must_pass(play))
            return ask_person(play);
        reply.move = play->moves[0];
    } else if (fflush(stdout) != 0 ||
               !lone_player_turn(&play->setup->opponent, &(Request){.state = state}, &reply,
                                 error)) {
        return NEXT_STOP;
    }
    play_aloud(play, roll, reply.move);
    return NEXT_DONE;
}

static void print_result(const Play *play) {
    const int points = play->game->points(play->game, &play->now.state);
    const unsigned winner = points < 0;
    State shown = play->now.state;
    if (play->game->roll && play->setup->opponent.entrant) /* it is drawn for the side on roll */
        shown.turn.side = (uint8_t)play->setup->person_side;
    putchar('\n');
    position_print(play->game, &shown);
    if (points == 0)
        output_styled(STYLE_BOLD, "The game is a draw.");
    else if (play->game->most_points == 1)
        output_styled(STYLE_BOLD, "%s win%s.", name_of(play, winner), verb_ending(play, winner));
    else
        output_styled(STYLE_BOLD, "%s win%s %d point%s.", name_of(play, winner),
                      verb_ending(play, winner), abs(points), abs(points) == 1 ? "" : "s");
}

static bool begin(Play *play, Error *error) {
    PlaySetup *setup = play->setup;
    putchar('\n');
    output_styled(STYLE_BOLD, "%s", setup->rules.spec);
    print_help(play);
    if (!setup->opponent.entrant)
        return true;
    output_line("You are Player %u, and %s start%s.", setup->person_side + 1,
                setup->person_side ? name_of(play, 0) : "you", verb_ending(play, 0));
    const GameStart start = {
        .side = !setup->person_side, .opponent = "human", .seed = rng_derive(setup->seed, 1)};
    return lone_player_start_game(&setup->opponent, &start, error);
}

static void finish(Play *play) {
    PlaySetup *setup = play->setup;
    print_result(play);
    const int points = game_points_for(play->game, &play->now.state, !setup->person_side);
    Error error;
    if (setup->opponent.entrant &&
        !lone_player_end_game(&setup->opponent, &play->now.state, points, &error))
        output_warning("%s", error.message);
}

bool play_play(PlaySetup *setup, Error *error) {
    const Game *game = setup->rules.game;
    Play play = {.setup = setup, .game = game, .moves = game_new_moves(game)};
    GameRecord record;
    record_init(&record, game);
    referee_deal(&setup->rules, setup->seed, 0, play.moves, &record);
    play.now = (Moment){record.state, record.dice};
    record_free(&record);
    Next step = begin(&play, error) ? NEXT_DONE : NEXT_STOP;
    while (step == NEXT_DONE && play.now.state.turn.phase != PHASE_OVER)
        step = take_turn(&play, error);
    const Guard *guard = &setup->opponent.guard;
    if (step == NEXT_DONE) {
        finish(&play);
    } else if (guard->phase == GUARD_BROKEN && cause_forfeits(guard->violation.cause)) {
        output_warning("%s", error->message);
        output_styled(STYLE_BOLD, "You win by forfeit.");
        error->kind = ERROR_NONE;
    } else if (error->kind == ERROR_NONE) {
        puts("The game is left unfinished.");
    }
    lone_player_close(&play.adviser);
    free(play.history);
    free(play.moves);
    return error->kind == ERROR_NONE;
}
