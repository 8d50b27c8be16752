/* Scripted bad players and bad callers trip each clause of the contract, and hear nothing more. */
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"
#include "engine/referee/referee.h"
#include "support/support.h"

typedef enum { SIN_NONE, SIN_ILLEGAL, SIN_RENAME, SIN_AT_START, SIN_AT_TURN, SIN_AT_END } Sin;

/* What the players of one entrant are to do, and what they have heard: c for being created, and n,
 * s, t and e for the messages. */
typedef struct {
    Sin sin;
    Text heard;
    int last_points;
} Script;

typedef struct {
    Builtin base;
    int games;
} Actor;

static Script *hear(Player *player, char message) {
    Script *script = ((Builtin *)player)->entrant->shared;
    text_add_char(&script->heard, message);
    return script;
}

static const char *actor_name(Player *player, Violation *violation) {
    return hear(player, 'n')->sin == SIN_RENAME && ((Actor *)player)->games > 0 ? "alias" : "actor";
}

static bool actor_start(Player *player, const GameStart *start, Violation *violation) {
    ((Actor *)player)->games++;
    return hear(player, 's')->sin != SIN_AT_START || FAIL_VIOLATION(violation, CAUSE_CRASH, "gone");
}

static bool actor_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    const Sin sin = hear(player, 't')->sin;
    Builtin *self = (Builtin *)player;
    reply->move = sin == SIN_ILLEGAL
                      ? 3
                      : game_random_move(self->game, request->state, self->moves, &self->rng);
    return sin != SIN_AT_TURN || FAIL_VIOLATION(violation, CAUSE_TIMEOUT, "silent");
}

static bool actor_end(Player *player, const State *state, int points, Violation *violation) {
    Script *script = hear(player, 'e');
    script->last_points = points;
    return script->sin != SIN_AT_END || FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "rude");
}

static Player *actor_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {actor_name, actor_start, actor_turn,
                                          actor_end,  NULL,        builtin_destroy};
    Player *player = builtin_new(sizeof(Actor), &methods, entrant);
    hear(player, 'c');
    return player;
}

typedef struct {
    Rules rules;
    Strategy strategy;
    Script scripts[2];
    Entrant entrants[2];
    Referee referee;
} Stage;

/* A sins, and B is honest. */
static Stage *stage_new(const char *game, Sin sin, bool outside) {
    Stage *stage = memory_new(1, sizeof *stage);
    stage->rules = must_parse_rules(game);
    stage->strategy = (Strategy){.name = "actor", .outside = outside, .create = actor_create};
    stage->scripts[ROLE_A].sin = sin;
    for (int role = 0; role < 2; role++)
        stage->entrants[role] = (Entrant){
            .strategy = &stage->strategy, .rules = &stage->rules, .shared = &stage->scripts[role]};
    referee_init(&stage->referee, &stage->entrants[ROLE_A], &stage->entrants[ROLE_B], 1);
    return stage;
}

static void stage_free(Stage *stage) {
    referee_free(&stage->referee);
    text_free(&stage->scripts[ROLE_A].heard);
    text_free(&stage->scripts[ROLE_B].heard);
    free(stage);
}

/* In this game the first mover wins with the only move. A moves first in games 0, 2 and 4. */
#define ONE_MOVE "subtract-square:start=1"

