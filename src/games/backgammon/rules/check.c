/* The backgammon rule checker. It walks one move across the board, a step at a time, as the rule
 * book would. It uses nothing of the generator's. */
#include "games/backgammon/rules/cube.h"

/* The board as it was, and the steps taken since. A hit never opens or closes a point. */
typedef struct {
    const uint8_t *own, *enemy;
    Move taken;
    unsigned steps;
} Board;

static inline Board board_of(const Backgammon *position) {
    const unsigned side = position->turn.side;
    return (Board){.own = position->checkers[side], .enemy = position->checkers[!side]};
}

static inline int held(const Board *board, unsigned point) {
    int count = board->own[point];
    UNROLLED (unsigned i = 0; i < board->steps; i++)
        count += (step_to(board->taken, i) == point) - (step_from(board->taken, i) == point);
    return count;
}

static bool any_behind(Board board, unsigned point) {
    int in_front = 0;
    for (unsigned at = OFF; at <= point; at++)
        in_front += board.own[at];
    for (Move rest = board.taken; rest; rest >>= 16)
        in_front += (step_to(rest, 0) <= point) - (step_from(rest, 0) <= point);
    return in_front < CHECKERS;
}

/* Judges a checker on `from` moving by `die`. */
static ALWAYS_INLINE const char *check_step(const Board *board, unsigned from, unsigned die) {
    if (held(board, from) == 0)
        return from == BAR ? "there is no checker on the bar" : "there is no checker on that point";
    if ((unsigned)held(board, BAR) * (BAR - from) > 0) /* two tests would be mispredicted */
        return "checkers on the bar must enter first";
    if (from > die)
        return board->enemy[BAR - (from - die)] >= 2 ? "the opponent holds that point" : NULL;
    if (any_behind(*board, HOME_END))
        return "bearing off needs every checker in the home board";
    if (from < die && any_behind(*board, from))
        return "a larger die than needed takes off only the rearmost checker";
    return NULL;
}

static inline unsigned landing(unsigned from, unsigned die) {
    return from > die ? from - die : OFF;
}

static inline void take_step(Board *board, unsigned from, unsigned die) {
    board->taken |= step_make(from, landing(from, die), board->steps++);
}

/* The furthest point from which a checker could move at all: the bar comes first. */
static unsigned first_source(const Board *board) {
    return held(board, BAR) > 0 ? BAR : 1;
}

static bool can_play(Board board, unsigned die) {
    for (unsigned from = first_source(&board); from <= BAR; from++)
        if (!check_step(&board, from, die))
            return true;
    return false;
}

static bool can_play_in_order(const Board *board, unsigned first, unsigned second) {
    for (unsigned from = first_source(board); from <= BAR; from++) {
        if (check_step(board, from, first))
            continue;
        Board after = *board;
        take_step(&after, from, first);
        if (can_play(after, second))
            return true;
    }
    return false;
}

/* Judges step number `index` of `move` as the use of `die`, and takes it. */
static ALWAYS_INLINE const char *play_step(Board *board, Move move, unsigned index, unsigned die) {
    const unsigned from = step_from(move, index);
    if (from == OFF || from > BAR)
        return "a step must start on the bar or on a point";
    if (step_to(move, index) != landing(from, die))
        return "each step must move one checker by one of the dice";
    const char *broken = check_step(board, from, die);
    if (!broken)
        take_step(board, from, die);
    return broken;
}

static const char *check_double(const Backgammon *position, Move move) {
    Board board = board_of(position);
    const unsigned die = position->dice.high;
    UNROLLED (unsigned index = 0; index < STEPS_MAX; index++) {
        if (move >> 16 * index == 0)
            return can_play(board, die) ? "a double must be played as often as it can be" : NULL;
        const char *broken = play_step(&board, move, index, die);
        if (broken)
            return broken;
    }
    return NULL;
}

static ALWAYS_INLINE const char *check_in_order(const Backgammon *position, Move move,
                                                unsigned first, unsigned second) {
    Board board = board_of(position);
    const char *broken = play_step(&board, move, 0, first);
    return broken ? broken : play_step(&board, move, 1, second);
}

