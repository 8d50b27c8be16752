#include "games/backgammon/parts.h"
#include "games/backgammon/rules/backgammon.h"
#include "games/backgammon/td/evaluator.h"
#include "support/support.h"

static int load_built_in(void **fixture) {
    Error error;
    Evaluator *evaluator = evaluator_of(weights_built_in(NET_TD, &error));
    assert_non_null(evaluator);
    const Lookahead lookahead = lookahead_new(evaluator);
    *fixture = memory_copy(&lookahead, sizeof lookahead);
    return 0;
}

static int unload(void **fixture) {
    Lookahead *lookahead = *fixture;
    free((void *)lookahead->evaluator);
    lookahead_free(lookahead);
    free(lookahead);
    return 0;
}

/* Side 0 is to roll. Checkers that are not placed are off. */
static State position_of(const uint8_t on_roll[BAR + 1], const uint8_t other[BAR + 1]) {
    State state = {0};
    Backgammon *position = (Backgammon *)&state;
    for (int side = 0; side < 2; side++) {
        uint8_t *checkers = position->checkers[side];
        memcpy(checkers, side ? other : on_roll, BAR + 1);
        checkers[OFF] = CHECKERS;
        for (int place = 1; place <= BAR; place++)
            checkers[OFF] -= checkers[place];
    }
    Error error;
    assert_true(backgammon_settle(position, &error));
    return state;
}

#define AT(...) ((const uint8_t[BAR + 1]){__VA_ARGS__})

static State with_roll(State state, uint8_t high, uint8_t low) {
    backgammon_game.roll(&backgammon_game, &state, dice_as_roll((Dice){high, low}));
    return state;
}

/* Moves on through random games, and returns with the dice rolled. */
static void wander(State *state, Move *moves, Rng *rng) {
    if (state->turn.phase == PHASE_MOVE)
        game_apply(&backgammon_game, state, game_random_move(&backgammon_game, state, moves, rng));
    if (state->turn.phase == PHASE_OVER)
        *state = must_parse_rules("backgammon").initial;
    game_roll_if_due(&backgammon_game, state, rng);
}

static void assert_kernels_agree(const Kernels *kernels, Evaluator *evaluator, Move *moves) {
    Rng rng = rng_seeded(1);
    State state = must_parse_rules("backgammon").initial;
    for (int turn = 0; turn < 2000; turn++) {
        wander(&state, moves, &rng);
        const Move move = game_random_move(&backgammon_game, &state, moves, &rng);
        Odds odds[2];
        int32_t scores[2];
        for (int fast = 0; fast < 2; fast++) {
            evaluator->kernels = fast ? kernels : &kernels_portable;
            Basis basis;
            basis_init(&basis, evaluator, &state);
            basis_screen(&basis, &move, 1, &scores[fast]);
            odds[fast] = basis_judge(&basis, move);
        }
        assert_int_equal(scores[0], scores[1]);
        assert_memory_equal(&odds[0], &odds[1], sizeof *odds);
    }
}

static void assert_agree_even_when_sums_overflow(const Kernels *kernels,
                                                 const Lookahead *lookahead) {
    if (!kernels)
        skip();
    static const Shape odd = {.widths = {{384, 96, 32, 64}, {WIDTH_MAX, 32}}};
    Evaluator *evaluators[] = {evaluator_of(weights_built_in(NET_TD, &(Error){0})),
                               evaluator_of(weights_built_in(NET_TD2, &(Error){0})),
                               evaluator_new(&odd)};
    assert_kernels_agree(kernels, evaluators[0], lookahead->moves);
    assert_kernels_agree(kernels, evaluators[1], lookahead->moves);
    const Weights *weights = &evaluators[2]->weights;
    Rng rng = rng_seeded(2);
    for (int shift = 0; shift <= 6; shift += 3) {
        for (size_t i = 0; i < weights->count; i++)
            weights->numbers[i] = (int16_t)((int16_t)rng_next(&rng) >> shift);
        assert_kernels_agree(kernels, evaluators[2], lookahead->moves);
    }
    for (size_t i = 0; i < 3; i++)
        free(evaluators[i]);
}

#ifdef __x86_64__
#define KERNELS_IF(can_run, kernels) ((can_run) ? &(kernels) : NULL)
#else
#define KERNELS_IF(can_run, kernels) NULL
#endif

static void avx2_gives_the_portable_results(void **fixture) {
    assert_agree_even_when_sums_overflow(KERNELS_IF(cpu_is_modern(), kernels_avx2), *fixture);
}

static void avx512_gives_the_portable_results(void **fixture) {
    assert_agree_even_when_sums_overflow(KERNELS_IF(cpu_is_wide(), kernels_avx512), *fixture);
}

