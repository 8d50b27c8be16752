/* greedy, minimax, mcts and perfect, against plain searches and published values. */
#include "engine/game/registry.h"
#include "engine/referee/opening.h"
#include "engine/strategies/evaluate.h"
#include "engine/strategies/perfect.h"
#include "support/support.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    Rules rules;
    Entrant *entrant;
    Player *player;
} Searcher;

static void sit_down(Searcher *seat, const char *game, const char *spec) {
    Error error;
    seat->rules = must_parse_rules(game);
    seat->entrant = must_open_entrant(spec, &seat->rules);
    seat->player = entrant_create_player(seat->entrant, &error);
    assert_non_null(seat->player);
}

static void leave(Searcher *seat) {
    seat->player->methods->destroy(seat->player);
    entrant_close(seat->entrant);
}

static bool try_turn(Searcher *seat, const State *state, uint64_t seed, Move *move,
                     Violation *why) {
    const GameStart start = {.side = state->turn.side, .opponent = "", .seed = seed};
    assert_true(seat->player->methods->start_game(seat->player, &start, why));
    Reply reply = {0};
    const bool ok =
        seat->player->methods->turn(seat->player, &(Request){.state = state}, &reply, why);
    *move = reply.move;
    return ok;
}

static Move choice_of(Searcher *seat, const State *state, uint64_t seed) {
    Violation violation;
    Move move = 0;
    assert_true(try_turn(seat, state, seed, &move, &violation));
    assert_null(game_check(seat->rules.game, state, move));
    return move;
}

static void expect_move(const char *game, const char *spec, const char *position,
                        const char *best) {
    Searcher seat;
    sit_down(&seat, game, spec);
    const State state = must_parse_state(&seat.rules, position);
    for (uint64_t seed = 0; seed < 8; seed++)
        assert_int_equal(choice_of(&seat, &state, seed),
                         must_parse_move(&seat.rules, &state, best));
    leave(&seat);
}

/* An unfinished position after at most `length` random moves, with its dice rolled. */
static State random_position(const Rules *rules, Rng *rng, uint32_t length) {
    Rules opened = *rules;
    opened.opening_moves.least = opened.opening_moves.most = (int)rng_below(rng, length + 1);
    Move *moves = game_new_moves(rules->game);
    GameRecord record = record_new(rules->game);
    assert_true(opening_deal(&opened, 0, *rng, moves, &record, &(Error){0}));
    State state = record.state;
    *rng = record.dice;
    record_free(&record);
    game_roll_if_due(rules->game, &state, rng);
    free(moves);
    return state;
}

/* Side 0's score, with no pruning and no table. */
static int plain_minimax(const Game *game, const State *state, int depth, int ply) {
    if (state->turn.phase == PHASE_OVER) {
        const int points = game->points(game, state);
        return points * SCORE_A_POINT - ply * ((points > 0) - (points < 0));
    }
    if (depth == 0)
        return game->value(game, state);
    if (state->turn.phase == PHASE_ROLL) {
        int total = 0;
        for (uint8_t one = 1; one <= 6; one++)
            for (uint8_t other = 1; other <= one; other++) {
                State rolled = *state;
                game->roll(game, &rolled, (Roll)(one << 8 | other));
                total += (one == other ? 1 : 2) * plain_minimax(game, &rolled, depth, ply);
            }
        return total / 36;
    }
    const int sign = state->turn.side ? -1 : 1;
    Move *moves = game_new_moves(game);
    int best = INT_MIN;
    for (size_t i = game_generate(game, state, moves); i-- > 0;) {
        State after;
        game_after(game, &after, state, moves[i]);
        const int score = sign * plain_minimax(game, &after, depth - 1, ply + 1);
        best = score > best ? score : best;
    }
    free(moves);
    return sign * best;
}

static void expect_plain_choices(const char *game, const char *spec, int depth, uint32_t length) {
    Searcher seat;
    sit_down(&seat, game, spec);
    Rng rng = rng_seeded(3);
    for (uint64_t i = 0; i < 40; i++) {
        const State state = random_position(&seat.rules, &rng, length);
        State after;
        game_after(seat.rules.game, &after, &state, choice_of(&seat, &state, i));
        assert_int_equal(plain_minimax(seat.rules.game, &after, depth - 1, 1),
                         plain_minimax(seat.rules.game, &state, depth, 0));
    }
    leave(&seat);
}