static void a_sinner_forfeits_and_is_replaced(void **unused) {
    static const struct {
        Sin sin;
        Cause cause;
        const char *heard, *opponent_heard;
    } cases[] = {
        {SIN_ILLEGAL, CAUSE_ILLEGAL_MOVE, "cnstcnst", "cnsense"},
        {SIN_AT_TURN, CAUSE_TIMEOUT, "cnstcnst", "cnsense"},
        {SIN_AT_START, CAUSE_CRASH, "cnscns", "cnn"},
        {SIN_AT_END, CAUSE_BAD_REPLY, "cnstecnste", "cnsense"},
        {SIN_RENAME, CAUSE_NAME_CHANGED, "cnsten", "cnse"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Stage *stage = stage_new(ONE_MOVE, cases[i].sin, true);
        GameResult result;
        assert_true(referee_play(&stage->referee, 0, NULL, &result));
        assert_true(referee_play(&stage->referee, 2, NULL, &result));
        assert_int_equal(result.forfeiter, ROLE_A);
        assert_int_equal(-result.points, 1);
        assert_int_equal(stage->referee.violation.cause, cases[i].cause);
        assert_string_equal(stage->scripts[ROLE_A].heard.bytes, cases[i].heard);
        assert_string_equal(stage->scripts[ROLE_B].heard.bytes, cases[i].opponent_heard);
        stage->scripts[ROLE_A].sin = SIN_NONE;
        assert_true(referee_play(&stage->referee, 4, NULL, &result));
        assert_int_equal(result.points, 1);
        stage_free(stage);
    }
}

static void cheating_costs_the_most_that_the_game_allows(void **unused) {
    if (!game_of_spec("backgammon"))
        skip();
    Stage *stage = stage_new("backgammon", SIN_ILLEGAL, true);
    GameResult result;
    assert_true(referee_play(&stage->referee, 0, NULL, &result));
    assert_int_equal(-result.points, 3);
    assert_int_equal(stage->scripts[ROLE_B].last_points, 3);
    assert_contains(stage->referee.violation.position, "4HPwATDgc/ABMA ");
    stage_free(stage);
}

static void a_built_in_players_illegal_move_is_an_internal_fault(void **unused) {
    Stage *stage = stage_new(ONE_MOVE, SIN_ILLEGAL, false);
    assert_false(referee_play(&stage->referee, 0, NULL, &(GameResult){0}));
    assert_int_equal(stage->referee.violation.cause, CAUSE_INTERNAL);
    assert_string_equal(stage->referee.violation.reply, "3");
    stage_free(stage);
}

static const char *refuse_everything(const Game *game, const State *state, Move move) {
    return "no";
}

static void a_checker_that_refuses_a_generated_move_is_an_internal_fault(void **unused) {
    Stage *stage = stage_new(ONE_MOVE, SIN_NONE, true);
    Game faulty = *stage->rules.game;
    faulty.check = refuse_everything;
    stage->rules.game = &faulty;
    referee_free(&stage->referee);
    referee_init(&stage->referee, &stage->entrants[ROLE_A], &stage->entrants[ROLE_B], 1);
    assert_false(referee_play(&stage->referee, 0, NULL, &(GameResult){0}));
    assert_int_equal(stage->referee.violation.cause, CAUSE_INTERNAL);
    stage_free(stage);
}

static const char *refuse_the_centre(const Game *game, const State *state, Move move) {
    return move == 4 ? "no" : NULL;
}

static void the_moves_of_two_random_players_are_checked_too(void **unused) {
    Rules rules = must_parse_rules("tic-tac-toe");
    Game faulty = *rules.game;
    faulty.check = refuse_the_centre;
    rules.game = &faulty;
    Entrant *entrant = must_open_entrant("random", &rules);
    Referee referee;
    referee_init(&referee, entrant, entrant, 1);
    uint64_t index = 0;
    while (referee_play(&referee, index, NULL, &(GameResult){0}))
        assert_true(++index < 20);
    assert_int_equal(referee.violation.cause, CAUSE_INTERNAL);
    assert_string_equal(referee.violation.reply, "5");
    referee_free(&referee);
    entrant_close(entrant);
}

static bool send(Guard *guard, char message, const State *state) {
    if (message == 'n')
        return guard_name(guard);
    if (message == 's')
        return guard_start_game(guard, &(GameStart){.opponent = "other"});
    return message == 't' ? guard_turn(guard, &(Request){.state = state}, &(Reply){0})
                          : guard_end_game(guard, state, 1);
}

static void a_caller_out_of_order_is_cut_off(void **unused) {
    const char *const sequences[] = {"t", "e", "ss", "sts", "set", "see"};
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        Stage *stage = stage_new(ONE_MOVE, SIN_NONE, true);
        Guard guard;
        guard_init(&guard, actor_create(&stage->entrants[ROLE_A], NULL), stage->rules.game);
        for (const char *at = sequences[i]; *at; at++)
            assert_int_equal(send(&guard, *at, &stage->rules.initial), at[1] != '\0');
        for (const char *at = "nste"; *at; at++)
            assert_false(send(&guard, *at, &stage->rules.initial));
        assert_int_equal(guard.violation.cause, CAUSE_SEQUENCE);
        /* Its creation stands in for the last message, which it never heard. */
        assert_int_equal(stage->scripts[ROLE_A].heard.length, strlen(sequences[i]));
        guard_free(&guard);
        stage_free(stage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sinner_forfeits_and_is_replaced),
        cmocka_unit_test(cheating_costs_the_most_that_the_game_allows),
        cmocka_unit_test(a_built_in_players_illegal_move_is_an_internal_fault),
        cmocka_unit_test(a_checker_that_refuses_a_generated_move_is_an_internal_fault),
        cmocka_unit_test(the_moves_of_two_random_players_are_checked_too),
        cmocka_unit_test(a_caller_out_of_order_is_cut_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
