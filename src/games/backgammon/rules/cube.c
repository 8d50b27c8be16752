/* The course of a game with the cube, and of a match, and the options that ask for them. */
#include "games/backgammon/rules/cube.h"

_Static_assert(sizeof(Cubeful) <= STATE_SIZE_MAX, "the state must fit");
_Static_assert(MATCH_LENGTH_MAX - 1 + 3 * MATCH_LENGTH_MAX <= UINT8_MAX, "any score must fit");

static const Game *const plain = &backgammon_game;

void cube_begin_turn(Cubeful *position) {
    if (stakes_allow_double(&position->stakes, position->board.turn.side))
        position->board.turn.phase = PHASE_MOVE;
}

static Roll reversed(Roll roll) {
    return (Roll)(roll << 8 | roll >> 8);
}

static size_t cube_chances(const Game *game, const State *state, Chance chances[CHANCES_MAX]) {
    const size_t count = plain->chances(plain, state, chances);
    if (!cube_throws_for_start(cubeful(state)))
        return count;
    for (size_t i = 0; i < count; i++)
        chances[count + i] = (Chance){reversed(chances[i].roll), chances[i].weight};
    return 2 * count;
}

/* Each game of a match has its own stretch of the stream, so that its dice are the same in both
 * matches of a pair, however long the games before it were. */
static Roll cube_draw_roll(const Game *game, const State *state, Rng *rng) {
    if (!cube_throws_for_start(cubeful(state)))
        return plain->draw_roll(plain, state, rng);
    rng_skip_to_stretch(rng);
    const Roll roll = plain->draw_roll(plain, state, rng);
    return rng_below(rng, 2) ? reversed(roll) : roll;
}

static void match_deal(const Game *game, State *state, Rng *rng) {
    rng_skip_to_stretch(rng);
}

static void cube_roll(const Game *game, State *state, Roll roll) {
    const bool rising = dice_of_roll(roll).high < dice_of_roll(roll).low;
    if (cube_throws_for_start(cubeful(state)))
        state->turn.side = rising;
    plain->roll(plain, state, rising ? reversed(roll) : roll);
}

static size_t cube_generate(const Game *game, const State *state, Move *moves) {
    if (!cube_is_in_question(cubeful(state)))
        return backgammon_generate(plain, state, moves);
    moves[0] = cubeful(state)->offered ? CUBE_TAKE : CUBE_ROLL;
    moves[1] = cubeful(state)->offered ? CUBE_DROP : CUBE_DOUBLE;
    return 2;
}

static bool stake_decision(const Game *game, const State *state, Move *passive) {
    *passive = cubeful(state)->offered ? CUBE_TAKE : CUBE_ROLL;
    return cube_is_in_question(cubeful(state));
}

static void money_apply(const Game *game, State *state, Move move) {
    Cubeful *position = (Cubeful *)state;
    Turn *turn = &state->turn;
    if (!cube_is_in_question(position)) {
        plain->apply(plain, state, move);
        if (turn->phase == PHASE_ROLL)
            cube_begin_turn(position);
        return;
    }
    if (move == CUBE_TAKE)
        position->stakes = stakes_doubled(position->stakes, turn->side);
    if (position->stakes.level > position->highest)
        position->highest = position->stakes.level;
    position->offered = move == CUBE_DOUBLE;
    position->dropped = move == CUBE_DROP;
    turn->side ^= move != CUBE_ROLL;
    turn->phase = position->offered ? PHASE_MOVE : position->dropped ? PHASE_OVER : PHASE_ROLL;
}

static int money_points(const Game *game, const State *state) {
    const Cubeful *position = cubeful(state);
    const int won = position->dropped ? 1 - 2 * state->turn.side : plain->points(plain, state);
    const int points = stakes_points(&position->stakes, abs(won));
    return won > 0 ? points : -points;
}

static int money_most_loss(const Game *game, const State *state, unsigned side) {
    return stakes_points(&cubeful(state)->stakes, plain->most_loss(plain, state, side));
}

static unsigned money_ending(const Game *game, const State *state) {
    return cubeful(state)->dropped;
}

int cube_points_of_move(const State *state, Move move) {
    State after;
    game_after(&backgammon_money_game, &after, state, move);
    return after.turn.phase == PHASE_OVER ? money_points(&backgammon_money_game, &after) : 0;
}

static void match_apply(const Game *game, State *state, Move move) {
    Cubeful *position = (Cubeful *)state;
    money_apply(game, state, move);
    if (state->turn.phase != PHASE_OVER)
        return;
    const int points = money_points(game, state);
    const unsigned winner = points < 0;
    Stakes *stakes = &position->stakes;
    stakes->score[winner] += (uint8_t)abs(points);
    if (stakes->score[winner] >= stakes->length)
        return;
    stakes->crawford =
        stakes->score[winner] == stakes->length - 1 && stakes->score[!winner] < stakes->length - 1;
    stakes->level = 0;
    stakes->owner = CUBE_CENTRE;
    backgammon_start(&position->board);
    position->offered = position->dropped = false;
}

static int match_points(const Game *game, const State *state) {
    return cubeful(state)->stakes.score[0] >= cubeful(state)->stakes.length ? 1 : -1;
}

static int largest_stake(const Game *game, const State *state) {
    return 1 << cubeful(state)->highest;
}

static int cube_value(const Game *game, const State *state) {
    return plain->value(plain, state);
}

