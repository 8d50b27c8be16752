#include "bench/runner/match.h"
#include "support/scratch.h"
#include "support/support.h"

#include <wordexp.h>

/* For each setting: a value as a user writes it, a part of the stored JSON that it must give, and a
 * value to refuse. A player's setting is A's. */
typedef struct {
    const char *name, *text, *json, *bad;
} Example;

static const Example examples[] = {
    {"name", "Zoë's \"bot\"", "{'name': 'Zoë\\u0027s \\\"bot\\\"'}"},
    {"version", "1.2", "{'version': '1.2'}"},
    {"dir", "/bots/a b", "{'directory': '/bots/a b'}"},
    {"rev", "main...HEAD", "{'rev': 'main...HEAD'}"},
    {"build", "make -j2", "{'build': 'make -j2'}"},
    {"build-time", "90s", "{'build_time': 90.0}", "0"},
    {"option", "Hash=16", "{'options': 'Hash=16'}", "Hash=16\nThreads=2"},
    {"n", "1,000,000,000,000", "{'n': 1000000000000}", "0"},
    {"seed", "4294967297", "{'seed': 4294967297}", "-1"},
    {"paired-seeds", "", "{'paired_seeds': true}", "perhaps"},
    {"opening-moves", "2-6", "{'opening_moves': '2-6'}", "6-2"},
    {"openings", "/dev/null/book", "{'openings_path': '/dev/null/book'}", "/dev/null/book"},
    {"openings-order", "random", "{'openings_order': 'random'}", "sorted"},
    {"openings-start", "3", "{'openings_start': 3}", "0"},
    {"openings-plies", "8", "{'openings_plies': 8}", "1.5"},
    {"own-openings", "on", "{'own_openings': true}", "2"},
    {"resign", "score=600,movecount=3", "{'resign': 'movecount=3,score=600'}", "moves=3"},
    {"draw", "score=20,movecount=8,movenumber=34", "{'draw': 'movecount=8,score=20,movenumber=34'}",
     "score=x"},
    {"max-moves", "200", "{'max_moves': 200}", "4294967297"},
    {"concurrency", "64", "{'concurrency': 64}", "50001"},
    {"move-time", "250ms", "{'move_time': 0.25}", "nan"},
    {"tc", "10+0.1", "{'tc': '10+0.1'}", "10+"},
    {"time-margin", "0", "{'time_margin': 0.0, 'no_time_margin': true}", "-1s"},
    {"start-time", "2s", "{'start_time': 2.0}", "soon"},
    {"restart", "yes", "{'restart': true}", "y e s"},
    {"strict", "true", "{'strict': true}", "very"},
    {"keep-line", "^info", "{'kept_lines': '^info'}", "a\nb"},
    {"concurrency", "64", "{'concurrency': 64}", "0"},
    {"pin", "on", "{'pin': true}", "3"},
    {"memory", "5G", "{'memory': 5368709120}", "1K"},
    {"sandbox", "on", "{'sandbox': true}", "tight"},
    {"sandbox-read", "/opt/data", "{'sandbox_read': '/opt/data'}", "/a\n/b"},
    {"disk", "2M", "{'disk': 2097152}", "2Q"},
    {"luck-adjust", "on", "{'luck_adjust': true}", "much"},
    {"sprt", "[0, 400]", "{'test': {'metric': 'score', 'mean0': 0.5}}", "5"},
    {"elo-model", "normalized", "{'test': {'elo_model': 'normalized', 'elo1': 5.0}}", "bayes"},
    {"sprt-points", "-0.25,0.5", "{'test': {'metric': 'points', 'mean0': -0.25, 'mean1': 0.5}}",
     "0,inf"},
    {"alpha", "0.01", "{'test': {'alpha': 0.01, 'beta': 0.05}}", "0"},
    {"beta", "0.2", "{'test': {'alpha': 0.05, 'beta': 0.2}}", "1"},
    {"keep-moves", "on", "{'keep_moves': true}", "some"},
    {"store", "summary", "{'store': 'summary'}", "nothing"},
    {"label", "--x'; DROP TABLE runs", "{'label': '--x\\u0027; DROP TABLE runs'}"},
};

static const Setting *setting_of(const Example *example) {
    const Setting *setting = setting_table;
    while (setting->field.size && !str_equal(setting->name, example->name))
        setting++;
    return setting;
}

static char *flag_of(const Example *example) {
    return str_format("%s%s", setting_of(example)->by_player ? "a-" : "", example->name);
}

static void must_set(Plan *plan, const char *key, const char *value) {
    Error error;
    if (!plan_set(plan, key, value, &error))
        fail_msg("%s: %s", key, error.message);
}

static Plan bare_plan(void) {
    Plan plan = plan_new();
    plan.game = str_copy("tic-tac-toe");
    plan.most_points = 1;
    plan.players[ROLE_A].spec = str_copy("random");
    plan.players[ROLE_B].spec = str_copy("greedy");
    return plan;
}

