/* The course of a backgammon game: the start, the dice, playing a move, and the score. */
#include "games/backgammon/rules/backgammon.h"

#include "games/common/table.h"

_Static_assert(sizeof(Backgammon) <= STATE_SIZE_MAX, "the state must fit");

void backgammon_start(Backgammon *position) {
    memset(position->checkers, 0, sizeof position->checkers);
    for (int side = 0; side < 2; side++) {
        position->checkers[side][24] = 2;
        position->checkers[side][13] = 5;
        position->checkers[side][8] = 3;
        position->checkers[side][6] = 5;
    }
    position->turn = (Turn){0, PHASE_ROLL};
    position->dice = (Dice){0};
    position->opening = true;
}

bool backgammon_settle(Backgammon *position, Error *error) {
    int finished = 0;
    for (int side = 0; side < 2; side++) {
        int total = 0;
        for (int point = OFF; point <= BAR; point++)
            total += position->checkers[side][point];
        if (total != CHECKERS)
            return FAIL_INPUT(error, "%s has %d checkers, not 15", side ? "white" : "black", total);
        finished += position->checkers[side][OFF] == CHECKERS;
    }
    for (int point = 1; point < BAR; point++)
        if (position->checkers[0][point] && position->checkers[1][BAR - point])
            return FAIL_INPUT(error, "both colours stand on point %d", point);
    position->turn.phase = finished ? PHASE_OVER : PHASE_ROLL;
    position->dice = (Dice){0};
    position->opening = false;
    return true;
}

static size_t backgammon_chances(const Game *game, const State *state,
                                 Chance chances[CHANCES_MAX]) {
    size_t count = 0;
    for (uint8_t high = 1; high <= 6; high++)
        for (uint8_t low = 1; low <= high - backgammon(state)->opening; low++)
            chances[count++] = (Chance){dice_as_roll((Dice){high, low}), high == low ? 1 : 2};
    return count;
}

static Roll backgammon_draw_roll(const Game *game, const State *state, Rng *rng) {
    static const uint16_t rolls[36] = {
        0x101, 0x201, 0x301, 0x401, 0x501, 0x601, 0x201, 0x202, 0x302, 0x402, 0x502, 0x602,
        0x301, 0x302, 0x303, 0x403, 0x503, 0x603, 0x401, 0x402, 0x403, 0x404, 0x504, 0x604,
        0x501, 0x502, 0x503, 0x504, 0x505, 0x605, 0x601, 0x602, 0x603, 0x604, 0x605, 0x606};
    Roll roll = rolls[rng_below(rng, COUNT_OF(rolls))];
    while (backgammon(state)->opening && dice_of_roll(roll).high == dice_of_roll(roll).low)
        roll = rolls[rng_below(rng, COUNT_OF(rolls))];
    return roll;
}

static void backgammon_roll(const Game *game, State *state, Roll roll) {
    ((Backgammon *)state)->dice = dice_of_roll(roll);
    state->turn.phase = PHASE_MOVE;
}

void backgammon_format_roll(const Game *game, Roll roll, char text[MOVE_TEXT_SIZE]) {
    const Dice dice = dice_of_roll(roll);
    memcpy(text, (char[]){(char)('0' + dice.high), '-', (char)('0' + dice.low), '\0'}, 4);
}

/* An unused step goes from OFF to OFF, and changes nothing. */
static inline unsigned apply_step(uint8_t *own, uint8_t *enemy, Move move, unsigned index) {
    const unsigned to = step_to(move, index);
    own[step_from(move, index)]--;
    own[to]++;
    /* Bearing off lands on the enemy's bar, so the caller keeps that count aside. */
    const unsigned hit = enemy[BAR - to];
    enemy[BAR - to] = 0;
    return hit;
}

static void backgammon_apply(const Game *game, State *state, Move move) {
    Backgammon *position = (Backgammon *)state;
    uint8_t *own = position->checkers[position->turn.side];
    uint8_t *enemy = position->checkers[!position->turn.side];
    unsigned on_bar = enemy[BAR];
    enemy[BAR] = 0;
    on_bar += apply_step(own, enemy, move, 0);
    on_bar += apply_step(own, enemy, move, 1);
    if (move >> 32) {
        on_bar += apply_step(own, enemy, move, 2);
        on_bar += apply_step(own, enemy, move, 3);
    }
    enemy[BAR] = (uint8_t)on_bar;
    position->dice = (Dice){0};
    position->opening = false;
    position->turn.side ^= 1;
    position->turn.phase = PHASE_ROLL;
    if (own[OFF] == CHECKERS)
        position->turn.phase = PHASE_OVER;
}