static BoardShape cube_board(const Game *game, const State *state, int8_t cells[BOARD_SIZE_MAX]) {
    const Stakes *stakes = &cubeful(state)->stakes;
    const unsigned side = state->turn.side;
    const int owner = (stakes->owner == side) - (stakes->owner == !side);
    const int8_t rest[] = {(int8_t)stakes->level,
                           (int8_t)owner,
                           (int8_t)cubeful(state)->offered,
                           (int8_t)(stakes->length - stakes->score[side]),
                           (int8_t)(stakes->length - stakes->score[!side]),
                           (int8_t)stakes->crawford};
    const uint16_t size = plain->board(plain, state, cells).sizes[0];
    memcpy(cells + size, rest, sizeof rest);
    return (BoardShape){{size + sizeof rest}};
}

/* The options of backgammon, which also choose among its three tables. */

enum { LARGER_DIE, MATCH, CUBE, CUBE_LIMIT, JACOBY };
enum { USUAL_LIMIT = 64 };

static double usual_cube(const OptionValue *options) {
    return options[MATCH].integer > 0;
}

const Option backgammon_options[] = {
    [LARGER_DIE] = {"larger-die", OPTION_CHOICE, "required",
                    .choices = (const char *const[]){"required", "optional", NULL},
                    .help = "when only one die can be played, whether it must be the larger"},
    [MATCH] = {"match", OPTION_INTEGER, "0", .high = MATCH_LENGTH_MAX, .of_stakes = true,
               .help = "play a match to so many points, with the cube and the Crawford rule"},
    [CUBE] = {"cube", OPTION_SWITCH, .usual = usual_cube, .of_stakes = true,
              .help = "play for money, with the doubling cube"},
    [CUBE_LIMIT] = {"cube-limit", OPTION_INTEGER, "64", .low = 2, .high = 1 << CUBE_LEVEL_MAX,
                    .of_stakes = true, .help = "for money: the cube goes no higher"},
    [JACOBY] = {"jacoby", OPTION_SWITCH, "off", .of_stakes = true,
                .help = "for money: gammons count single until a double has been taken"},
    {0},
};

const Game *backgammon_variant(const OptionValue *options) {
    if (options[MATCH].integer > 0)
        return &backgammon_match_game;
    return options[CUBE].integer ? &backgammon_money_game : &backgammon_game;
}

bool backgammon_setup(const Game *game, const OptionValue *options, State *state, Error *error) {
    Backgammon *position = (Backgammon *)state;
    backgammon_start(position);
    position->smaller_die_allowed = options[LARGER_DIE].integer == 1;
    const int64_t limit = options[CUBE_LIMIT].integer;
    if (options[MATCH].integer > 0 && !options[CUBE].integer)
        return FAIL_INPUT(error, "a backgammon match is played with the cube; leave out cube=off");
    if (limit & (limit - 1))
        return FAIL_INPUT(error, "the cube never shows %d; give a cube-limit such as 8 or 64",
                          (int)limit);
    if (game != &backgammon_money_game && (limit != USUAL_LIMIT || options[JACOBY].integer))
        return FAIL_INPUT(error, "%s is for money play; %s",
                          backgammon_options[limit == USUAL_LIMIT ? JACOBY : CUBE_LIMIT].key,
                          options[MATCH].integer > 0 ? "leave it out of a match" : "add cube=on");
    if (game->unstaked)
        ((Cubeful *)state)->stakes = (Stakes){.owner = CUBE_CENTRE,
                                              .limit = (uint8_t)__builtin_ctzll((uint64_t)limit),
                                              .jacoby = options[JACOBY].integer,
                                              .length = (uint8_t)options[MATCH].integer};
    return true;
}

#define CUBE_INSTRUCTIONS                                                                          \
    BACKGAMMON_INSTRUCTIONS                                                                        \
    "Before you roll you may double the stakes, unless your opponent owns the cube. Type\n"        \
    "double, or roll. Answer a double with take, and the cube is yours; or with drop, and lose\n"  \
    "the stakes as they were.\n"

#define CUBE_TABLE                                                                                 \
    .name = "backgammon", .options = backgammon_options, .state_size = sizeof(Cubeful),            \
    .most_moves = BACKGAMMON_MOVES_MAX, .moves_by_result = true, .unstaked = &backgammon_game,     \
    .stake_decision = stake_decision, .largest_stake = largest_stake, .setup = backgammon_setup,   \
    .chances = cube_chances, .draw_roll = cube_draw_roll, .roll = cube_roll,                       \
    .format_roll = backgammon_format_roll, .parse_roll = cube_parse_roll,                          \
    .generate = cube_generate, .check = cube_check, .candidates = cube_candidates,                 \
    .value = cube_value, .format_state = cube_format_state, .parse_state = cube_parse_state,       \
    .format_move = cube_format_move, .parse_move = cube_parse_move, .draw = cube_draw,             \
    .board = cube_board

const Game backgammon_money_game = {
    CUBE_TABLE,
    .summary = "one game for money, with the doubling cube",
    .instructions = CUBE_INSTRUCTIONS,
    .most_points = 3 << CUBE_LEVEL_MAX,
    .apply = money_apply,
    .points = money_points,
    .most_loss = money_most_loss,
    .ending = money_ending,
    .endings = (const char *const[]){"bearing off", "a drop", NULL},
};

const Game backgammon_match_game = {
    CUBE_TABLE,
    .summary = "a match, with the doubling cube and the Crawford rule",
    .instructions = CUBE_INSTRUCTIONS
    "The first to reach the match's length wins it. When a side first needs just one point, the\n"
    "next game has no cube. In each new game X and O throw a die each, and the higher starts.\n",
    .most_points = 1,
    .deal = match_deal,
    .apply = match_apply,
    .points = match_points,
};