/* A test's settings count only once there is a test. */
static Plan plan_of(const Example *example) {
    Plan plan = bare_plan();
    AUTO_FREE char *flag = flag_of(example);
    if (setting_of(example)->group == GROUP_TEST)
        must_set(&plan, "sprt", "0,5");
    must_set(&plan, flag, example->text);
    return plan;
}

static bool includes(const json_t *whole, json_t *part) {
    bool all = json_is_object(part) || json_equal(whole, part);
    for (void *at = json_object_iter(part); at; at = json_object_iter_next(part, at))
        all &=
            includes(json_object_get(whole, json_object_iter_key(at)), json_object_iter_value(at));
    return all;
}

static void assert_holds(const Plan *plan, const Example *example) {
    AUTO_FREE char *text = str_copy(example->json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_auto_t *expected = json_loads(text, 0, NULL);
    json_auto_t *json = plan_to_stored_json(plan);
    assert_non_null(expected);
    if (!includes(setting_of(example)->by_player ? json_object_get(json, "a") : json, expected))
        fail_msg("%s is not in %s", text, json_dumps(json, 0));
}

static void assert_same(const Plan *a, const Plan *b) {
    AUTO_FREE char *of_a = json_to_line(plan_to_json(a));
    AUTO_FREE char *of_b = json_to_line(plan_to_json(b));
    assert_string_equal(of_a, of_b);
}

static void every_setting_has_an_example(void **unused) {
    for (const Setting *setting = setting_table; setting->field.size; setting++) {
        bool found = !setting->name;
        for (const Example *example = examples; example < examples + COUNT_OF(examples); example++)
            found |= setting_of(example) == setting;
        if (!found)
            fail_msg("%s has no example", setting->name);
    }
}

static void each_setting_survives_a_copy_and_json(void **unused) {
    for (const Example *example = examples; example < examples + COUNT_OF(examples); example++) {
        Plan original = plan_of(example);
        AUTO(Plan) copy = plan_copy(&original);
        plan_free(&original);
        assert_holds(&copy, example);
        AUTO_FREE char *line = json_to_line(plan_to_json(&copy));
        json_auto_t *json = json_loads(line, 0, NULL);
        AUTO(Plan) read = plan_new();
        assert_true(plan_from_json(json, &read));
        assert_same(&read, &copy);
    }
}

static Run *stored_and_loaded(Store *store, const Plan *plan) {
    AUTO(Run) *run = run_new(plan);
    Error error;
    Run *loaded =
        store_save_run(store, run, &error) ? store_load_run(store, run->id, &error) : NULL;
    if (!loaded)
        fail_msg("%s", error.message);
    return loaded;
}

static void each_setting_survives_the_store(void **unused) {
    AUTO(Store) *store = store_open(scratch_path("plans.db"), STORE_CREATE, NULL, &(Error){0});
    assert_non_null(store);
    for (const Example *example = examples; example < examples + COUNT_OF(examples); example++) {
        AUTO(Plan) plan = plan_of(example);
        AUTO(Run) *run = stored_and_loaded(store, &plan);
        assert_holds(&run->plan, example);
        assert_same(&run->plan, &plan);
    }
    AUTO(Plan) plan = bare_plan();
    must_set(&plan, "b-dir", "/caf\xE9");
    AUTO(Run) *run = stored_and_loaded(store, &plan);
    assert_string_equal(run->plan.players[ROLE_B].directory, "/caf\xE9");
}

/* Reads the command as a shell does, and its flags as the program does. */
static Plan plan_from_command(const char *command) {
    wordexp_t words;
    assert_int_equal(wordexp(command, &words, WRDE_NOCMD), 0);
    Plan plan = bare_plan();
    for (char **word = words.we_wordv + 1; *word; word++) {
        char *value = *word + strlen("--");
        const char *key = strsep(&value, "=");
        if (!value && word[1] && strncmp(word[1], "--", 2) != 0)
            value = *++word;
        if (strncmp(key, "no-", 3) == 0)
            must_set(&plan, key + 3, "off");
        else if (!str_equal(key, "game") && !str_equal(key, "a") && !str_equal(key, "b"))
            must_set(&plan, key, value ? value : "");
    }
    wordfree(&words);
    return plan;
}

static void each_setting_survives_the_repeat_command(void **unused) {
    for (const Example *example = examples; example < examples + COUNT_OF(examples); example++) {
        AUTO(Plan) plan = plan_of(example);
        plan.games = plan.games ? plan.games : 10;
        AUTO(Text) command = {0};
        plan_write_command(&plan, plan.games, &command);
        AUTO(Plan) repeated = plan_from_command(command.bytes);
        assert_holds(&repeated, example);
    }
}

static void a_bad_value_is_refused_by_its_settings_name(void **unused) {
    char path[] = "suite.ini";
    for (const Example *example = examples; example < examples + COUNT_OF(examples); example++) {
        if (!example->bad)
            continue;
        AUTO_FREE char *flag = flag_of(example);
        AUTO_FREE char *as_flag = str_format("--%s: ", flag);
        AUTO_FREE char *in_file = str_format("suite.ini:7: %s: ", flag);
        Flags flags = {.place = IN_MATCH};
        section_add(&flags.given, flag, example->bad, 7);
        AUTO(Plan) plan = bare_plan();
        Error error;
        if (plan_apply_flags(&plan, &flags, NULL, &error))
            fail_msg("%s took \"%s\"", flag, example->bad);
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, as_flag);
        assert_false(plan_apply(&plan, IN_MATCH, &flags.given, &(Ini){path}, NULL, &error));
        assert_contains(error.message, in_file);
        section_free(&flags.given);
    }
}