static int backgammon_points(const Game *game, const State *state) {
    const bool first_won = backgammon(state)->checkers[0][OFF] == CHECKERS;
    const uint8_t *loser = backgammon(state)->checkers[first_won];
    int points = loser[OFF] > 0 ? 1 : 2;
    for (int point = BAR - HOME_END; points == 2 && point <= BAR; point++)
        points += loser[point] > 0;
    return first_won ? points : -points;
}

/* The place of the side's last checker. */
static int rear_of(const Backgammon *position, unsigned side) {
    int rear = BAR;
    while (rear > OFF && !position->checkers[side][rear])
        rear--;
    return rear;
}

/* Until the sides have passed each other, a hit may send a checker back to the bar. */
static int backgammon_most_loss(const Game *game, const State *state, unsigned side) {
    const Backgammon *position = backgammon(state);
    if (position->checkers[side][OFF] > 0)
        return 1;
    const int rear = rear_of(position, side);
    return rear >= BAR - HOME_END || rear + rear_of(position, !side) > BAR ? 3 : 2;
}

int backgammon_pips(const Backgammon *position, unsigned side) {
    int pips = 0;
    for (int point = 1; point <= BAR; point++)
        pips += point * position->checkers[side][point];
    return pips;
}

/* In quarter pips: the race, points made, and blots that the enemy has yet to pass. */
static int side_value(const Backgammon *position, unsigned side) {
    static const int8_t point_worth[BAR] = {0, 4, 8, 16, 26, 32, 32, 22, 16, 10, 6, 4, 2,
                                            4, 0, 0, 0,  0,  10, 10, 16, 14, 8,  4, 4};
    const uint8_t *own = position->checkers[side];
    const int enemy_rear = rear_of(position, !side);
    int value = 12 * own[OFF] - 16 * own[BAR] - 4 * backgammon_pips(position, side);
    for (int point = 1; point < BAR; point++) {
        const bool in_contact = point > BAR - enemy_rear;
        if (in_contact && own[point] >= 2)
            value += point_worth[point];
        else if (in_contact && own[point] == 1)
            value -= 4 + BAR - point;
        if (point > HOME_END)
            value -= 2 * own[point] * ((point - 1) / 6);
    }
    return value;
}

static int backgammon_value(const Game *game, const State *state) {
    return side_value(backgammon(state), 0) - side_value(backgammon(state), 1);
}

static BoardShape backgammon_board(const Game *game, const State *state,
                                   int8_t cells[BOARD_SIZE_MAX]) {
    const Backgammon *position = backgammon(state);
    const uint8_t *own = position->checkers[state->turn.side];
    const uint8_t *enemy = position->checkers[!state->turn.side];
    *cells++ = (int8_t)-enemy[BAR];
    for (int point = 1; point < BAR; point++)
        *cells++ = (int8_t)(own[point] - enemy[BAR - point]);
    const uint8_t rest[] = {own[BAR], own[OFF], (uint8_t)-enemy[OFF], position->dice.high,
                            position->dice.low};
    memcpy(cells, rest, sizeof rest);
    return (BoardShape){{BAR + sizeof rest}};
}

GAME_LOOPS(backgammon_game)

const Game backgammon_game = {
    .name = "backgammon",
    .summary = "race 15 checkers home with two dice; the doubling cube is an option",
    .instructions = BACKGAMMON_INSTRUCTIONS,
    .options = backgammon_options,
    .state_size = sizeof(Backgammon),
    .most_moves = BACKGAMMON_MOVES_MAX,
    .most_points = 3,
    .moves_by_result = true,
    .variant = backgammon_variant,
    REQUIRED_ENTRIES(backgammon),
    .chances = backgammon_chances,
    .draw_roll = backgammon_draw_roll,
    .roll = backgammon_roll,
    .format_roll = backgammon_format_roll,
    .parse_roll = backgammon_parse_roll,
    .random_move = backgammon_random_move,
    .candidates = backgammon_candidates,
    .most_loss = backgammon_most_loss,
    .value = backgammon_value,
    .loops = backgammon_game_loops,
};
