/* Chopsticks without splitting. A Move is 2 * own hand + tapped hand, left being 0 and right 1.
 * A position reads "Player 1: 1 - 1; Player 2: 1 - 1", then "; moves: 3" once play has begun.
 * The sides alternate, so that count also says whose turn it is. */
#include "engine/game/registry.h"
#include "games/common/table.h"

enum { FINGERS = 5, MOVES = 4, MOVE_LIMIT_MAX = 60000 };

typedef struct {
    Turn turn;
    uint8_t hands[2][2]; /* by side, then left and right */
    uint16_t moves;      /* played so far */
    uint16_t move_limit;
} Chopsticks;

static const char *const move_names[MOVES] = {"ll", "lr", "rl", "rr"};

static const Chopsticks *chopsticks(const State *state) {
    return (const Chopsticks *)state;
}

static bool is_dead(const Chopsticks *position, int side) {
    return position->hands[side][0] == 0 && position->hands[side][1] == 0;
}

static void update_turn(Chopsticks *position) {
    const bool over =
        is_dead(position, 0) || is_dead(position, 1) || position->moves >= position->move_limit;
    position->turn = (Turn){position->moves % 2, over ? PHASE_OVER : PHASE_MOVE};
}

static bool chopsticks_setup(const Game *game, const OptionValue *options, State *state,
                             Error *error) {
    Chopsticks *position = (Chopsticks *)state;
    memset(position->hands, 1, sizeof position->hands);
    position->move_limit = (uint16_t)options[0].integer;
    return true;
}

static size_t chopsticks_generate(const Game *game, const State *state, Move *moves) {
    const uint8_t *own = chopsticks(state)->hands[state->turn.side];
    const uint8_t *other = chopsticks(state)->hands[!state->turn.side];
    size_t count = 0;
    for (Move move = 0; move < MOVES; move++) {
        moves[count] = move;
        count += own[move / 2] * other[move % 2] != 0;
    }
    return count;
}

static const char *chopsticks_check(const Game *game, const State *state, Move move) {
    if (move >= MOVES)
        return "there are only left and right hands";
    const char *name = move_names[move];
    if (chopsticks(state)->hands[state->turn.side][name[0] == 'r'] == 0)
        return "a dead hand cannot tap";
    if (chopsticks(state)->hands[!state->turn.side][name[1] == 'r'] == 0)
        return "a dead hand cannot be tapped";
    return NULL;
}

static void chopsticks_apply(const Game *game, State *state, Move move) {
    Chopsticks *position = (Chopsticks *)state;
    uint8_t *tapped = &position->hands[!state->turn.side][move % 2];
    *tapped = (uint8_t)((*tapped + position->hands[state->turn.side][move / 2]) % FINGERS);
    position->moves++;
    update_turn(position);
}

static int chopsticks_points(const Game *game, const State *state) {
    return is_dead(chopsticks(state), 1) - is_dead(chopsticks(state), 0);
}

/* Live hands, and whether the mover can kill one. */
static int chopsticks_value(const Game *game, const State *state) {
    const Chopsticks *position = chopsticks(state);
    int value = 0;
    bool can_kill = false;
    for (int hand = 0; hand < 2; hand++) {
        value += 100 * ((position->hands[0][hand] > 0) - (position->hands[1][hand] > 0));
        for (int other = 0; other < 2; other++)
            can_kill |= position->hands[0][hand] + position->hands[1][other] == FINGERS;
    }
    return value + (state->turn.side == 0 ? 60 : -60) * can_kill;
}

static void chopsticks_format_state(const Game *game, const State *state,
                                    char text[STATE_TEXT_SIZE]) {
    const Chopsticks *position = chopsticks(state);
    const int length = snprintf(text, STATE_TEXT_SIZE, "Player 1: %d - %d; Player 2: %d - %d",
                                position->hands[0][0], position->hands[0][1], position->hands[1][0],
                                position->hands[1][1]);
    if (position->moves > 0)
        snprintf(text + length, STATE_TEXT_SIZE - (size_t)length, "; moves: %d", position->moves);
}

/* Reads `label`, in any case and spacing, and then a number up to `most`. */
static bool read_field(const char **at, const char *label, unsigned most, unsigned *number) {
    for (; *label; label++)
        if (!scan_any(at, (char[]){*label, '\0'}))
            return false;
    return scan_number(at, 0, most, number);
}