static void a_move_changes_the_rows_that_it_should(void **fixture) {
    Move *moves = ((Lookahead *)*fixture)->moves;
    Rng rng = rng_seeded(3);
    State state = must_parse_rules("backgammon").initial;
    for (int turn = 0; turn < 5000; turn++) {
        wander(&state, moves, &rng);
        const Move move = game_random_move(&backgammon_game, &state, moves, &rng);
        State after;
        game_after(&backgammon_game, &after, &state, move);
        const Board expected = board_of(backgammon(&after), state.turn.side);
        Board board = board_of(backgammon(&state), state.turn.side);
        uint8_t rows[2][BOARD_CHECKERS] = {0};
        board_rows(&board, rows[0]);
        board_rows(&expected, rows[1]);
        RowChanges changes;
        board_play(&board, move, &changes);
        assert_memory_equal(&board, &expected, sizeof board);

        int balance[BOARD_ROWS] = {0};
        for (size_t i = 0; i < BOARD_CHECKERS; i++)
            balance[rows[0][i]]++, balance[rows[1][i]]--;
        for (size_t i = 0; i < changes.count; i++)
            balance[changes.on[i]]++, balance[changes.off[i]]--;
        assert_memory_equal(balance, (int[BOARD_ROWS]){0}, sizeof balance);
    }
}

static int shots_of(const Lookahead *lookahead, State state) {
    const Board board = board_of(backgammon(&state), 0);
    Features features;
    features_portable(&lookahead->evaluator->blockades, &board, &features);
    return features.values[FEATURE_SHOTS] * 16 / FEATURE_ONE;
}

static void shots_are_those_of_the_players_table(void **fixture) {
    static const int by_distance[BAR] = {0, 11, 12, 14, 15, 15, 17, 6, 6, 5, 3, 2, 3,
                                         0, 0,  1,  1,  0,  1,  0,  1, 0, 0, 0, 1};
    for (int distance = 1; distance < BAR; distance++) {
        uint8_t blot[BAR + 1] = {0};
        blot[distance] = 1;
        assert_int_equal(shots_of(*fixture, position_of(AT([BAR] = 1), blot)),
                         by_distance[distance]);
    }
    /* With two on the bar a blot six away is hit by any 6, by 3-3 and by 2-2. */
    assert_int_equal(shots_of(*fixture, position_of(AT([BAR] = 2), AT([6] = 1))), 13);
    /* Eight away, with the 4 point closed: 6-2 and 5-3, but neither 4-4 nor 2-2. */
    assert_int_equal(shots_of(*fixture, position_of(AT([BAR] = 1), AT([4] = 2, [8] = 1))), 4);
}

static void a_finished_game_is_worth_its_points(void **fixture) {
    const State ends[] = {
        position_of(AT([1] = 1), AT([20] = 1)),
        position_of(AT([1] = 1), AT([6] = 14, [18] = 1)),
        position_of(AT([1] = 1), AT([6] = 14, [19] = 1)),
        position_of(AT([1] = 1), AT([6] = 14, [BAR] = 1)),
    };
    static const int points[] = {1, 2, 3, 3};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        assert_int_equal(odds_equity(lookahead_expect(*fixture, &ends[i], 0)),
                         points[i] * ODDS_ONE);
}

/* Two checkers on the 5 and the 2 come off with 19 rolls in 36. */
static State last_roll(void) {
    return position_of(AT([2] = 1, [5] = 1), AT([1] = 1));
}

static void looking_to_the_end_is_exact(void **fixture) {
    const State state = last_roll();
    assert_near(odds_real(lookahead_expect(*fixture, &state, 1).of[OUTPUT_WIN]), 19.0 / 36, 1e-5);
}

static void td2_judges_bear_offs_as_a_search_to_the_end_does(void **fixture) {
    Evaluator *evaluator = evaluator_of(weights_built_in(NET_TD2, &(Error){0}));
    Lookahead with_table = lookahead_new(evaluator);
    const State ends[] = {
        last_roll(),
        position_of(AT([1] = 3), AT([3] = 1, [6] = 1)),
        position_of(AT([1] = 3), AT([4] = 7, [5] = 4, [6] = 4)),
        position_of(AT([4] = 7, [5] = 4, [6] = 4), AT([1] = 1)),
    };
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const Odds searched = lookahead_expect(*fixture, &ends[i], 2);
        const Odds looked_up = lookahead_expect(&with_table, &ends[i], 0);
        for (size_t k = 0; k < OUTPUTS; k++)
            assert_near(odds_real(looked_up.of[k]), odds_real(searched.of[k]), 1e-5);
    }
    lookahead_free(&with_table);
    free(evaluator);
}