/* A step that bears off does not say which die it used, so both readings get a hearing. */
static const char *check_two_steps(const Backgammon *position, Move move) {
    const unsigned high = position->dice.high;
    const unsigned low = position->dice.low;
    const unsigned first = step_to(move, 0) == landing(step_from(move, 0), low) ? low : high;
    const char *broken = check_in_order(position, move, first, high + low - first);
    if (broken && step_to(move, 0) == OFF && !check_in_order(position, move, high, low))
        return NULL;
    return broken;
}

static const char *check_one_step(const Backgammon *position, Move move) {
    const unsigned high = position->dice.high;
    const unsigned low = position->dice.low;
    Board before = board_of(position);
    Board after = board_of(position);
    const char *as_high = play_step(&after, move, 0, high);
    const bool used_high = !as_high;
    const char *as_low = used_high ? NULL : play_step(&after, move, 0, low);
    if (as_low)
        return step_to(move, 0) == landing(step_from(move, 0), low) ? as_low : as_high;
    if (can_play_in_order(&before, high, low) || can_play_in_order(&before, low, high))
        return "both dice must be played when they can be";
    if (!used_high && !position->smaller_die_allowed && can_play(before, high))
        return "when only one die can be played it must be the larger "
               "(the game option larger-die=optional allows either)";
    return NULL;
}

const char *backgammon_check(const Game *game, const State *state, Move move) {
    const Backgammon *position = backgammon(state);
    if (position->dice.high == position->dice.low)
        return check_double(position, move);
    if (move >> 32)
        return "two different dice allow only two steps";
    if (move >> 16)
        return check_two_steps(position, move);
    if (move)
        return check_one_step(position, move);
    Board board = board_of(position);
    if (can_play(board, position->dice.high) || can_play(board, position->dice.low))
        return "a turn may be passed only when nothing can move";
    return NULL;
}

/* Visits `move`, then every way to add steps to it by pushing some checker by some die. */
static void visit_extensions(const Board *board, Dice dice, Move move, MoveVisitor *visit,
                             void *context) {
    visit(context, move);
    const unsigned index = step_count(move);
    const bool is_double = dice.high == dice.low;
    if (index == (is_double ? STEPS_MAX : 2))
        return;
    for (unsigned from = 1; from <= BAR; from++) {
        for (int which = is_double; which < 2 && held(board, from) > 0; which++) {
            const unsigned die = which ? dice.low : dice.high;
            Board after = *board;
            take_step(&after, from, die);
            visit_extensions(&after, dice, move | step_make(from, landing(from, die), index), visit,
                             context);
        }
    }
}

void backgammon_candidates(const Game *game, const State *state, MoveVisitor *visit,
                           void *context) {
    Board board = board_of(backgammon(state));
    visit_extensions(&board, backgammon(state)->dice, 0, visit, context);
}

/* The rule checker for the cube. It judges a double from the rule book, and does not take the
 * game's word that one is allowed. */

static const char *check_offer(const Cubeful *position) {
    const Stakes *stakes = &position->stakes;
    const unsigned side = position->board.turn.side;
    const int value = 1 << stakes->level;
    if (position->board.opening)
        return "nobody may double before the opening roll";
    if (stakes->owner != CUBE_CENTRE && stakes->owner != side)
        return "the opponent owns the cube";
    if (2 * value > 1 << stakes->limit)
        return "the cube is at its limit";
    if (stakes->crawford)
        return "the Crawford game has no cube";
    if (stakes->length > 0 && stakes->length - stakes->score[side] <= value)
        return "the cube is dead: a win is enough for the match already";
    return NULL;
}

const char *cube_check(const Game *game, const State *state, Move move) {
    const Cubeful *position = cubeful(state);
    const bool answers = move == CUBE_TAKE || move == CUBE_DROP;
    if (position->offered)
        return answers ? NULL : "a double must be answered with take or drop";
    if (answers)
        return "there is no double to answer";
    if (position->board.dice.high)
        return move == CUBE_ROLL || move == CUBE_DOUBLE
                   ? "the dice have been rolled already"
                   : backgammon_check(&backgammon_game, state, move);
    if (move == CUBE_DOUBLE)
        return check_offer(position);
    return move == CUBE_ROLL ? NULL : "the dice are not rolled yet; roll or double";
}

void cube_candidates(const Game *game, const State *state, MoveVisitor *visit, void *context) {
    game_visit_range(0, CUBE_DROP + 1, visit, context);
    if (backgammon(state)->dice.high)
        backgammon_candidates(&backgammon_game, state, visit, context);
}
