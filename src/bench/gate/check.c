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
    if (run->plan.test.points_margin > 0 && run->tally.games > 0)
        text_format(
            note, "%s%s %s", note->length ? "; " : "", metric_names[other],
            phrase_measure(other, test_measure(other, &run->tally, run->plan.most_points)).text);
    const uint64_t *late = run->tally.time_losses;
    const Evidence evidence = run_evidence(run);
    if (late[ROLE_A] + late[ROLE_B] > 0)
        text_format(note, "%sit lost %s on time and won %s; in the others it scores %s",
                    note->length ? "; " : "", phrase_count(late[ROLE_A], "game").text,
                    number_count(late[ROLE_B]).text,
                    phrase_score(estimate_exactly(evidence_sound_score(&evidence))).text);
}

static void write_caveat(const Run *run, Text *caveat) {
    const int moves = run->plan.opening_moves.least;
    text_add(caveat, run_caveat(run).text);
    if (moves == 0)
        return;
    text_add(caveat, caveat->length ? "; " : "");
    if (moves == 1)
        text_add(caveat, "the first move of each game is random, so it is not tested");
    else
        text_format(caveat, "the first %d moves of each game are random, so they are not tested",
                    moves);
    text_add(caveat, " (--opening-moves)");
}

static CheckResult strength_result(const Run *run) {
    /* A test of two measures shows the score, unless it is the points that it did not pass on. */
    const SequentialTest weakest =
        test_weakest(&run->plan.test, &run->tally, run->plan.most_points);
    const SequentialTest *test =
        run->test.verdict == VERDICT_PASS || run->tally.forfeits[ROLE_A] > 0 ? &run->plan.test
                                                                             : &weakest;
    CheckResult result = {
        .run = run,
        .verdict = verdict_of(run, run->test.verdict),
        .metric = test->metric,
        .measured = test_measure(test->metric, &run->tally, run->plan.most_points),
        .threshold = test->mean1,
        .margin = test->mean1 - test->mean0,
        .games = run->tally.games,
    };
    if (result.verdict == VERDICT_UNDECIDED)
        result.games_needed = test_games_needed(test, &run->tally, run->plan.most_points);
    AUTO(Text) note = {0};
    write_note(run, &result, &note);
    add_findings(run, test->metric, &note);
    str_fit(result.note, sizeof result.note, text_string(&note));
    text_clear(&note);
    write_caveat(run, &note);
    str_fit(result.caveat, sizeof result.caveat, text_string(&note));
    return result;
}

static CheckResult speed_result(const Run *run) {
    const Slowdown *slowdown = &run->slowdown;
    CheckResult result = {
        .run = run,
        .verdict = verdict_of(run, slowdown->verdict),
        .of_speed = true,
        .measured = slowdown->pairs > 1 ? slowdown_estimate(slowdown) : (Estimate){NAN, NAN, NAN},
        .margin = run->plan.test.speed_margin,
        .games = 2 * (uint64_t)slowdown->pairs,
    };
    if (result.verdict == VERDICT_ERROR ||
        (result.verdict == VERDICT_UNDECIDED && run->tally.forfeits[ROLE_A] > 0))
        str_fit(result.note, sizeof result.note, "not finished");
    else if (result.verdict == VERDICT_UNDECIDED)
        snprintf(result.note, sizeof result.note, "needs more games, and at least %d",
                 2 * SLOWDOWN_PAIRS_LEAST);
    return result;
}

char *check_name(const SuiteEntry *entry, bool of_speed) {
    if (!of_speed)
        return str_copy(entry->name);
    return str_equal(entry->name, CHECK_NOT_WEAKER) || str_equal(entry->name, CHECK_BETTER)
               ? str_copy(CHECK_NOT_SLOWER)
               : str_format("%s: speed", entry->name);
}

CheckList check_list(const SuiteEntry *entries, size_t count) {
    CheckList checks = {.items = memory_new(2 * count, sizeof(CheckResult))};
    for (const SuiteEntry *entry = entries; entry < entries + count; entry++) {
        const Run *run = entry->run;
        for (size_t i = 0; i < check_count(run); i++) {
            CheckResult *check = &checks.items[checks.count++];
            *check = (i == 0 ? strength_result : speed_result)(run);
            check->name = check_name(entry, check->of_speed);
            Text command = {0};
            plan_write_command(&run->plan, run->tally.games + (run->status != RUN_DONE), &command);
            check->command = text_take(&command);
        }
    }
    return checks;
}

void check_list_free(CheckList *checks) {
    vector_for (check, checks) {
        free(check->name);
        free(check->command);
    }
    free(checks->items);
    *checks = (CheckList){0};
}

Phrase check_measure(const CheckResult *result) {
    const Estimate more = result->measured;
    if (!result->of_speed)
        return phrase_measure(result->metric, more);
    return isnan(more.value) ? phrase_format("not timed")
                             : phrase_format("%+.1f%% time a move (%+.1f%% to %+.1f%%)",
                                             100 * more.value, 100 * more.low, 100 * more.high);
}

Verdict check_gate_verdict(const Suite *gate) {
    Verdict worst = VERDICT_PASS;
    vector_for (entry, &gate->entries) {
        const Verdict verdict = verdict_of(entry->run, run_verdict(entry->run));
        worst = verdict > worst ? verdict : worst;
    }
    return worst;
}

Phrase check_threshold(const CheckResult *result) {
    if (result->of_speed)
        return phrase_format("+0%%, margin %.4g%%", 100 * result->margin);
    if (result->metric == METRIC_SCORE)
        return phrase_format("%.4g%%, margin %.3g%%", 100 * result->threshold,
                             100 * result->margin);
    return phrase_format("%+.4g %s, margin %.3g", result->threshold,
                         result->metric == METRIC_POINTS ? "points" : "adjusted points",
                         result->margin);
}
