#include "engine/game/verify.h"
#include "engine/referee/builtin.h"
#include "games/backgammon/rules/backgammon.h"
#include "support/support.h"

static State after_text(const Rules *rules, const State *state, const char *text) {
    const Move move = must_parse_move(rules, state, text);
    const char *rule = backgammon_check(&backgammon_game, state, move);
    if (rule)
        fail_msg("%s: %s", text, rule);
    State after;
    game_after(rules->game, &after, state, move);
    return after;
}

/* `expected` is NULL-terminated. */
static void assert_moves(const char *spec, const char *position, const char *const *expected) {
    const Rules rules = must_parse_rules(spec);
    const State state = must_parse_state(&rules, position);
    Move *moves = game_new_moves(rules.game);
    const size_t count = backgammon_generate(&backgammon_game, &state, moves);
    size_t listed = 0;
    for (; expected[listed]; listed++) {
        const State wanted = after_text(&rules, &state, expected[listed]);
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            State after;
            game_after(rules.game, &after, &state, moves[i]);
            found += game_same_state(rules.game, &after, &wanted);
        }
        assert_int_equal(found, 1);
    }
    assert_int_equal(count, listed);
    free(moves);
}

#define ASSERT_MOVES(position, ...)                                                                \
    assert_moves("backgammon", position, (const char *const[]){__VA_ARGS__, NULL})

static void the_awkward_rules_hold(void **unused) {
    ASSERT_MOVES("8N4ZAAbg/xMAIA 6-2", "24/22 8/2");
    ASSERT_MOVES("/H8AAwD/PwAAIA 6-5", "24/18");
    ASSERT_MOVES("YAAAEAEAAAAAAA 4-2", "5/1 2/off", "5/3 3/off");
    ASSERT_MOVES("ADAAAGAGAAAAAA 1-1", "11/9(2)", "11/8 11/10", "11/7");
    ASSERT_MOVES("4P8DADBEAAAAAA 5-5", "pass");
    ASSERT_MOVES("YAAAOAAAAAAAAA 1-1", "1/off(3)");
    assert_moves("backgammon:larger-die=optional", "/H8AAwD/PwAAIA 6-5",
                 (const char *const[]){"24/18", "24/19", NULL});
}

/* One checker each, in its own numbering; the rest are off. */
static State last_checkers(int own, int enemy, Dice roll) {
    State state = {.bytes = {0}};
    Backgammon *position = (Backgammon *)&state;
    position->checkers[0][own] = position->checkers[1][enemy] = 1;
    position->checkers[0][OFF] = position->checkers[1][OFF] = CHECKERS - 1;
    assert_true(backgammon_settle(position, &(Error){0}));
    backgammon_game.roll(&backgammon_game, &state, dice_as_roll(roll));
    return state;
}

static void the_last_checker_uses_both_dice(void **unused) {
    const State state = last_checkers(6, 22, (Dice){6, 3});
    assert_contains(backgammon_check(&backgammon_game, &state, step_make(6, OFF, 0)), "both dice");
    assert_null(
        backgammon_check(&backgammon_game, &state, step_make(6, 3, 0) | step_make(3, OFF, 1)));
    const State near = last_checkers(2, 5, (Dice){4, 1});
    char text[STATE_TEXT_SIZE];
    backgammon_format_state(&backgammon_game, &near, text);
    ASSERT_MOVES(text, "2/1/off");
    memcpy(text + POSITION_ID_LENGTH, " 1-4", 5);
    ASSERT_MOVES(text, "2/off");
}

static void each_broken_rule_is_named(void **unused) {
    static const char *const cases[][3] = {
        {"4HPwATDgc/ABMA 6-5", "24/19 13/7", "the opponent holds"},
        {"4HPwATDgc/ABMA 6-5", "24/18", "both dice"},
        {"4HPwATDgc/ABMA 6-5", "pass", "only when nothing can move"},
        {"4HPwATDgc/ABMA 6-5", "6/off 13/8", "every checker in the home board"},
        {"4HPwATDgc/ABMA 6-5", "23/17 13/8", "no checker on that point"},
        {"4HPwATDgc/ABMA 6-5", "13/10 13/8", "by one of the dice"},
        {"4HPwATDgc/ABMA 6-5", "13/7 13/8 13/7", "only two steps"},
        {"4HPwATDgc/ABMA 3-3", "13/10(3)", "as often as it can"},
        {"sGfwASLgufAAWA 4-2", "13/9 13/11", "must enter first"},
        {"/H8AAwD/PwAAIA 6-5", "24/19", "larger-die=optional"},
        {"4P8DADBEAAAAAA 5-5", "3/off", "only the rearmost"},
    };
    const Rules rules = must_parse_rules("backgammon");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const State state = must_parse_state(&rules, cases[i][0]);
        assert_contains(backgammon_check(&backgammon_game, &state,
                                         must_parse_move(&rules, &state, cases[i][1])),
                        cases[i][2]);
    }
}

