/* Subtract a square: take a positive square from a number, and whoever faces 0 has lost.
 * A Move is the square. A position reads "20", or "20 p2" with the second player to move. */
#include "base/bits.h"
#include "engine/game/registry.h"
#include "games/common/table.h"

enum { ROOT_MAX = 1000, NUMBER_MAX = ROOT_MAX * ROOT_MAX, DEALT_LOW = 20, DEALT_HIGH = 200 };

typedef struct {
    Turn turn;
    bool to_deal; /* no start was given; `number` is the largest that may be dealt */
    uint32_t number;
} Subtract;

static const Subtract *subtract(const State *state) {
    return (const Subtract *)state;
}

static void set_position(State *state, uint32_t number, unsigned side) {
    Subtract *position = (Subtract *)state;
    position->turn = (Turn){(uint8_t)side, number ? PHASE_MOVE : PHASE_OVER};
    position->to_deal = false;
    position->number = number;
}

static bool subtract_setup(const Game *game, const OptionValue *options, State *state,
                           Error *error) {
    set_position(state, options[0].present ? (uint32_t)options[0].integer : DEALT_HIGH, 0);
    ((Subtract *)state)->to_deal = !options[0].present;
    return true;
}

static void subtract_deal(const Game *game, State *state, Rng *rng) {
    if (subtract(state)->to_deal)
        set_position(state, DEALT_LOW + rng_below(rng, DEALT_HIGH - DEALT_LOW + 1), 0);
}

/* The squares that a dealt number can need are always written, which spares a branch that no CPU
 * can predict. */
static size_t subtract_generate(const Game *game, const State *state, Move *moves) {
    static const Move usual[] = {1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196};
    memcpy(moves, usual, sizeof usual);
    const size_t count = (uint32_t)sqrt(subtract(state)->number);
    for (Move root = COUNT_OF(usual) + 1; root <= count; root++)
        moves[root - 1] = root * root;
    return count;
}

static const char *subtract_check(const Game *game, const State *state, Move move) {
    if (move > subtract(state)->number)
        return "the square may not be larger than the number";
    const double root = sqrt((double)move);
    return move > 0 && root == (uint32_t)root ? NULL : "only a positive square may be subtracted";
}

static void subtract_candidates(const Game *game, const State *state, MoveVisitor *visit,
                                void *context) {
    game_visit_range(0, (Move)subtract(state)->number + 2 * (Move)ROOT_MAX + 1, visit, context);
}

static void subtract_apply(const Game *game, State *state, Move move) {
    set_position(state, subtract(state)->number - (uint32_t)move, !state->turn.side);
}

static int subtract_points(const Game *game, const State *state) {
    return state->turn.side == 0 ? -1 : 1;
}

/* A square wins at once. Beyond that, losing numbers mostly end in 0, 2, 5 or 7. */
static int subtract_value(const Game *game, const State *state) {
    const uint32_t number = subtract(state)->number;
    int for_mover = number % 5 == 0 || number % 5 == 2 ? -100 : 100;
    if (!subtract_check(game, state, number))
        for_mover = 1000;
    return state->turn.side == 0 ? for_mover : -for_mover;
}

static void subtract_format_state(const Game *game, const State *state,
                                  char text[STATE_TEXT_SIZE]) {
    snprintf(text, STATE_TEXT_SIZE, "%" PRIu32 "%s", subtract(state)->number,
             state->turn.side ? " p2" : "");
}

static bool subtract_parse_state(const Game *game, const char *text, State *state, Error *error) {
    char digits[STATE_TEXT_SIZE];
    str_fit(digits, sizeof digits, text);
    char *mover = strpbrk(digits, "pP");
    const bool second = mover && str_same_name(mover, "p2");
    if (mover && (second || str_same_name(mover, "p1")))
        *mover = '\0';
    int64_t number = 0;
    if (!number_parse_integer(digits, 0, NUMBER_MAX, &number, error))
        return false;
    set_position(state, (uint32_t)number, second);
    return true;
}

static void subtract_format_move(const Game *game, const State *state, Move move,
                                 char text[MOVE_TEXT_SIZE]) {
    snprintf(text, MOVE_TEXT_SIZE, "%" PRIu64, move);
}

static bool subtract_parse_move(const Game *game, const State *state, const char *text, Move *move,
                                Error *error) {
    int64_t square = 0;
    if (!number_parse_integer(text, 0, UINT32_MAX, &square, error))
        return FAIL_INPUT(error, "\"%.60s\" is not a move; write a square, such as 9", text);
    *move = (Move)square;
    return true;
}

static void subtract_draw(const Game *game, const State *state, Text *picture) {
    text_format(picture, "The number is %" PRIu32 ".\n", subtract(state)->number);
}

static BoardShape subtract_board(const Game *game, const State *state,
                                 int8_t cells[BOARD_SIZE_MAX]) {
    const uint16_t digits = (uint16_t)(bits_highest(NUMBER_MAX) + 1);
    for (unsigned digit = 0; digit < digits; digit++)
        cells[digit] = (int8_t)(subtract(state)->number >> digit & 1);
    return (BoardShape){{digits}};
}

static uint64_t subtract_index_size(const Game *game, const State *root) {
    return (uint64_t)subtract(root)->number + 1;
}

static uint64_t subtract_index_of(const Game *game, const State *root, const State *state) {
    return subtract(state)->number <= subtract(root)->number ? subtract(state)->number : INDEX_NONE;
}

static uint64_t subtract_index_seek(const Game *game, const State *root, uint64_t index,
                                    State *state) {
    set_position(state, (uint32_t)index, 0);
    return index;
}

static const Option subtract_options[] = {
    {"start", OPTION_INTEGER, .high = NUMBER_MAX,
     .help = "the starting number; without it each pair draws its own from 20 to 200"},
    {0},
};

GAME_LOOPS(subtract_square_game)

const Game subtract_square_game = {
    .name = "subtract-square",
    .summary = "take squares from a number; whoever faces 0 loses",
    .instructions = "Take turns to subtract a positive square (1, 4, 9, ...) that is not larger\n"
                    "than the number. Whoever brings it to 0 wins.\n"
                    "Write a move as the square, such as 9.\n",
    .options = subtract_options,
    .state_size = sizeof(Subtract),
    .most_moves = ROOT_MAX,
    .most_points = 1,
    REQUIRED_ENTRIES(subtract),
    .deal = subtract_deal,
    .candidates = subtract_candidates,
    .value = subtract_value,
    .index_size = subtract_index_size,
    .index_of = subtract_index_of,
    .index_seek = subtract_index_seek,
    .index_descends = true,
    .loops = subtract_square_game_loops,
};

GAME_MODULE(subtract_square, .clear_lead = 500);
