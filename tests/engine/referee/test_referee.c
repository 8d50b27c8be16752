/* Every way in which the referee ends a game, and the searches in games that mind their history or
 * throw again. */
#include "engine/referee/builtin.h"
#include "engine/referee/referee.h"
#include "engine/referee/toy_games.h"
#include "support/support.h"

/* A player whose script has a letter for each turn of the game, whoever makes it: a digit is a
 * move, which takes a second; r resigns; u takes two moves back; and t is cut off by the clock. The
 * two players share their place in it. */
static bool scripted_turn(Player *player, const Request *request, Reply *reply,
                          Violation *violation) {
    const char **script = ((Builtin *)player)->entrant->shared;
    const char letter = *(*script)++;
    assert_true(letter != '\0');
    *reply = (Reply){.move = (Move)(letter - '0'),
                     .nanoseconds = 1000000000,
                     .resigns = letter == 'r',
                     .takes_back = letter == 'u' ? 2 : 0};
    return letter != 't' || FAIL_VIOLATION(violation, CAUSE_OUT_OF_TIME, "too late");
}

static Player *scripted_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(scripted_turn, builtin_destroy);
    return builtin_new(sizeof(Builtin), &methods, entrant);
}

typedef struct {
    bool has_result;
    GameResult result;
    Cause cause;
} Played;

/* Game `index`, with B on the clock `control` unless that is NULL. */
static Played play(const Game *game, uint64_t index, const char *script, const char *control) {
    static const Strategy scripted = {
        .name = "scripted", .outside = true, .separate = true, .create = scripted_create};
    const Rules rules = {.game = game, .initial = toy_start(game)};
    const Entrant a = {
        .strategy = &scripted, .rules = &rules, .name = "scripted", .shared = (void *)&script};
    Entrant b = a;
    assert_true(!control || time_control_parse(control, &b.settings.control, &(Error){0}));
    Referee referee;
    referee_init(&referee, &a, &b, 1);
    Played played = {0};
    played.has_result = referee_play(&referee, index, NULL, &played.result);
    played.cause = referee.violation.cause;
    referee_free(&referee);
    assert_string_equal(script, "");
    return played;
}

static void assert_ends(Played played, Ending ending, int points, uint32_t moves) {
    assert_true(played.has_result);
    assert_int_equal(played.result.ending, ending);
    assert_int_equal(played.result.points, points);
    assert_int_equal(played.result.moves, moves);
    assert_true((played.result.forfeiter != ROLE_NONE) == (ending == ENDING_FORFEIT));
}

static void repetition_draws_or_forfeits(void **unused) {
    const Game drawing = walk_game(REPETITION_THIRD_DRAWS);
    assert_ends(play(&drawing, 0, "1212", NULL), ENDING_REPETITION, 0, 4);
    const Game forbidding = walk_game(REPETITION_FORBIDDEN);
    const Played played = play(&forbidding, 0, "12", NULL);
    assert_ends(played, ENDING_FORFEIT, 3, 1);
    assert_int_equal(played.cause, CAUSE_ILLEGAL_MOVE);
}

static void resigning_costs_the_most_and_is_no_forfeit(void **unused) {
    const Game game = walk_game(REPETITION_FREE);
    assert_ends(play(&game, 0, "13", NULL), ENDING_RULES, 1, 2);
    assert_ends(play(&game, 0, "1r", NULL), ENDING_RESIGNATION, 3, 1);
    assert_ends(play(&game, 1, "1r", NULL), ENDING_RESIGNATION, -3, 1);
    assert_true(play(&game, 0, "1r", NULL).result.hash != play(&game, 0, "1t", NULL).result.hash);
}

static void moves_taken_back_leave_no_trace(void **unused) {
    const Game game = walk_game(REPETITION_THIRD_DRAWS);
    assert_true(play(&game, 0, "121u113", NULL).result.hash ==
                play(&game, 0, "1113", NULL).result.hash);
}

static void the_move_that_oversteps_loses_on_time(void **unused) {
    const Game game = walk_game(REPETITION_FREE);
    assert_ends(play(&game, 0, "111111", "2.5"), ENDING_TIME, 3, 5);
    assert_ends(play(&game, 1, "11111", "2.5"), ENDING_TIME, 3, 4);
    assert_ends(play(&game, 0, "1t", "2.5"), ENDING_TIME, 3, 1);
    assert_ends(play(&game, 0, "11111113", "0.5+1"), ENDING_RULES, 1, 8);
}

