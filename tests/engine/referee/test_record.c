/* The record of a game: repetition, rewinding and chance. */
#include "engine/referee/toy_games.h"
#include "support/support.h"

static void begin(GameRecord *record, const Game *game, uint64_t seed) {
    const State start = toy_start(game);
    *record = record_new(game);
    record_start(record, &start, rng_seeded(seed));
}

/* `moves` has a digit for each. */
static void play(GameRecord *record, const char *moves) {
    for (; *moves; moves++) {
        assert_true(record_roll_if_due(record));
        assert_null(record_check(record, (Move)(*moves - '0')));
        record_play(record, (Move)(*moves - '0'));
    }
}

static void the_third_occurrence_draws_and_the_start_counts(void **unused) {
    const Game game = walk_game(REPETITION_THIRD_DRAWS);
    GameRecord record;
    begin(&record, &game, 1);
    play(&record, "121");
    assert_false(record_is_over(&record));
    play(&record, "2");
    assert_false(record_roll_if_due(&record));
    assert_int_equal(record_ending(&record), ENDING_REPETITION);
    assert_int_equal(record_points(&record), 0);

    record_rewind(&record, 3);
    play(&record, "11");
    assert_false(record_is_over(&record));
    record_free(&record);
}

static void a_forbidden_repetition_is_neither_listed_nor_passed(void **unused) {
    const Game game = walk_game(REPETITION_FORBIDDEN);
    GameRecord record;
    Move moves[3];
    begin(&record, &game, 1);
    play(&record, "1");
    assert_int_equal(record_legal_moves(&record, moves), 2);
    assert_true(moves[0] == FORWARD && moves[1] == STOP);
    assert_contains(record_check(&record, BACK), "repeat");
    play(&record, "11");
    assert_int_equal(record_legal_moves(&record, moves), 1);

    record_rewind(&record, 0);
    assert_int_equal(record_legal_moves(&record, moves), 3);
    record_free(&record);
}

static size_t bar_keeping(const Game *game, const State *state, const uint64_t *keys,
                          size_t key_count, Move *moves) {
    assert_int_equal(state->turn.phase, PHASE_MOVE);
    moves[0] = KEEP;
    return 1;
}

static void moves_are_barred_only_once_chance_has_spoken(void **unused) {
    Game game = gamble_game();
    game.repetition = REPETITION_FORBIDDEN;
    game.key = walk_key;
    game.barred = bar_keeping;
    GameRecord record;
    begin(&record, &game, 1);
    record_roll(&record, AGAIN);
    record_roll(&record, SAFE);
    assert_non_null(record_check(&record, KEEP));
    assert_null(record_check(&record, HAND_OVER));
    record_free(&record);
}

static void the_last_byte_of_a_large_state_is_kept(void **unused) {
    const Game game = walk_game(REPETITION_FREE);
    State start = toy_start(&game);
    GameRecord record;
    begin(&record, &game, 1);
    const uint64_t usual_hash = record.hash;
    start.bytes[MOVES_MADE] = WALK_LENGTH - 2;
    record_start(&record, &start, (Rng){0});
    assert_true(record.hash != usual_hash);
    for (int round = 0; round < 2; round++) {
        play(&record, "11");
        assert_true(record_is_over(&record));
        record_restart(&record);
    }
    record_free(&record);
}

static void after_a_rewind_the_dice_fall_as_they_did(void **unused) {
    const Game game = gamble_game();
    for (uint64_t seed = 0; seed < 100; seed++) {
        GameRecord record;
        begin(&record, &game, seed);
        while (record_roll_if_due(&record))
            record_play(&record, HAND_OVER);
        const GameRecord first = record;
        record_rewind(&record, first.moves / 2);
        assert_int_equal(record.moves, first.moves / 2);
        while (record_roll_if_due(&record))
            record_play(&record, HAND_OVER);
        assert_true(record.hash == first.hash && record.history.count == first.history.count);
        assert_int_equal(record_points(&record), first.moves % 2 ? 1 : -1);
        record_free(&record);
    }
}

static void rolls_come_by_their_weights(void **unused) {
    const Game game = gamble_game();
    double counts[3] = {0};
    double total = 0;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        GameRecord record;
        begin(&record, &game, seed);
        const bool is_due = record_roll_if_due(&record);
        const History *history = &record.history;
        assert_int_equal(history->steps[history->count - 1].roll, is_due ? SAFE : BUST);
        for (size_t i = 0; i < history->count; i++)
            counts[history->steps[i].roll]++;
        total += (double)history->count;
        record_free(&record);
    }
    assert_near(counts[BUST] / total, 1.0 / 8, 0.012);
    assert_near(counts[AGAIN] / total, 2.0 / 8, 0.012);
    assert_near(counts[SAFE] / total, 5.0 / 8, 0.012);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_third_occurrence_draws_and_the_start_counts),
        cmocka_unit_test(a_forbidden_repetition_is_neither_listed_nor_passed),
        cmocka_unit_test(moves_are_barred_only_once_chance_has_spoken),
        cmocka_unit_test(the_last_byte_of_a_large_state_is_kept),
        cmocka_unit_test(after_a_rewind_the_dice_fall_as_they_did),
        cmocka_unit_test(rolls_come_by_their_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
