/* A judge's work on a long game. */
#include "bench/analysis/judge.h"
#include "support/support.h"

static const Game *counted;
static uint64_t moves_applied;

static void count_and_apply(const Game *game, State *state, Move move) {
    moves_applied++;
    game_apply(counted, state, move);
}

/* The moves applied in reviewing a game in which the sides take 1 at a time, `length` times. */
static uint64_t work_for(const char *spec, size_t length) {
    Error error;
    Rules rules;
    assert_true(rules_parse(spec, &rules, &error));
    counted = rules.game;
    Game game = *counted;
    game.apply = count_and_apply;
    rules.game = &game;
    AUTO_FREE Ply *plies = memory_new(length, sizeof *plies);
    State state = rules.initial;
    for (size_t i = 0; i < length; i++) {
        plies[i] = (Ply){.before = state, .role = (Role)state.turn.side};
        assert_true(game_parse_move(counted, &state, "1", &plies[i].move, &error));
        game_apply(counted, &state, plies[i].move);
    }
    AUTO(Judge) judge = {0};
    assert_true(judge_open(&judge, "minimax:depth=1", &rules, NULL, (EntrantSettings){0}, &error));
    AUTO(Reviewer) reviewer = {.judge = &judge};
    moves_applied = 0;
    AUTO_FREE MoveReview *reviews =
        reviewer_review(&reviewer, &(Transcript){.plies = plies, .count = length}, &error);
    assert_non_null(reviews);
    return moves_applied;
}

/* A position has at most 63 moves, and is searched three times. */
static void a_move_costs_no_more_for_coming_late(void **unused) {
    assert_in_range(work_for("subtract-square:start=4000", 4000), 4000, 4000 * 4 * 63);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_move_costs_no_more_for_coming_late)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
