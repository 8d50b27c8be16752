#include "report/summary.h"

#include "bench/stats/phrases.h"
#include "engine/game/registry.h"

#define COUNT(count) number_count(count).text

PRINTF_LIKE(3) static TableCell *add(Table *facts, const char *label, const char *format, ...) {
    AUTO(Text) text = {0};
    PASS_FORMAT(format, text_format_list, &text);
    table_cells(facts, label, text_string(&text));
    return table_last_row(facts, 1);
}

static void doubt(TableCell *cell) {
    cell->style = verdict_names[VERDICT_UNDECIDED];
}

/* Games that were resigned or lost on time lie among the largest wins. */
static void add_large_wins(Table *facts, const Run *run) {
    const Accessories *game = game_accessories_by_spec(run->plan.game);
    const Tally *tally = &run->tally;
    if (run->plan.most_points == 3 && game->double_win && game->triple_win &&
        tally->endings[ENDING_RESIGNATION] + tally->endings[ENDING_TIME] == 0)
        add(facts, phrase_format("%ss", game->double_win).text,
            "A won %s and %s %ss; B won %s and %s", COUNT(tally_games_at(tally, 2)),
            COUNT(tally_games_at(tally, 3) - tally->forfeits[ROLE_B]), game->triple_win,
            COUNT(tally_games_at(tally, -2)),
            COUNT(tally_games_at(tally, -3) - tally->forfeits[ROLE_A]));
}

static void add_strength(Table *facts, const Run *run) {
    const Tally *tally = &run->tally;
    const Scoreline record = tally_record(tally, BOTH_SIDES);
    add(facts, "A's games", "%s, %s, %s", phrase_count(record.wins, "win").text,
        phrase_count(record.draws, "draw").text, phrase_count(record.losses, "loss").text);
    table_cells(facts, "score", phrase_score(tally_score(tally)).text);
    const bool stopped = run->test.verdict == VERDICT_PASS || run->test.verdict == VERDICT_FAIL;
    add(facts, "Elo", "%s%s", phrase_elo(estimate_as_elo(tally_score(tally))).text,
        stopped ? ", biased by the early stop" : "");
    if (run->plan.test.model == ELO_NORMALIZED ||
        game_accessories_by_spec(run->plan.game)->pasted_results)
        table_cells(facts, "nElo", phrase_elo(tally_normalized_elo(tally)).text);
    const Estimate points = tally_points(tally, run->plan.most_points);
    add(facts, "points", "%s a game", phrase_points(points).text);
    if (run->plan.luck_adjust && tally_pairs(tally) > 0) {
        add(facts, "adjusted", "%s a game, with the luck taken out",
            phrase_points(tally_mean(tally, tally->adjusted)).text);
        add(facts, "A's luck", "%s a game", phrase_points(tally_mean(tally, tally->luck)).text);
    }
    add_large_wins(facts, run);
    if (tally->largest_stake > 0)
        table_cells(facts, game_stakes_name(run->plan.game), phrase_stakes(tally).text);
    const Scoreline first = tally_record(tally, 0);
    const Scoreline second = tally_record(tally, 1);
    add(facts, "by seat", "A first %s-%s-%s; A second %s-%s-%s", COUNT(first.wins),
        COUNT(first.draws), COUNT(first.losses), COUNT(second.wins), COUNT(second.draws),
        COUNT(second.losses));
}

static void add_endings(Table *facts, const Run *run) {
    const uint64_t *endings = run->tally.endings;
    const char *names[ENDINGS];
    run_name_endings(run, names);
    AUTO(Text) list = {0};
    for (Ending i = ENDING_RULES; i != ENDINGS; i++)
        if (endings[i] > 0)
            text_format(&list, "%s%s by %s", list.length ? ", " : "", COUNT(endings[i]), names[i]);
    if (endings[ENDING_RULES] + endings[ENDING_FORFEIT] < run->tally.games)
        table_cells(facts, "endings", text_string(&list));
}

static void add_controls(Table *facts, const Run *run) {
    const PlayerPlan *players = run->plan.players;
    const char *controls[] = {players[ROLE_A].time_control, players[ROLE_B].time_control};
    if (plan_has_controls(&run->plan))
        add(facts, "control", "A %s, B %s%s", controls[ROLE_A] ? controls[ROLE_A] : "none",
            controls[ROLE_B] ? controls[ROLE_B] : "none",
            plan_is_timed(&run->plan) ? "; games on a clock need not repeat" : "");
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const double margin = player_plan_margin(&players[role]);
        if (run->tally.time_losses[role] > 0 && controls[role])
            doubt(add(facts, "on time", "%c lost %s; it had %s, with %s%s", "AB"[role],
                      phrase_count(run->tally.time_losses[role], "game").text, controls[role],
                      margin > 0 ? "a margin of " : "no margin",
                      margin > 0 ? number_duration(margin).text : ""));
    }
}