static bool chopsticks_parse_state(const Game *game, const char *text, State *state, Error *error) {
    static const char *const labels[] = {"player1:", "-", ";player2:", "-"};
    Chopsticks *position = (Chopsticks *)state;
    unsigned number = 0;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (!read_field(&text, labels[i], FINGERS - 1, &number))
            return FAIL_INPUT(error, "write it as \"Player 1: 1 - 1; Player 2: 1 - 1\", "
                                     "with 0 to 4 fingers a hand");
        position->hands[i / 2][i % 2] = (uint8_t)number;
    }
    number = 0;
    if (*text && (!read_field(&text, ";moves:", MOVE_LIMIT_MAX, &number) || *text))
        return FAIL_INPUT(error, "only a count such as \"; moves: 3\" may follow the hands");
    if (is_dead(position, 0) && is_dead(position, 1))
        return FAIL_INPUT(error, "all four hands are dead");
    position->moves = (uint16_t)number;
    update_turn(position);
    return true;
}

static void chopsticks_format_move(const Game *game, const State *state, Move move,
                                   char text[MOVE_TEXT_SIZE]) {
    str_fit(text, MOVE_TEXT_SIZE, move < MOVES ? move_names[move] : "?");
}

static bool chopsticks_parse_move(const Game *game, const State *state, const char *text,
                                  Move *move, Error *error) {
    for (*move = 0; *move < MOVES; ++*move)
        if (str_same_name(text, move_names[*move]))
            return true;
    return FAIL_INPUT(error, "\"%.60s\" is not a move; write ll, lr, rl or rr", text);
}

static void chopsticks_draw(const Game *game, const State *state, Text *picture) {
    static const char *const fingers[FINGERS] = {"dead", "|", "||", "|||", "||||"};
    for (int side = 0; side < 2; side++) {
        const uint8_t *hands = chopsticks(state)->hands[side];
        text_format(picture, "Player %d:  left %d %-4s   right %d %s\n", side + 1, hands[0],
                    fingers[hands[0]], hands[1], fingers[hands[1]]);
    }
}

static BoardShape chopsticks_board(const Game *game, const State *state,
                                   int8_t cells[BOARD_SIZE_MAX]) {
    const Chopsticks *position = chopsticks(state);
    for (int hand = 0; hand < 2; hand++) {
        cells[hand] = (int8_t)position->hands[state->turn.side][hand];
        cells[2 + hand] = (int8_t)-position->hands[!state->turn.side][hand];
    }
    cells[4] = (int8_t)fmax(0, fmin(position->move_limit - position->moves, INT8_MAX));
    return (BoardShape){{5}};
}

static uint64_t chopsticks_index_size(const Game *game, const State *root) {
    return 2ULL * FINGERS * FINGERS * FINGERS * FINGERS;
}

static uint64_t chopsticks_index_of(const Game *game, const State *root, const State *state) {
    uint64_t index = 0;
    for (int i = 3; i >= 0; i--)
        index = index * FINGERS + chopsticks(state)->hands[i / 2][i % 2];
    return 2 * index + state->turn.side;
}

static uint64_t chopsticks_index_seek(const Game *game, const State *root, uint64_t index,
                                      State *state) {
    Chopsticks *position = (Chopsticks *)state;
    position->moves = index % 2;
    position->move_limit = MOVE_LIMIT_MAX;
    uint64_t rest = index / 2;
    for (int i = 0; i < 4; i++, rest /= FINGERS)
        position->hands[i / 2][i % 2] = (uint8_t)(rest % FINGERS);
    update_turn(position);
    return index;
}

static const Option chopsticks_options[] = {
    {"max-moves", OPTION_INTEGER, "200", .low = 1, .high = MOVE_LIMIT_MAX,
     .help = "the game is drawn after this many moves"},
    {0},
};

GAME_LOOPS(chopsticks_game)

const Game chopsticks_game = {
    .name = "chopsticks",
    .summary = "tap hands to add fingers, modulo 5; two dead hands lose",
    .instructions =
        "Kill both of your opponent's hands. Tap a live hand of theirs with a live hand of\n"
        "yours: it gains your fingers, modulo 5, and is dead at 0. There is no splitting, and\n"
        "a game that goes on too long is a draw.\n"
        "Write a move as your hand and then theirs: ll, lr, rl or rr.\n",
    .options = chopsticks_options,
    .state_size = sizeof(Chopsticks),
    .most_moves = MOVES,
    .most_points = 1,
    REQUIRED_ENTRIES(chopsticks),
    .value = chopsticks_value,
    .index_size = chopsticks_index_size,
    .index_of = chopsticks_index_of,
    .index_seek = chopsticks_index_seek,
    .loops = chopsticks_game_loops,
};

GAME_MODULE(chopsticks, .clear_lead = 0);
