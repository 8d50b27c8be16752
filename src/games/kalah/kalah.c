/* Kalah(6,4). Each side numbers its pits from 1 towards its own store:
 *
 *          6  5  4  3  2  1          side 1
 *     store                  store
 *          1  2  3  4  5  6          side 0
 *
 * A side's row is one word: a byte for each pit, lowest first, and then the store. A Move is the
 * pit, 0..5. A position is each side's pits and store: "4-4-4-4-4-4-0/4-4-4-4-4-4-0 p1". */
#include "engine/game/registry.h"
#include "games/common/marks.h"
#include "games/common/table.h"

enum { PITS = 6, STORE = PITS, RING = 2 * PITS + 1, SEEDS_A_PIT = 4, SEEDS_MAX = 99 };

#define EACH_PIT UINT64_C(0x010101010101)
#define EACH_PIT_AND_STORE UINT64_C(0x01010101010101)
#define PIT_BYTES (EACH_PIT * 0xFF)

typedef struct {
    Turn turn;
    uint64_t rows[2];
} Kalah;

static const uint64_t *rows_of(const State *state) {
    return ((const Kalah *)state)->rows;
}

static unsigned seeds_in(uint64_t row, uint64_t hole) {
    return row >> 8 * hole & 0xFF;
}

static unsigned seeds_in_pits(uint64_t row) {
    return seeds_in((row & PIT_BYTES) * EACH_PIT, PITS - 1);
}

/* When either side's pits are empty, each stores what is left on its own side. */
static inline void end_if_due(Kalah *position) {
    uint64_t *rows = position->rows;
    if (rows[0] & PIT_BYTES && rows[1] & PIT_BYTES)
        return;
    for (int side = 0; side < 2; side++)
        rows[side] = (uint64_t)(seeds_in(rows[side], STORE) + seeds_in_pits(rows[side]))
                     << 8 * STORE;
    position->turn.phase = PHASE_OVER;
}

static bool kalah_setup(const Game *game, const OptionValue *options, State *state, Error *error) {
    Kalah *position = (Kalah *)state;
    position->rows[0] = position->rows[1] = SEEDS_A_PIT * EACH_PIT;
    return true;
}

/* Adding 127 sets the top bit of each pit that holds a seed. */
static size_t kalah_generate(const Game *game, const State *state, Move *moves) {
    return marks_list((rows_of(state)[state->turn.side] + 127 * EACH_PIT) >> 7, PITS, 8, moves);
}

/* The product gathers those bits into six neighbouring ones. */
static inline Move kalah_random_move(const Game *game, const State *state, Move *moves, Rng *rng) {
    const uint64_t held = (rows_of(state)[state->turn.side] + 127 * EACH_PIT) >> 7 & EACH_PIT;
    return marks_draw(held * UINT64_C(0x0102040810204080) >> 56, rng);
}

static const char *kalah_check(const Game *game, const State *state, Move move) {
    if (move >= PITS)
        return "the pits are 1 to 6";
    return seeds_in(rows_of(state)[state->turn.side], move) == 0 ? "that pit is empty" : NULL;
}

/* The mover sows round a ring of 13 holes: its pits, its store, and the other side's pits. */
typedef struct {
    uint64_t own, other; /* a seed for each hole from the first through this one */
    uint64_t pit;        /* this hole's byte, if it is the mover's pit */
    uint8_t own_shift, facing_shift;
} Hole;

#define OWN_PIT(n)                                                                                 \
    { EACH_PIT >> 8 * (5 - (n)), 0, UINT64_C(0xFF) << 8 * (n), 8 * (n), 8 * (5 - (n)) }
#define OTHER_PIT(n)                                                                               \
    { EACH_PIT_AND_STORE, EACH_PIT >> 8 * (5 - (n)), 0, 0, 0 }

static const Hole ring[RING] = {
    OWN_PIT(0),
    OWN_PIT(1),
    OWN_PIT(2),
    OWN_PIT(3),
    OWN_PIT(4),
    OWN_PIT(5),
    {.own = EACH_PIT_AND_STORE},
    OTHER_PIT(0),
    OTHER_PIT(1),
    OTHER_PIT(2),
    OTHER_PIT(3),
    OTHER_PIT(4),
    OTHER_PIT(5),
};

/* Sows all the seeds at once, and captures by masks, so that nothing here is mispredicted. */
static void kalah_apply(const Game *game, State *state, Move move) {
    Kalah *position = (Kalah *)state;
    const unsigned side = position->turn.side;
    uint64_t own = position->rows[side];
    uint64_t other = position->rows[!side];
    const unsigned reach = (unsigned)move + seeds_in(own, move);
    const unsigned laps = reach / RING;
    const Hole *last = &ring[reach % RING];
    own = (own & ~ring[move].pit) + laps * EACH_PIT_AND_STORE + last->own - ring[move].own;
    other += laps * EACH_PIT + last->other;

    const uint64_t facing = other >> last->facing_shift & 0xFF;
    const uint64_t captures = ((own & last->pit) >> last->own_shift == 1) & (facing != 0);
    const uint64_t taken = facing & -captures;
    position->rows[side] = own - (captures << last->own_shift) + ((taken + captures) << 8 * STORE);
    position->rows[!side] = other - (taken << last->facing_shift);
    position->turn.side = (uint8_t)(side ^ (last != &ring[STORE]));
    end_if_due(position);
}

