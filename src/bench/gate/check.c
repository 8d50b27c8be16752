#include "bench/gate/check.h"

static Verdict verdict_of(const Run *run, Verdict reached) {
    if (run->status != RUN_DONE)
        return VERDICT_ERROR;
    return reached == VERDICT_NONE ? VERDICT_UNDECIDED : reached;
}

static void write_note(const Run *run, const CheckResult *result, Text *note) {
    const SequentialTest *test = &run->plan.test;
    if (result->verdict == VERDICT_ERROR)
        text_add(note, run->failure ? run->failure : "not finished");
    else if (run->tally.forfeits[ROLE_A] > 0)
        text_format(note, "%s forfeited game %llu", run_player_name(run, ROLE_A),
                    (unsigned long long)run->tally.games - 1);
    else if (test->same_commit)
        text_format(note, "both sides are the same commit, %.7s",
                    run->plan.players[run->plan.players[ROLE_B].rev ? ROLE_B : ROLE_A].rev);
    else if (test_matches_reference(test, &run->tally))
        text_add(note, "plays exactly as before");
    else if (tally_repeats_one_pair(&run->tally))
        text_add(note, "every pair was the same two games; vary the openings");
    else if (result->verdict == (check_asks_better(test) ? VERDICT_FAIL : VERDICT_PASS) &&
             tally_is_mirrored(&run->tally))
        text_add(note, "plays exactly as its opponent does");
    else if (test_is_disputed(test, &run->tally))
        text_add(note, "the disputed games could change it");
    else if (result->verdict == VERDICT_UNDECIDED &&
             test_book_ran_out(test, &run->tally, run->plan.most_points))
        text_format(note, "the book ran out: its %s lines cannot settle this; use a longer one",
                    number_count(run->tally.rounds.lines).text);
    else if (result->verdict == VERDICT_UNDECIDED && test->reference.games > 0 &&
             run_samples_top_of_book(run))
        text_add(note, "the baseline covers only the top of the book; record it again");
    else if (result->games_needed > 0)
        text_format(note, "needs about %s more games", number_count(result->games_needed).text);
    else if (result->verdict == VERDICT_UNDECIDED)
        text_add(note, "more games would not settle it; record a larger baseline");
    else if (test->reference.games > 0)
        text_format(note, "plays differently, and is %s",
                    result->verdict == VERDICT_PASS ? "no weaker" : "weaker");
    else if (check_asks_better(test))
        text_add(note, result->verdict == VERDICT_PASS ? "clearly better" : "not clearly better");
}

/* The measure that the check does not show, and whether faults made its result. */
static void add_findings(const Run *run, Metric shown, Text *note) {
    const Metric other = shown == METRIC_SCORE ? METRIC_POINTS : METRIC_SCORE;
    const Estimate measured = test_measure(other, &run->tally, run->plan.most_points);
    if (run->plan.test.points_margin > 0 && run->tally.games > 0)
        text_add_clause(note, "%s %s", metric_names[other], phrase_measure(other, measured).text);
    const uint64_t *late = run->tally.time_losses;
    const Evidence evidence = run_evidence(run);
    if (late[ROLE_A] + late[ROLE_B] > 0)
        text_add_clause(note, "it lost %s on time and won %s; in the others it scores %s",
                        phrase_count(late[ROLE_A], "game").text, number_count(late[ROLE_B]).text,
                        phrase_score(estimate_exactly(evidence_sound_score(&evidence))).text);
}

static char *caveat_of(const Run *run) {
    const int moves = run->plan.opening_moves.least;
    Text caveat = {0};
    text_add(&caveat, run_caveat(run).text);
    if (moves == 1)
        text_add_clause(&caveat, "the first move of each game is random, so it is not tested");
    if (moves > 1)
        text_add_clause(
            &caveat, "the first %d moves of each game are random, so they are not tested", moves);
    text_add(&caveat, moves > 0 ? " (--opening-moves)" : "");
    return text_take(&caveat);
}

