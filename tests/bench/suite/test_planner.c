/* From a suite file to its matches, as docs/suites.md describes it. */
#include "bench/suite/planner.h"
#include "support/scratch.h"
#include "support/support.h"

#include <sys/stat.h>

static const Runner runner;

static Suite *plan_file(const char *path, const Flags *flags, Error *error) {
    AUTO(SuiteFile) file = {0};
    return suite_file_read(path, &file, error) ? suite_plan(&runner, &file, flags, error) : NULL;
}

static Suite *must_plan(const char *text, const Flags *flags) {
    Error error;
    Suite *suite = plan_file(scratch_write("suite.ini", text), flags, &error);
    if (!suite)
        fail_msg("%s", error.message);
    return suite;
}

static void assert_matches(const Suite *suite, const char *expected) {
    AUTO(Text) matches = {0};
    vector_for (entry, &suite->entries)
        text_format(&matches, "%s %s-%s; ", entry->plan.game, suite_entry_player(entry, ROLE_A),
                    suite_entry_player(entry, ROLE_B));
    assert_string_equal(text_string(&matches), expected);
}

static const Plan *plan_at(const Suite *suite, size_t index) {
    assert_true(index < suite->entries.count);
    return &suite->entries.items[index].plan;
}

#define PLAYERS "[players]\nw = random\nx = greedy\ny = greedy:noise=0.5\nz = minimax:depth=2\n"

static void a_round_robin_has_each_pair_once_in_each_game(void **unused) {
    AUTO(Suite) *suite =
        must_plan(PLAYERS "[round-robin]\ngame = kalah, nim\nplayers = x y\nplayers = z\n", NULL);
    assert_matches(suite, "kalah x-y; kalah x-z; kalah y-z; nim x-y; nim x-z; nim y-z; ");
}

static void a_gauntlet_sets_nobody_against_itself(void **unused) {
    AUTO(Suite) *suite =
        must_plan(PLAYERS "[gauntlet]\ngame = nim\nplayers = w, x\nopponents = x, z\n", NULL);
    assert_matches(suite, "nim w-x; nim w-z; nim x-z; ");
}

static void a_player_sits_out_a_game_that_it_cannot_play(void **unused) {
    AUTO(Suite) *suite =
        must_plan(PLAYERS "[round-robin]\ngame = nim backgammon\nplayers = w x bop\n", NULL);
    assert_matches(suite, "nim w-x; backgammon w-x; backgammon w-bop; backgammon x-bop; ");
}

static void a_new_player_changes_no_other_matchs_seed(void **unused) {
    AUTO(Suite) *few =
        must_plan(PLAYERS "[round-robin]\ngame = nim\nseed = 5\nplayers = y z\n", NULL);
    AUTO(Suite) *more =
        must_plan(PLAYERS "[round-robin]\ngame = nim\nseed = 5\nplayers = x y z\n", NULL);
    AUTO(Suite) *same =
        must_plan(PLAYERS "[round-robin]\ngame = nim\nsame-openings = on\nplayers = x y z\n", NULL);
    assert_int_equal(plan_at(few, 0)->seed, plan_at(more, 2)->seed);
    assert_int_not_equal(plan_at(more, 0)->seed, plan_at(more, 1)->seed);
    assert_int_equal(plan_at(same, 0)->seed, plan_at(same, 2)->seed);
}

static void flags_win_over_a_section_and_that_over_the_defaults(void **unused) {
    Flags flags = {.place = IN_SUITE};
    section_add(&flags.given, "label", "flag", 0);
    AUTO(Suite) *suite =
        must_plan("[match]\nn = 20\nseed = 0\nkeep-moves = off\nopening-moves = 0\nlabel = own\n"
                  "[match]\n"
                  "[defaults]\ngame = nim\na = random\nb = greedy\nn = 10\nseed = 9\n"
                  "keep-moves = on\n",
                  &flags);
    section_free(&flags.given);
    const Plan *own = plan_at(suite, 0);
    const Plan *usual = plan_at(suite, 1);
    assert_true(own->games == 20 && own->seed == 0 && !own->keep_moves);
    assert_true(usual->games == 10 && usual->seed == 9 && usual->keep_moves);
    assert_int_equal(own->opening_moves.most, 0);
    assert_int_equal(usual->opening_moves.most, 4);
    assert_string_equal(own->label, "flag");
}