static int store_lead(const State *state) {
    return (int)seeds_in(rows_of(state)[0], STORE) - (int)seeds_in(rows_of(state)[1], STORE);
}

static int kalah_points(const Game *game, const State *state) {
    return (store_lead(state) > 0) - (store_lead(state) < 0);
}

/* Stored seeds, then seeds on one's own side, and having the move. */
static int kalah_value(const Game *game, const State *state) {
    const int pit_lead =
        (int)seeds_in_pits(rows_of(state)[0]) - (int)seeds_in_pits(rows_of(state)[1]);
    return 8 * store_lead(state) + 2 * pit_lead + (state->turn.side ? -8 : 8);
}

static void kalah_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    size_t length = 0;
    for (int side = 0; side < 2; side++)
        for (unsigned hole = 0; hole <= STORE; hole++)
            length += (size_t)snprintf(text + length, STATE_TEXT_SIZE - length, "%u%c",
                                       seeds_in(rows_of(state)[side], hole),
                                       hole < STORE ? '-' : "/ "[side]);
    snprintf(text + length, STATE_TEXT_SIZE - length, "p%d", state->turn.side + 1);
}

static bool kalah_parse_state(const Game *game, const char *text, State *state, Error *error) {
    Kalah *position = (Kalah *)state;
    unsigned total = 0;
    for (int side = 0; side < 2; side++) {
        position->rows[side] = 0;
        for (unsigned hole = 0; hole <= STORE; hole++) {
            unsigned seeds = 0;
            if (!scan_number(&text, 0, SEEDS_MAX - total, &seeds))
                return FAIL_INPUT(error,
                                  "write each side's six pits and its store, as 4-4-4-4-4-4-0/"
                                  "4-4-4-4-4-4-0 p1, with at most %d seeds in all",
                                  SEEDS_MAX);
            scan_any(&text, "-,/|;");
            position->rows[side] |= (uint64_t)seeds << 8 * hole;
            total += seeds;
        }
    }
    end_if_due(position);
    return scan_mover(text, &position->turn.side, error);
}

NUMBERED_MOVES(kalah, "pit")

static void kalah_draw(const Game *game, const State *state, Text *picture) {
    const uint64_t *rows = rows_of(state);
    text_add(picture, "      6   5   4   3   2   1       Player 2\n    ");
    for (unsigned pit = PITS; pit-- > 0;)
        text_format(picture, "(%2u)", seeds_in(rows[1], pit));
    text_format(picture, "\n[%2u]%24s[%2u]\n    ", seeds_in(rows[1], STORE), "",
                seeds_in(rows[0], STORE));
    for (unsigned pit = 0; pit < PITS; pit++)
        text_format(picture, "(%2u)", seeds_in(rows[0], pit));
    text_add(picture, "\n      1   2   3   4   5   6       Player 1\n");
}

static BoardShape kalah_board(const Game *game, const State *state, int8_t cells[BOARD_SIZE_MAX]) {
    for (unsigned hole = 0; hole <= STORE; hole++) {
        cells[hole] = (int8_t)seeds_in(rows_of(state)[state->turn.side], hole);
        cells[STORE + 1 + hole] = (int8_t)-seeds_in(rows_of(state)[!state->turn.side], hole);
    }
    return (BoardShape){{2, STORE + 1}};
}

GAME_LOOPS(kalah_game)

const Game kalah_game = {
    .name = "kalah",
    .alias = "mancala",
    .summary = "sow seeds round six pits a side; the fuller store wins",
    .instructions =
        "Gather more seeds in your store than your opponent. Empty one of your pits and sow its\n"
        "seeds one by one, anticlockwise, into the pits and your own store. If the last lands in\n"
        "your store, move again. If it lands in an empty pit of yours that faces seeds, store\n"
        "it and them. When either side's pits are empty, the other stores what it has left.\n"
        "Write a move as your pit, 1 to 6; pit 6 is next to your store.\n",
    .state_size = sizeof(Kalah),
    .most_moves = PITS,
    .most_points = 1,
    REQUIRED_ENTRIES(kalah),
    .random_move = kalah_random_move,
    .value = kalah_value,
    .loops = kalah_game_loops,
};

GAME_MODULE(kalah, .judge = "minimax:depth=8", .clear_lead = 48);