static void typed_forms_of_a_move_are_one_move(void **unused) {
    const Rules rules = must_parse_rules("backgammon");
    const State state = last_checkers(BAR, 7, (Dice){6, 1});
    const char *const forms[] = {"bar/24 24/18*", "Bar/24/18", "25/24 24/18", "24/18, b-24"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_int_equal(must_parse_move(&rules, &state, forms[i]),
                         step_make(BAR, 24, 0) | step_make(24, 18, 1));
}

static void a_merged_step_avoids_a_blot_or_asks(void **unused) {
    const Rules rules = must_parse_rules("backgammon");
    State state = last_checkers(20, 11, (Dice){6, 1});
    const State after = after_text(&rules, &state, "20/13");
    assert_int_equal(backgammon(&after)->checkers[1][BAR], 0);
    ((Backgammon *)&state)->checkers[1][OFF]--;
    ((Backgammon *)&state)->checkers[1][6] = 1;
    Error error;
    assert_false(backgammon_parse_move(&backgammon_game, &state, "20/13", &(Move){0}, &error));
    assert_contains(error.message, "name the point between");
}

static void the_widest_position_has_2226_moves(void **unused) {
    const Rules rules = must_parse_rules("backgammon");
    const State state = must_parse_state(&rules, "IiICUJRSSiklAA:cAkAAAAAAAAA 1-1");
    Verification result = {0};
    verify_position(rules.game, &state, &result);
    assert_int_equal(result.moves, 2226);
    assert_int_equal(result.flaw_count, 0);
}

static void both_sides_may_be_shut_out(void **unused) {
    State state = {.bytes = {0}};
    Backgammon *position = (Backgammon *)&state;
    for (int side = 0; side < 2; side++) {
        memset(&position->checkers[side][1], 2, HOME_END);
        position->checkers[side][BAR] = 3;
    }
    assert_true(backgammon_settle(position, &(Error){0}));
    const Rules rules = must_parse_rules("backgammon");
    for (int turn = 0; turn < 2; turn++) {
        char text[STATE_TEXT_SIZE];
        rules.game->roll(rules.game, &state, dice_as_roll((Dice){5, 2}));
        backgammon_format_state(&backgammon_game, &state, text);
        ASSERT_MOVES(text, "pass");
        const State read = must_parse_state(&rules, text);
        assert_memory_equal(backgammon(&read)->checkers, position->checkers,
                            sizeof position->checkers);
        game_apply(rules.game, &state, 0);
    }
}

static void wins_are_worth_one_two_or_three(void **unused) {
    static const struct {
        int off, rearmost, points;
    } cases[] = {{1, BAR, 1}, {0, 18, 2}, {0, 19, 3}, {0, BAR, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        State state = {.bytes = {0}};
        Backgammon *position = (Backgammon *)&state;
        position->checkers[1][OFF] = CHECKERS;
        position->checkers[0][OFF] = cases[i].off;
        position->checkers[0][cases[i].rearmost] = CHECKERS - cases[i].off;
        assert_int_equal(-backgammon_game.points(&backgammon_game, &state), cases[i].points);
    }
}

static void the_dice_are_fair_and_never_open_with_a_double(void **unused) {
    enum { ROLLS = 360000 };
    const Rules rules = must_parse_rules("backgammon");
    const State states[] = {rules.initial, must_parse_state(&rules, "4HPwATDgc/ABMA")};
    Rng rng = rng_seeded(3);
    for (int later = 0; later < 2; later++) {
        int counts[7][7] = {{0}};
        for (int i = 0; i < ROLLS; i++) {
            const Dice roll = dice_of_roll(rules.game->draw_roll(rules.game, &states[later], &rng));
            counts[roll.high][roll.low]++;
        }
        for (int high = 1; high <= 6; high++)
            for (int low = 1; low <= high; low++)
                assert_near(counts[high][low],
                            (high == low ? later : 2) * ROLLS / (later ? 36.0 : 30.0),
                            high == low && !later ? 0 : 600);
    }
}

static void bop_draws_among_the_biggest_leads_in_pips(void **unused) {
    const Rules rules = must_parse_rules("backgammon");
    Entrant *bop = must_open_entrant("bop", &rules);
    Player *player = entrant_create_player(bop, &(Error){0});
    Move *moves = game_new_moves(rules.game);
    Rng rng = rng_seeded(5);
    State state = rules.initial;
    for (int turn = 0; turn < 100000; turn++) {
        state = state.turn.phase == PHASE_OVER ? rules.initial : state;
        game_roll_if_due(rules.game, &state, &rng);
        const unsigned side = state.turn.side;
        const size_t count = backgammon_generate(&backgammon_game, &state, moves);
        const Move any = moves[rng_below(&rng, count)];
        int best = INT32_MIN;
        uint32_t ties = 0;
        for (size_t i = 0; i < count; i++) {
            State after;
            game_after(rules.game, &after, &state, moves[i]);
            const int lead = backgammon_pips(backgammon(&after), !side) -
                             backgammon_pips(backgammon(&after), side);
            ties = lead > best ? 0 : ties;
            best = lead > best ? lead : best;
            if (lead == best)
                moves[ties++] = moves[i];
        }
        Rng lots = ((Builtin *)player)->rng;
        Reply reply = {0};
        assert_true(
            player->methods->turn(player, &(Request){.state = &state}, &reply, &(Violation){0}));
        assert_int_equal(reply.move, moves[rng_below(&lots, ties)]);
        assert_int_equal(((Builtin *)player)->rng.state, lots.state);
        game_apply(rules.game, &state, side ? reply.move : any);
    }
    free(moves);
    player->methods->destroy(player);
    entrant_close(bop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_awkward_rules_hold),
        cmocka_unit_test(the_last_checker_uses_both_dice),
        cmocka_unit_test(each_broken_rule_is_named),
        cmocka_unit_test(typed_forms_of_a_move_are_one_move),
        cmocka_unit_test(a_merged_step_avoids_a_blot_or_asks),
        cmocka_unit_test(the_widest_position_has_2226_moves),
        cmocka_unit_test(both_sides_may_be_shut_out),
        cmocka_unit_test(wins_are_worth_one_two_or_three),
        cmocka_unit_test(the_dice_are_fair_and_never_open_with_a_double),
        cmocka_unit_test(bop_draws_among_the_biggest_leads_in_pips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