/* Planning starts no program, so an empty one will do. */
static void put_program(const char *name) {
    assert_int_equal(chmod(scratch_write(name, "#!/bin/sh\n"), 0755), 0);
}

static void a_players_section_wins_over_the_defaults(void **unused) {
    put_program("bot");
    AUTO(Suite) *suite = must_plan("[defaults]\nrestart = on\ntc = 60+1\n"
                                   "[player own]\nspec = cmd:./bot\nrestart = off\ntc = 5+1\n"
                                   "[player usual]\nspec = cmd:./bot\n"
                                   "[round-robin]\ngame = nim\nplayers = own, usual, random\n",
                                   NULL);
    const PlayerPlan *players = plan_at(suite, 0)->players;
    assert_false(players[ROLE_A].restarts);
    assert_string_equal(players[ROLE_A].time_control, "5+1");
    assert_true(players[ROLE_B].restarts);
    assert_string_equal(players[ROLE_B].time_control, "60+1");
    assert_null(plan_at(suite, 1)->players[ROLE_B].time_control);
}

static void a_pattern_enters_each_folder_and_withdraws_an_empty_one(void **unused) {
    put_program("week 3/ann/run");
    put_program("week 3/o'neil/run");
    scratch_write("week 3/bob/notes.txt", "");
    scratch_write("week 3/marks.txt", "");
    AUTO(Suite) *suite = must_plan(
        "[round-robin]\ngame = nim\nsandbox = off\nplayers = week 3/*/run, random\n", NULL);
    assert_matches(suite, "nim ann-o'neil; nim ann-random; nim o'neil-random; ");
    assert_string_equal(plan_at(suite, 0)->players[ROLE_A].directory, scratch_path("week 3/ann"));
    assert_int_equal(suite->withdrawals.count, 1);
    assert_non_null(suite_find_withdrawal(suite, "nim", "bob"));
}

static void assert_refused(const char *path, const char *where, const char *why) {
    Error error;
    AUTO(Suite) *suite = plan_file(path, NULL, &error);
    assert_null(suite);
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, where);
    assert_contains(error.message, why);
}