/* GNU Backgammon 1.07 at 0-ply, cubeless, for the side on roll. */
static void the_start_is_judged_as_gnubg_judges_it(void **fixture) {
    static const double expected[OUTPUTS] = {0.5215, 0.1539, 0.0076, 0.1298, 0.0075};
    State state = must_parse_rules("backgammon").initial;
    ((Backgammon *)&state)->opening = false;
    const Odds odds = lookahead_expect(*fixture, &state, 0);
    for (size_t i = 0; i < OUTPUTS; i++)
        assert_near(odds_real(odds.of[i]), expected[i], 0.02);
}

static MoveReview review_of(const State *state, Move move) {
    void *analyser = td_analyser.open(&(Error){0});
    const MoveReview review = td_analyser.review(analyser, state, move);
    td_analyser.close(analyser);
    return review;
}

static void it_knows_the_book_openings(void **fixture) {
    static const struct {
        uint8_t high, low;
        const char *play;
    } book[] = {{3, 1, "8/5 6/5"},
                {4, 2, "8/4 6/4"},
                {6, 1, "13/7 8/7"},
                {5, 3, "8/3 6/3"},
                {6, 5, "24/13"}};
    const Rules rules = must_parse_rules("backgammon");
    for (size_t i = 0; i < COUNT_OF(book); i++) {
        const State state = with_roll(rules.initial, book[i].high, book[i].low);
        const Move play = must_parse_move(&rules, &state, book[i].play);
        State expected;
        game_after(rules.game, &expected, &state, play);
        for (int plies = 0; plies <= PLIES_MAX; plies++) {
            State after;
            game_after(rules.game, &after, &state, lookahead_choose(*fixture, &state, plies));
            assert_true(game_same_state(rules.game, &after, &expected));
        }
        const MoveReview review = review_of(&state, play);
        assert_true(review.cost == 0);
        assert_null(review.verdict);
    }
}

static void a_review_prices_a_move_that_throws_the_game_away(void **fixture) {
    const Rules rules = must_parse_rules("backgammon");
    const State state = with_roll(last_roll(), 5, 2);
    const MoveReview review = review_of(&state, must_parse_move(&rules, &state, "5/3 3/off"));
    assert_near(review.cost, 2, 1e-5);
    assert_false(review.forced);
    State best;
    game_after(rules.game, &best, &state, review.best);
    assert_int_equal(best.turn.phase, PHASE_OVER);
    assert_string_equal(review.verdict, "blunder");
}

static void luck_averages_zero_in_every_position(void **fixture) {
    Error error;
    void *luck = td_luck_meter.open(&error);
    assert_non_null(luck);
    Rng rng = rng_seeded(4);
    State state = must_parse_rules("backgammon").initial;
    for (int turn = 0; turn < 100; turn++) {
        wander(&state, ((Lookahead *)*fixture)->moves, &rng);
        double total = 0;
        for (uint8_t one = 1; one <= 6; one++)
            for (uint8_t other = 1; other <= 6; other++) {
                const State rolled =
                    with_roll(state, one > other ? one : other, one > other ? other : one);
                if (turn > 0 || one != other)
                    total += td_luck_meter.of_roll(luck, &rolled);
            }
        assert_near(total, 0, 1e-9);
    }
    const State winner = with_roll(last_roll(), 6, 6);
    const State loser = with_roll(last_roll(), 2, 1);
    assert_near(td_luck_meter.of_roll(luck, &winner), 2 * 17.0 / 36, 0.02);
    assert_near(td_luck_meter.of_roll(luck, &loser), -2 * 19.0 / 36, 0.02);
    td_luck_meter.close(luck);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avx2_gives_the_portable_results),
        cmocka_unit_test(avx512_gives_the_portable_results),
        cmocka_unit_test(a_move_changes_the_rows_that_it_should),
        cmocka_unit_test(shots_are_those_of_the_players_table),
        cmocka_unit_test(a_finished_game_is_worth_its_points),
        cmocka_unit_test(looking_to_the_end_is_exact),
        cmocka_unit_test(td2_judges_bear_offs_as_a_search_to_the_end_does),
        cmocka_unit_test(the_start_is_judged_as_gnubg_judges_it),
        cmocka_unit_test(it_knows_the_book_openings),
        cmocka_unit_test(a_review_prices_a_move_that_throws_the_game_away),
        cmocka_unit_test(luck_averages_zero_in_every_position),
    };
    return cmocka_run_group_tests(tests, load_built_in, unload);
}
