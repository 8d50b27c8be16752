#include "cli/play/human.h"

#include "base/str.h"
#include "cli/flags/position_flags.h"
#include "cli/play/person.h"
#include "cli/print.h"
#include "engine/referee/referee.h"

/* It is game 0 of a match, in which A is side 0: a Role is a side. */
typedef struct {
    Referee referee;
    PlaySetup *setup;
    const Game *game;
    Keyboard keyboard;
    char opponent[PLAYER_NAME_SIZE]; /* as it names itself */
} Play;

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

/* The rolls since the last move. */
static void add_rolls(const Play *play, Text *text) {
    const History *history = &play->referee.record.history;
    size_t first = history->count;
    while (first > 0 && history->steps[first - 1].is_roll)
        first--;
    for (size_t i = first; i < history->count; i++) {
        char roll[MOVE_TEXT_SIZE];
        play->game->format_roll(play->game, history->steps[i].roll, roll);
        text_format(text, "%s%s", i > first ? ", " : "", roll);
    }
}

static void announce(const Play *play, const State *state, Move move) {
    const char *name = name_of(play, state->turn.side);
    const char *ending = verb_ending(play, state->turn.side);
    char text[MOVE_TEXT_SIZE];
    game_format_move(play->game, state, move, text);
    Text rolls = {0};
    add_rolls(play, &rolls);
    if (rolls.length == 0)
        print_styled(STYLE_BOLD, "%s play%s %s.", name, ending, text);
    else if (str_equal(text, "pass"))
        print_styled(STYLE_BOLD, "%s roll%s %s and cannot move.", name, ending, rolls.bytes);
    else
        print_styled(STYLE_BOLD, "%s roll%s %s and play%s %s.", name, ending, rolls.bytes, ending,
                     text);
    text_free(&rolls);
}

static void on_move(void *context, const State *state, Role role, const Reply *reply) {
    const Play *play = context;
    if (!is_person(play, role) || !play->keyboard.typed)
        announce(play, state, reply->move);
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
    person_print_help(play->game);
    const unsigned first = setup->has_position ? setup->rules.initial.turn.side : 0;
    if (setup->opponent.entrant)
        print_line("You are Player %u, and %s start%s.", setup->person_side + 1,
                   is_person(play, first) ? "you" : name_of(play, first), verb_ending(play, first));
    fflush(stdout);
}

/* An opponent that fails only once the game is over earns a warning, and the result stands. */
static bool conclude(const Play *play, const GameResult *result, Error *error) {
    const Referee *referee = &play->referee;
    if (play->keyboard.left) {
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

bool play_play(PlaySetup *setup, Error *error) {
    const Entrant *opponent = setup->opponent.entrant;
    Play play = {.setup = setup,
                 .game = setup->rules.game,
                 .keyboard = {.rules = &setup->rules,
                              .adviser_spec = play_expert(&setup->rules),
                              .seed = setup->seed,
                              .shared = !opponent}};
    str_fit(play.opponent, sizeof play.opponent, setup->opponent.guard.name);
    const Entrant person = person_entrant(&play.keyboard);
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
    keyboard_free(&play.keyboard);
    return ok;
}