static void a_mistake_is_refused_with_its_line(void **unused) {
    static const char *const mistakes[][3] = {
        {"\n[round-robbin]\n", "suite.ini:2: ", "did you mean \"round-robin\""},
        {"[match]\nsead = 1\n", "suite.ini:2: ", "did you mean \"seed\""},
        {"[match]\nn = 1\nn = 2\n", "suite.ini:3: ", "already set on line 2"},
        {"[match]\nn =\n", "suite.ini:2: ", "no value"},
        {"[round-robin]\na-name = x\n", "suite.ini:2: ", "a-name"},
        {"[player x]\ntc = 1+1\n", "suite.ini:1: ", "spec"},
        {"[players]\nx = random\n[player X]\nspec = greedy\n", "suite.ini:4: ", "already defined"},
        {"[match]\ngame = nim\na = random\n", "suite.ini:1: ", "needs the key \"b\""},
        {"[match]\nsprt = 0,5\nsprt-points = 0,1\n", "suite.ini:3: ", "one test"},
        {"[swiss]\nrounds = 2\n", "suite.ini:2: ", "rounds"},
        {"[round-robin]\ngame = nim nim\n", "suite.ini:2: ", "twice"},
        {"[round-robin]\ngame = nim\nplayers = random\n", "suite.ini:1: ", "no two players"},
        {"[round-robin]\ngame = nim\nplayers = random gredy\n", "suite.ini:3: ", "\"greedy\""},
        {"[round-robin]\ngame = nim\nplayers = none/*/run\n", "suite.ini:3: ", "none/*/run"},
        {"", "suite.ini", "has no [match]"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_refused(scratch_write("suite.ini", mistakes[i][0]), mistakes[i][1], mistakes[i][2]);
}

static void a_file_that_cannot_be_read_is_refused_with_the_cause(void **unused) {
    assert_refused(scratch_path("no/such.ini"), "no/such.ini", "No such file");
    scratch_write("folder.ini/file", "");
    assert_refused(scratch_path("folder.ini"), "folder.ini", "Is a directory");
    assert_refused(scratch_write("latin.ini", "[match caf\xE9]\n"), "latin.ini", "UTF-8");
    const char *large = scratch_write("large.ini", "");
    assert_int_equal(truncate(large, 2 << 20), 0);
    assert_refused(large, "large.ini", "limit");
    const char *database = scratch_path("results.db");
    store_close(store_open(database, STORE_CREATE, NULL, &(Error){0}));
    assert_refused(database, "results.db", "is an arena database");
}

/* ---- Swiss ---- */

enum { FIELD_MOST = 64 };

/* Player i is called "pi", and is the stronger the greater i is. */
static int number_of(const SuiteEntry *entry, Role role) {
    return (int)strtol(suite_entry_player(entry, role) + 1, NULL, 10);
}

/* Pairs every round. Each match is given the score that its players' strengths make likeliest. */
static Suite *play_swiss(int players, int rounds, int seed) {
    AUTO(Text) text = {0};
    text_format(&text, "[swiss]\ngame = nim\nseed = %d\nrounds = %d\n", seed, rounds);
    for (int i = 0; i < players; i++)
        text_format(&text, "players = p%d\n", i);
    text_add(&text, "[players]\n");
    for (int i = 0; i < players; i++)
        text_format(&text, "p%d = random\n", i);
    Suite *suite = must_plan(text.bytes, NULL);
    for (size_t i = 0; i < suite->entries.count; i++) {
        SuiteEntry *entry = &suite->entries.items[i];
        entry->played = 1000;
        entry->score = 1 / (1 + exp((number_of(entry, ROLE_B) - number_of(entry, ROLE_A)) / 16.0));
        if (i + 1 == suite->entries.count)
            assert_true(swiss_add_round(&runner, suite, &(Error){0}));
    }
    return suite;
}

static void in_a_swiss_nobody_meets_twice_or_gets_a_bye(void **unused) {
    for (int players = 2; players <= 21; players++) {
        const int rounds = 3 + players % 5;
        AUTO(Suite) *suite = play_swiss(players, rounds, players);
        bool met[FIELD_MOST][FIELD_MOST] = {0};
        int matches[FIELD_MOST] = {0};
        vector_for (entry, &suite->entries) {
            const int a = number_of(entry, ROLE_A);
            const int b = number_of(entry, ROLE_B);
            assert_false(a == b || met[a][b]);
            met[a][b] = met[b][a] = true;
            matches[a]++;
            matches[b]++;
        }
        const int due = rounds < players ? rounds : players - 1;
        for (int i = 0; i < players; i++)
            assert_in_range(matches[i], due, due + 2);
    }
}

/* Two players who are drawn by lot are a third of the field apart, on average. */
static void a_swiss_comes_to_pair_like_with_like(void **unused) {
    AUTO(Suite) *suite = play_swiss(FIELD_MOST, 6, 1);
    double gaps[7] = {0};
    double matches[7] = {0};
    vector_for (entry, &suite->entries) {
        gaps[entry->round] += abs(number_of(entry, ROLE_A) - number_of(entry, ROLE_B));
        matches[entry->round]++;
    }
    assert_near(gaps[1] / matches[1], FIELD_MOST / 3.0, 8);
    assert_true(gaps[6] / matches[6] < FIELD_MOST / 9.0);
}

static void the_default_rounds_are_3_more_than_log2(void **unused) {
    assert_int_equal(swiss_default_rounds(64), 9);
    assert_int_equal(swiss_default_rounds(200), 11);
    assert_int_equal(swiss_default_rounds(1000), 13);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_robin_has_each_pair_once_in_each_game),
        cmocka_unit_test(a_gauntlet_sets_nobody_against_itself),
        cmocka_unit_test(a_player_sits_out_a_game_that_it_cannot_play),
        cmocka_unit_test(a_new_player_changes_no_other_matchs_seed),
        cmocka_unit_test(flags_win_over_a_section_and_that_over_the_defaults),
        cmocka_unit_test(a_players_section_wins_over_the_defaults),
        cmocka_unit_test(a_pattern_enters_each_folder_and_withdraws_an_empty_one),
        cmocka_unit_test(a_mistake_is_refused_with_its_line),
        cmocka_unit_test(a_file_that_cannot_be_read_is_refused_with_the_cause),
        cmocka_unit_test(in_a_swiss_nobody_meets_twice_or_gets_a_bye),
        cmocka_unit_test(a_swiss_comes_to_pair_like_with_like),
        cmocka_unit_test(the_default_rounds_are_3_more_than_log2),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