static bool only_side_1_can_win(const Game *game, const State *state, unsigned side) {
    return side == 1;
}

static void time_only_draws_against_a_side_that_cannot_win(void **unused) {
    Game game = walk_game(REPETITION_FREE);
    game.can_win = only_side_1_can_win;
    assert_ends(play(&game, 0, "11", "0.5"), ENDING_TIME, 0, 1);
    assert_ends(play(&game, 1, "1", "0.5"), ENDING_TIME, 3, 0);
    assert_ends(play(&game, 0, "1r", NULL), ENDING_RESIGNATION, 3, 1);
}

static unsigned walk_ending(const Game *game, const State *state) {
    return state->bytes[LOSER] != 0;
}

static void a_game_names_its_own_endings(void **unused) {
    Game game = walk_game(REPETITION_FREE);
    game.ending = walk_ending;
    game.endings = (const char *const[]){"length", "stopping", NULL};
    const Ending ending = play(&game, 0, "3", NULL).result.ending;
    assert_string_equal(ending_name(&game, ending), "stopping");
    assert_int_equal(ending_named(&game, "stopping"), ending);
    assert_null(ending_name(&game, ENDING_OWN + 2));
}

static const char *broken_down(const Game *game) {
    return "it broke down";
}

static void a_failed_game_has_no_result_and_no_forfeit(void **unused) {
    Game game = walk_game(REPETITION_FREE);
    game.failure = broken_down;
    for (int illegal = 0; illegal < 2; illegal++) {
        const Played played = play(&game, 0, illegal ? "9" : "3", NULL);
        assert_false(played.has_result);
        assert_int_equal(played.cause, CAUSE_GAME_FAILED);
    }
}

static const char *const searchers[] = {"random", "greedy:noise=0.5", "minimax:depth=4",
                                        "mcts:sims=200"};

static void built_in_players_make_no_barred_move(void **unused) {
    const Game game = walk_game(REPETITION_FORBIDDEN);
    const Rules rules = {.game = &game, .initial = toy_start(&game)};
    for (size_t i = 0; i < COUNT_OF(searchers); i++) {
        Entrant *entrant = must_open_entrant(searchers[i], &rules);
        Referee referee;
        referee_init(&referee, entrant, entrant, 1);
        for (uint64_t index = 0; index < 20; index++) {
            GameResult result;
            assert_true(referee_play(&referee, index, NULL, &result));
            assert_in_range(result.moves, 1, CELLS);
        }
        referee_free(&referee);
        entrant_close(entrant);
    }
}

static void count_keeping(void *kept, const State *state, Role role, const Reply *reply) {
    ((int *)kept)[reply->move == KEEP]++;
}

/* Whoever throws loses at once one time in six, so the die is best handed over. */
static void searches_see_through_rolls_that_end_the_game_or_roll_again(void **unused) {
    const Game game = gamble_game();
    const Rules rules = {.game = &game, .initial = toy_start(&game)};
    static const char *const specs[] = {"minimax:depth=4", "mcts:sims=3000"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        Entrant *entrant = must_open_entrant(specs[i], &rules);
        Referee referee;
        referee_init(&referee, entrant, entrant, 1);
        int kept[2] = {0};
        const Observer observer = {.on_move = count_keeping, .context = kept};
        for (uint64_t index = 0; index < 20; index++)
            assert_true(referee_play(&referee, index, &observer, &(GameResult){0}));
        assert_true(kept[false] > 20 && kept[true] * 10 < kept[false]);
        referee_free(&referee);
        entrant_close(entrant);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repetition_draws_or_forfeits),
        cmocka_unit_test(resigning_costs_the_most_and_is_no_forfeit),
        cmocka_unit_test(moves_taken_back_leave_no_trace),
        cmocka_unit_test(the_move_that_oversteps_loses_on_time),
        cmocka_unit_test(time_only_draws_against_a_side_that_cannot_win),
        cmocka_unit_test(a_game_names_its_own_endings),
        cmocka_unit_test(a_failed_game_has_no_result_and_no_forfeit),
        cmocka_unit_test(built_in_players_make_no_barred_move),
        cmocka_unit_test(searches_see_through_rolls_that_end_the_game_or_roll_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
