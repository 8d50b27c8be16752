/* The boards of docs/games.md. Each expected one is worked out from the position's text. */
#include "support/support.h"

typedef struct {
    size_t at;
    int8_t value;
    size_t times; /* if more than once */
} Cell;

/* Every cell that is not listed must be 0. */
static void expect(const char *spec, const char *position, BoardShape shape, const Cell *listed,
                   size_t count) {
    const Rules rules = must_parse_rules(spec);
    const State state = must_parse_state(&rules, position);
    int8_t expected[BOARD_SIZE_MAX] = {0};
    for (const Cell *cell = listed; cell < listed + count; cell++)
        memset(expected + cell->at, cell->value, cell->times ? cell->times : 1);
    int8_t cells[BOARD_SIZE_MAX];
    memset(cells, 99, sizeof cells);
    const BoardShape given = rules.game->board(rules.game, &state, cells);
    assert_memory_equal(&given, &shape, sizeof shape);
    assert_memory_equal(cells, expected, board_size(shape));
}

#define SHAPE(...) ((BoardShape){{__VA_ARGS__}})
#define EXPECT(spec, position, shape, ...)                                                         \
    expect(spec, position, shape, (Cell[]){__VA_ARGS__}, COUNT_OF(((Cell[]){__VA_ARGS__})))

static void small_games(void **unused) {
    EXPECT("subtract-square", "524298 p2", SHAPE(20), {1, 1}, {3, 1}, {19, 1});
    EXPECT("chopsticks", "Player 1: 1 - 2; Player 2: 3 - 4; moves: 191", SHAPE(5), {0, 3}, {1, 4},
           {2, -1}, {3, -2}, {4, 9});
    EXPECT("chopsticks", "Player 1: 0 - 2; Player 2: 3 - 0", SHAPE(5), {1, 2}, {2, -3}, {4, 127});
    EXPECT("stonehenge:side=2", "1BCDEF2 1@12@2@@@ p2", SHAPE(16), {0, -1}, {6, 1}, {7, -1},
           {9, -1}, {10, 1}, {12, 1});
    EXPECT("tic-tac-toe", "x.o/.x./... p2", SHAPE(3, 3), {0, -1}, {2, 1}, {4, -1});
    EXPECT("nim", "1-0-5-99 p2", SHAPE(16), {0, 1}, {2, 5}, {3, 99});
    EXPECT("connect-four", "441", SHAPE(6, 7), {4 * 7 + 3, 1}, {5 * 7, -1}, {5 * 7 + 3, -1});
    EXPECT("connect-four", "47", SHAPE(6, 7), {5 * 7 + 3, 1}, {5 * 7 + 6, -1});
    EXPECT("kalah", "1-0-0-0-0-2-3/0-4-0-0-0-0-5 p2", SHAPE(2, 7), {1, 4}, {6, 5}, {7, -1},
           {12, -2}, {13, -3});
}

static void checkers_is_turned_for_black(void **unused) {
    EXPECT("checkers", "W:WK10,29:B1:H12", SHAPE(2, 8, 8), {1, -1}, {2 * 8 + 3, 2}, {7 * 8, 1},
           {64, 12, 64});
    EXPECT("checkers", "B:WK10,29:B1", SHAPE(2, 8, 8), {7 * 8 + 6, 1}, {5 * 8 + 4, -2}, {7, -1});
}

static void chess_is_mirrored_for_black(void **unused) {
    EXPECT("chess", "r3k3/1q6/8/8/8/8/1BN5/4K2R w Kq - 7 9", SHAPE(4, 8, 8), {0, -4}, {4, -6},
           {9, -5}, {49, 3}, {50, 2}, {60, 6}, {63, 4}, {64, -1}, {64 + 63, 1}, {192, 7, 64});
    EXPECT("chess", "r3k3/8/8/8/3Pp3/8/8/4K2R b q d3 0 9", SHAPE(4, 8, 8), {4, -6}, {7, -4},
           {27, -1}, {28, 1}, {56, 4}, {60, 6}, {64 + 56, 1}, {128 + 19, 1});
}

static void go_shows_the_ko_the_passes_and_the_colour(void **unused) {
    EXPECT("go:size=4", ".XO./X.XO/.XO./.... w ko=B3", SHAPE(4, 4, 4), {1, -1}, {2, 1}, {4, -1},
           {6, -1}, {7, 1}, {9, -1}, {10, 1}, {16 + 5, 1}, {48, -1, 16});
    EXPECT("go:size=2", "../X. b passes=1", SHAPE(4, 2, 2), {2, 1}, {8, 1, 4}, {12, 1, 4});
}

/* The bottom side has 1 on its bar and 2 on its point 3; the top has 3 on its bar and 4 on its 5.
 */
#define XGID "XGID=c--B----------------d----A"
#define SEEN_FROM_BELOW                                                                            \
    {0, -3}, {3, 2}, {20, -4}, {25, 1}, {26, 12}, {                                                \
        27, -8                                                                                     \
    }
#define SEEN_FROM_ABOVE                                                                            \
    {0, -1}, {5, 4}, {22, -2}, {25, 3}, {26, 8}, {                                                 \
        27, -12                                                                                    \
    }

static void backgammon_has_its_dice_and_its_cube(void **unused) {
    EXPECT("backgammon", XGID ":0:0:1:00:0:0:0:0:10 2-6", SHAPE(30), SEEN_FROM_BELOW, {28, 6},
           {29, 2});
    EXPECT("backgammon:cube=on", XGID ":2:1:1:D:0:0:0:0:10", SHAPE(36), SEEN_FROM_ABOVE, {30, 2},
           {31, -1}, {32, 1});
    EXPECT("backgammon:match=7", XGID ":0:0:-1:33:6:2:1:7:10", SHAPE(36), SEEN_FROM_ABOVE,
           {28, 3, 2}, {33, 5}, {34, 1}, {35, 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_games),
        cmocka_unit_test(checkers_is_turned_for_black),
        cmocka_unit_test(chess_is_mirrored_for_black),
        cmocka_unit_test(go_shows_the_ko_the_passes_and_the_colour),
        cmocka_unit_test(backgammon_has_its_dice_and_its_cube),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