static void greedy_is_a_search_of_depth_one(void **unused) {
    for (const Game *const *game = game_registry; *game; game++)
        expect_plain_choices((*game)->name, "greedy", 1, 40);
}

static void minimax_chooses_as_a_plain_search_does(void **unused) {
    expect_plain_choices("connect-four", "minimax:depth=5", 5, 30);
    expect_plain_choices("kalah", "minimax:depth=6", 6, 40);
    expect_plain_choices("checkers", "minimax:depth=4", 4, 70);
    expect_plain_choices("stonehenge", "minimax:depth=4", 4, 9);
    if (game_of_spec("backgammon"))
        expect_plain_choices("backgammon", "minimax", 2, 120);
    expect_plain_choices("nim:heaps=1-3-4", "minimax:depth=64", 64, 2);
    expect_plain_choices("subtract-square:start=26", "minimax:depth=64", 64, 3);
}

static void searchers_take_the_quickest_win(void **unused) {
    static const char *const specs[] = {"greedy", "minimax:depth=9", "mcts", "perfect"};
    for (size_t i = 0; i < COUNT_OF(specs); i++)
        expect_move("tic-tac-toe", specs[i], "x.o/.xo/... p1", "9");
}

/* Pit 6 and then pit 5 end in the store, and so does the seed that pit 5 drops into pit 6. */
static void searchers_use_a_second_move_in_a_row(void **unused) {
    const char *position = "0-0-0-0-2-1-22/1-0-0-0-0-0-22 p1";
    expect_move("kalah", "minimax:depth=3", position, "6");
    expect_move("kalah", "mcts:sims=50", position, "6");
}

static int solved_score(const Solution *solution, const State *state) {
    return solution->scores[solution->game->index_of(solution->game, &solution->root, state)];
}

static Solution solve(Searcher *seat, const char *game) {
    Error error;
    Solution solution;
    sit_down(seat, game, "random");
    assert_true(solver_solve(seat->entrant, &seat->rules.initial, &solution, &error));
    return solution;
}

/* With its whole tree proven, more simulations would change nothing. */
static void mcts_proves_small_games(void **unused) {
    Searcher solver;
    Searcher seat;
    Solution solution = solve(&solver, "nim:heaps=2-3-4");
    sit_down(&seat, "nim:heaps=2-3-4", "mcts:sims=100M");
    Rng rng = rng_seeded(5);
    for (uint64_t i = 0; i < 30; i++) {
        const State state = random_position(&seat.rules, &rng, 2);
        assert_int_equal(solver_score_move(&solution, &state, choice_of(&seat, &state, i)) > 0,
                         solved_score(&solution, &state) > 0);
    }
    solver_free(&solution);
    leave(&seat);
    leave(&solver);
}

static int ten_times_nims_points(const Game *game, const State *state) {
    extern const Game nim_game;
    return 10 * nim_game.points(game, state);
}

static void mcts_plays_alike_when_a_win_is_worth_many_points(void **unused) {
    Searcher plain;
    sit_down(&plain, "nim", "mcts:sims=200");
    Game tenfold = *plain.rules.game;
    tenfold.most_points = 10;
    tenfold.points = ten_times_nims_points;
    Searcher rich = {.rules = plain.rules};
    rich.rules.game = &tenfold;
    rich.entrant = must_open_entrant("mcts:sims=200", &rich.rules);
    rich.player = entrant_create_player(rich.entrant, &(Error){0});
    Rng rng = rng_seeded(5);
    for (uint64_t i = 0; i < 50; i++) {
        const State state = random_position(&plain.rules, &rng, 4);
        assert_int_equal(choice_of(&rich, &state, i), choice_of(&plain, &state, i));
    }
    leave(&rich);
    leave(&plain);
}

/* OEIS A030193. */
static void the_solver_finds_the_losing_numbers(void **unused) {
    static const uint32_t first[] = {2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44};
    Searcher seat;
    Solution solution = solve(&seat, "subtract-square:start=1M");
    size_t losing = 1; /* 0, which is over, and so has no score */
    for (uint32_t number = 1; number <= 1000000; number++) {
        if (solution.scores[number] < 0 && losing++ <= COUNT_OF(first))
            assert_int_equal(number, first[losing - 2]);
        if (number == 1000)
            assert_int_equal(losing, 115);
    }
    assert_int_equal(losing, 13952);
    solver_free(&solution);
    leave(&seat);
}