static Plan plan_from_lines(const char *lines, SettingPlace place) {
    AUTO(Ini) ini = {0};
    Plan plan = bare_plan();
    Error error;
    if (!ini_file_parse(lines, "suite.ini", &ini, &error) ||
        !plan_apply(&plan, place, ini.sections.items, &ini, NULL, &error))
        fail_msg("%s", error.message);
    return plan;
}

static void one_players_form_wins_wherever_it_is_written(void **unused) {
    AUTO(Plan) match = plan_from_lines("b-tc = 5+1\ntc = 60+1\n", IN_MATCH);
    assert_string_equal(match.players[ROLE_A].time_control, "60+1");
    assert_string_equal(match.players[ROLE_B].time_control, "5+1");
    AUTO(Plan) gate = plan_from_lines("new-option = Hash=2\noption = Hash=1\n", IN_GATE);
    assert_string_equal(gate.players[ROLE_A].options, "Hash=1\nHash=2");
    assert_string_equal(gate.players[ROLE_B].options, "Hash=1");
}

static void a_players_zero_or_off_wins_over_the_defaults(void **unused) {
    AUTO(Plan) defaults = plan_from_lines(
        "restart = on\nstrict = on\ntime-margin = 1s\ntc = move=1s\noption = Hash=1\n", IN_PLAYER);
    AUTO(Plan) own =
        plan_from_lines("restart = off\ntime-margin = 0\noption = Hash=2\n", IN_PLAYER);
    PlayerPlan *player = &own.players[ROLE_A];
    player_plan_inherit(player, &defaults.players[ROLE_A]);
    assert_false(player->restarts);
    assert_true(player->strict);
    assert_near(player_plan_margin(player), 0, 0);
    assert_string_equal(player->options, "Hash=1\nHash=2");

    AUTO(PlayerPlan) silent = {0};
    player_plan_inherit(&silent, &defaults.players[ROLE_A]);
    assert_true(silent.restarts);
    assert_near(player_plan_margin(&silent), 1, 0);
    AUTO(Plan) no_margin = plan_from_lines("tc = move=1s\n", IN_PLAYER);
    assert_near(player_plan_margin(&no_margin.players[ROLE_A]), 0.1, 0);
}

static void settling_fills_in_only_what_was_not_given(void **unused) {
    AUTO(Plan) given = plan_from_lines("sprt = 0,5\nseed = 0\npaired-seeds = off\n", IN_MATCH);
    AUTO(Plan) open = plan_from_lines("sprt = 0,5\n", IN_MATCH);
    assert_true(match_settle(&(Runner){0}, &given, NULL, &(Error){0}));
    assert_true(match_settle(&(Runner){0}, &open, NULL, &(Error){0}));
    assert_int_equal(given.seed, 0);
    assert_false(given.paired_seeds);
    assert_true(open.paired_seeds);
}

static void assert_reasons(const char *have, const char *want, const char *expected) {
    AUTO(Plan) stored = plan_from_lines(have, IN_MATCH);
    AUTO(Plan) planned = plan_from_lines(want, IN_MATCH);
    AUTO(Text) reasons = {0};
    settings_compare(&stored, &planned, NULL, &reasons);
    assert_string_equal(text_string(&reasons), expected);
}

static void a_run_that_kept_more_stands_in_for_one_that_keeps_less(void **unused) {
    assert_reasons("keep-moves = on\nlabel = old\n", "store = summary\npin = on\n", "");
    assert_reasons("store = summary\n", "keep-moves = on\n",
                   "the moves were not kept; only a summary was stored");
    assert_reasons("max-moves = 50\n", "max-moves = 60\n", "max-moves was 50");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_has_an_example),
        cmocka_unit_test(each_setting_survives_a_copy_and_json),
        cmocka_unit_test(each_setting_survives_the_store),
        cmocka_unit_test(each_setting_survives_the_repeat_command),
        cmocka_unit_test(a_bad_value_is_refused_by_its_settings_name),
        cmocka_unit_test(one_players_form_wins_wherever_it_is_written),
        cmocka_unit_test(a_players_zero_or_off_wins_over_the_defaults),
        cmocka_unit_test(settling_fills_in_only_what_was_not_given),
        cmocka_unit_test(a_run_that_kept_more_stands_in_for_one_that_keeps_less),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