static void add_games(Table *facts, const Run *run) {
    const Tally *tally = &run->tally;
    add(facts, "length", "%.1f moves a game, the longest %s",
        (double)tally->moves / (double)tally->games, COUNT(tally->longest));
    add(facts, "distinct", "%s%s of %s games", run->distinct_games > DISTINCT_EXACT ? "about " : "",
        COUNT(run->distinct_games), COUNT(tally->games));
    if (run->plan.paired_seeds && tally->mirrored > 0)
        add(facts, "mirrored", "in %s of %s the players never chose differently",
            COUNT(tally->mirrored), phrase_count(tally_pairs(tally), "pair").text);
    if (run_mostly_repeats(run))
        doubt(add(facts, " ", "most games are repeats; --opening-moves or %s varies them",
                  run->plan.book ? "a longer book" : "--openings"));
    if (tally->bad_pvs[ROLE_A] + tally->bad_pvs[ROLE_B] > 0)
        add(facts, "bad PVs", "with %s of A's moves and %s of B's; --log shows them",
            COUNT(tally->bad_pvs[ROLE_A]), COUNT(tally->bad_pvs[ROLE_B]));
    if (*run_caveat(run).text)
        doubt(add(facts, "note", "%s", run_caveat(run).text));
    add(facts, "checked", "%s moves%s", COUNT(tally->moves),
        run->plan.held_to_list ? ", only against the game's own list" : "");
}

static void add_info(Table *facts, const char *label, json_t *info) {
    AUTO(Text) sums = {0};
    const char *name = NULL;
    json_t *sum = NULL;
    json_object_foreach (info, name, sum)
        text_format(&sums, "%s %.10g, ", name, json_number_value(sum));
    if (sums.length > 0)
        add(facts, label, "%sin all", sums.bytes);
}

static Phrase time_of(double nanoseconds) {
    return isnan(nanoseconds) ? (Phrase){"not timed"} : number_duration(nanoseconds * 1e-9);
}

Table summary_facts(const Run *run) {
    Table facts = table_new("|");
    add_strength(&facts, run);
    add_endings(&facts, run);
    add_controls(&facts, run);
    add_games(&facts, run);
    add_info(&facts, "A's info", run->info[ROLE_A]);
    add_info(&facts, "B's info", run->info[ROLE_B]);
    add(&facts, "speed", "%s games/s on %s, %s in all",
        phrase_rate((double)run->tally.games / run->seconds).text,
        phrase_count((uint64_t)run->threads, "thread").text, number_duration(run->seconds).text);
    add(&facts, "a move", "A %s, B %s", time_of(timing_player(&run->timing, ROLE_A)).text,
        time_of(timing_player(&run->timing, ROLE_B)).text);
    const GeneratorTime time = timing_generator(&run->timing);
    if (time.samples > 0)
        add(&facts, "generator", "mean %s, median %s, 99%% %s; %s moves a call",
            time_of(time.mean).text, time_of(time.median).text, time_of(time.p99).text,
            phrase_rate(time.moves).text);
    return facts;
}

static TableCell *add_test(Table *table, const Run *run) {
    const SequentialTest *test = &run->plan.test;
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const Phrase low = phrase_bound(test, false);
    const Phrase high = phrase_bound(test, true);
    if (!tally_repeats_one_pair(&run->tally))
        table_cell(table, "SPRT of %s against %s: LLR %+.2f, bounds %.2f and %.2f%s", high.text,
                   low.text, run->test.ratio, bounds.lower, bounds.upper, phrase_model(test).text);
    if (run->test.verdict == VERDICT_PASS)
        return table_cell(table, "PASS: A is nearer %s, or above it.", high.text);
    if (run->test.verdict == VERDICT_FAIL && test->no_forfeits && run->tally.forfeits[ROLE_A] > 0)
        return table_cell(table, "FAIL: A forfeited a game.");
    if (run->test.verdict == VERDICT_FAIL)
        return table_cell(table, "FAIL: A is nearer %s, or below it.", low.text);
    if (test_is_disputed(test, &run->tally))
        return table_cell(table, "UNDECIDED: the disputed games could change it.");
    if (test_book_ran_out(test, &run->tally, run->plan.most_points))
        return table_cell(table, "UNDECIDED: the book ran out; the test needs a longer one.");
    const uint64_t needed = test_games_needed(test, &run->tally, run->plan.most_points);
    return needed ? table_cell(table, "UNDECIDED: it needs about %s more games.", COUNT(needed))
                  : table_cell(table, "UNDECIDED: these games cannot settle the test.");
}

Table summary_conclusion(const Run *run) {
    Table table = table_new("");
    const Evidence evidence = run_evidence(run);
    const Finding finding = finding_of(&evidence);
    const Verdict tone = finding.lead && !finding.made_by_faults ? VERDICT_PASS : VERDICT_UNDECIDED;
    AUTO(Text) words = {0};
    run_write_finding(run, &words);
    if (!run_test_has_last_word(run))
        table_cell(&table, "%s", words.bytes)->style = verdict_names[tone];
    if (run->plan.test.active)
        add_test(&table, run)->style =
            verdict_names[run->test.verdict ? run->test.verdict : VERDICT_UNDECIDED];
    return table;
}