/* Bouton's theorem. */
static void the_solver_agrees_with_the_xor_of_nim(void **unused) {
    for (int misere = 0; misere < 2; misere++) {
        Searcher seat;
        Solution solution = solve(&seat, misere ? "nim:heaps=7-7-7,misere" : "nim:heaps=7-7-7");
        for (int heaps = 1; heaps < 512; heaps++) {
            const int a = heaps % 8, b = heaps / 8 % 8, c = heaps / 64;
            char text[32];
            snprintf(text, sizeof text, "%d-%d-%d p%d", a, b, c, 1 + heaps % 3 % 2);
            const State state = must_parse_state(&seat.rules, text);
            assert_int_equal(solved_score(&solution, &state) > 0,
                             ((a ^ b ^ c) != 0) != (misere && (a | b | c) == 1));
        }
        solver_free(&solution);
        leave(&seat);
    }
}

static void the_solver_agrees_with_a_search_to_the_end(void **unused) {
    static const char *const games[] = {"stonehenge:side=2", "stonehenge", "tic-tac-toe"};
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        Searcher seat;
        Solution solution = solve(&seat, games[i]);
        Rng rng = rng_seeded(9);
        for (int compared = 0; compared < 100;) {
            Move moves[32];
            const State state = random_position(&seat.rules, &rng, 10);
            if (game_generate(seat.rules.game, &state, moves) > 7)
                continue;
            const int score = plain_minimax(seat.rules.game, &state, 7, 0);
            const int solved = solved_score(&solution, &state) * (state.turn.side ? -1 : 1);
            assert_int_equal((solved > 0) - (solved < 0), (score > 0) - (score < 0));
            compared++;
        }
        solver_free(&solution);
        leave(&seat);
    }
}

static void perfect_solves_a_position_outside_its_table(void **unused) {
    expect_move("nim", "perfect", "9-1-2", "1:6");
    expect_move("subtract-square:start=3", "perfect", "16 p2", "16");
    Searcher seat;
    sit_down(&seat, "nim", "perfect");
    const State huge = must_parse_state(&seat.rules, "99-99-99-99-99");
    Violation violation;
    Move move = 0;
    assert_false(try_turn(&seat, &huge, 0, &move, &violation));
    assert_contains(violation.reason, "too large to solve");
    leave(&seat);
}

static void ties_are_broken_evenly(void **unused) {
    static const char *const specs[] = {"minimax:depth=9", "mcts:sims=1", "perfect"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        Searcher seat;
        sit_down(&seat, "tic-tac-toe", specs[i]);
        int chosen[9] = {0};
        for (uint64_t seed = 0; seed < 180; seed++)
            chosen[choice_of(&seat, &seat.rules.initial, seed)]++;
        for (size_t cell = 0; cell < COUNT_OF(chosen); cell++)
            assert_in_range(chosen[cell], 6, 38);
        leave(&seat);
    }
}

static void endless_searches_stop_when_told(void **unused) {
    static const char *const specs[] = {"minimax:depth=64", "mcts:sims=100M"};
    const atomic_bool stop = true;
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        Searcher seat;
        sit_down(&seat, "checkers", specs[i]);
        seat.entrant->settings.stop = &stop;
        Violation violation;
        Move move = 0;
        assert_false(try_turn(&seat, &seat.rules.initial, 0, &move, &violation));
        assert_int_equal(violation.cause, CAUSE_CANCELLED);
        leave(&seat);
    }
    Error error;
    const Rules rules = must_parse_rules("nim:heaps=80-80-80-80");
    assert_null(entrant_open("perfect", &rules, &(EntrantSettings){.stop = &stop}, &error));
    assert_int_equal(error.kind, ERROR_INTERRUPTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(greedy_is_a_search_of_depth_one),
        cmocka_unit_test(minimax_chooses_as_a_plain_search_does),
        cmocka_unit_test(searchers_take_the_quickest_win),
        cmocka_unit_test(searchers_use_a_second_move_in_a_row),
        cmocka_unit_test(mcts_proves_small_games),
        cmocka_unit_test(mcts_plays_alike_when_a_win_is_worth_many_points),
        cmocka_unit_test(the_solver_finds_the_losing_numbers),
        cmocka_unit_test(the_solver_agrees_with_the_xor_of_nim),
        cmocka_unit_test(the_solver_agrees_with_a_search_to_the_end),
        cmocka_unit_test(perfect_solves_a_position_outside_its_table),
        cmocka_unit_test(ties_are_broken_evenly),
        cmocka_unit_test(endless_searches_stop_when_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
