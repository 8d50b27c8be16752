/* Each kind of fault is planted in a generator, and must be found. */
#include "engine/game/verify.h"
#include "games/backgammon/rules/backgammon.h"
#include "support/support.h"

static size_t drops_a_move(const Game *game, const State *state, Move *moves) {
    const size_t count = backgammon_generate(game, state, moves);
    return count > 20 ? count - 1 : count;
}

static size_t adds_a_pass(const Game *game, const State *state, Move *moves) {
    const size_t count = backgammon_generate(game, state, moves);
    moves[count] = 0;
    return count > 20 ? count + 1 : count;
}

/* The same position by other steps, which no comparison of moves would notice. */
static size_t repeats_a_move(const Game *game, const State *state, Move *moves) {
    const size_t count = backgammon_generate(game, state, moves);
    moves[count] = moves[0] >> 16 | (moves[0] & 0xFFFF) << 16;
    const bool repeats =
        step_count(moves[0]) == 2 && !backgammon_check(&backgammon_game, state, moves[count]);
    return count + repeats;
}

static void assert_found(size_t (*generate)(const Game *, const State *, Move *), FlawKind kind) {
    Rules rules = must_parse_rules("backgammon");
    Game faulty = *rules.game;
    faulty.generate = generate;
    rules.game = &faulty;
    const Verification result = verify_game(&rules, 1, 300);
    assert_true(result.flaw_count > 0);
    for (size_t i = 0; i < result.flaw_count && i < FLAWS_KEPT; i++) {
        assert_int_equal(result.flaws[i].kind, kind);
        assert_int_equal(
            !backgammon_check(&backgammon_game, &result.flaws[i].state, result.flaws[i].move),
            kind != FLAW_EXTRA);
    }
}

static void planted_faults_are_found(void **unused) {
    assert_found(drops_a_move, FLAW_MISSING);
    assert_found(adds_a_pass, FLAW_EXTRA);
    assert_found(repeats_a_move, FLAW_DUPLICATE);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(planted_faults_are_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