static Phrase demand_of(const SequentialTest *test) {
    const double margin = test->mean1 - test->mean0;
    if (test->metric == METRIC_SCORE)
        return phrase_format("%.4g%%, margin %.3g%%", 100 * test->mean1, 100 * margin);
    return phrase_format("%+.4g %spoints, margin %.3g", test->mean1,
                         test->metric == METRIC_POINTS ? "" : "adjusted ", margin);
}

/* A test of two measures shows the score, unless it is the points that it did not pass on. */
static CheckResult strength_result(const char *name, const Run *run) {
    const Tally *tally = &run->tally;
    const SequentialTest test = run->test.verdict == VERDICT_PASS || tally->forfeits[ROLE_A] > 0
                                    ? run->plan.test
                                    : test_weakest(&run->plan.test, tally, run->plan.most_points);
    CheckResult result = {
        .name = str_copy(name),
        .run = run,
        .verdict = verdict_of(run, run->test.verdict),
        .metric = test.metric,
        .measured = test_measure(test.metric, tally, run->plan.most_points),
        .threshold = test.mean1,
        .margin = test.mean1 - test.mean0,
        .games = tally->games,
        .demand = demand_of(&test),
        .caveat = caveat_of(run),
    };
    result.measure = phrase_measure(test.metric, result.measured);
    if (result.verdict == VERDICT_UNDECIDED)
        result.games_needed = test_games_needed(&test, tally, run->plan.most_points);
    Text note = {0};
    write_note(run, &result, &note);
    add_findings(run, test.metric, &note);
    result.note = text_take(&note);
    return result;
}

static CheckResult speed_result(const char *name, const Run *run) {
    const Slowdown *slowdown = &run->slowdown;
    const Estimate more = slowdown->pairs > 1 ? slowdown_estimate(slowdown) : estimate_exactly(NAN);
    const Verdict verdict = verdict_of(run, slowdown->verdict);
    const bool is_only = str_equal(name, CHECK_NOT_WEAKER) || str_equal(name, CHECK_BETTER);
    Text note = {0};
    if (verdict == VERDICT_UNDECIDED && run->tally.forfeits[ROLE_A] == 0)
        text_format(&note, "needs more games, and at least %d", 2 * SLOWDOWN_PAIRS_LEAST);
    else if (verdict == VERDICT_UNDECIDED || verdict == VERDICT_ERROR)
        text_add(&note, "not finished");
    return (CheckResult){
        .name = is_only ? str_copy("new is not slower than old") : str_format("%s: speed", name),
        .run = run,
        .verdict = verdict,
        .of_speed = true,
        .measured = more,
        .margin = run->plan.test.speed_margin,
        .games = 2 * (uint64_t)slowdown->pairs,
        .measure = isnan(more.value)
                       ? (Phrase){"not timed"}
                       : phrase_format("%+.1f%% time a move (%+.1f%% to %+.1f%%)", 100 * more.value,
                                       100 * more.low, 100 * more.high),
        .demand = phrase_format("+0%%, margin %.4g%%", 100 * run->plan.test.speed_margin),
        .note = text_take(&note),
        .caveat = str_copy(""),
    };
}

CheckList check_list(const SuiteEntry *entries, size_t count) {
    CheckList checks = {0};
    for (const SuiteEntry *entry = entries; entry < entries + count; entry++) {
        vector_add(&checks, strength_result(entry->name, entry->run));
        if (entry->run->plan.test.speed_margin > 0)
            vector_add(&checks, speed_result(entry->name, entry->run));
    }
    vector_for (check, &checks) {
        const Run *run = check->run;
        Text command = {0};
        plan_write_command(&run->plan, run->tally.games + (run->status != RUN_DONE), &command);
        check->command = text_take(&command);
        checks.worst = check->verdict > checks.worst ? check->verdict : checks.worst;
        checks.passed += check->verdict == VERDICT_PASS;
    }
    return checks;
}

void check_list_free(CheckList *checks) {
    vector_for (check, checks) {
        free(check->name);
        free(check->command);
        free(check->note);
        free(check->caveat);
    }
    vector_free(checks);
}
