#include "bench/run/run.h"

#include "bench/stats/phrases.h"
#include "engine/game/registry.h"

#include <inttypes.h>

const char *const run_status_names[6] = {"planned",     "running", "done",
                                         "interrupted", "failed",  "withdrawn"};

Run *run_new(const Plan *plan) {
    Run *run = memory_new(1, sizeof *run);
    origin_new_uuid(run->uuid);
    run->plan = plan_copy(plan);
    run->culprit = ROLE_NONE;
    run->test.ratio = plan->test.active ? 0 : NAN;
    run_set_book(run, plan->book);
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    plan_free(&run->plan);
    free(run->manifests[ROLE_A]);
    free(run->manifests[ROLE_B]);
    json_decref(run->info[ROLE_A]);
    json_decref(run->info[ROLE_B]);
    free(run->failure);
    free(run);
}

void run_set_book(Run *run, Book *book) {
    Book *before = run->plan.book;
    run->plan.book = book_share(book);
    if (book)
        book_cut_for(book, run->plan.game);
    const uint64_t lines = book ? book->lines : 0;
    /* If a pair takes two lines, an odd book is next played from the other seats. */
    run->tally.rounds.lines = run->plan.own_openings && lines % 2 == 0 ? lines / 2 : lines;
    book_release(before);
}

TracePoint run_trace_point(const Run *run) {
    const Estimate score = tally_score(&run->tally);
    return (TracePoint){run->tally.games, (float)score.value, (float)score.low, (float)score.high,
                        (float)run->test.ratio};
}

static bool awaits_speed(const Run *run) {
    return run->plan.test.speed_margin > 0 && run->slowdown.verdict == VERDICT_NONE;
}

Verdict run_verdict(const Run *run) {
    if (run->test.verdict == VERDICT_NONE || awaits_speed(run))
        return VERDICT_NONE;
    return run->slowdown.verdict > run->test.verdict ? run->slowdown.verdict : run->test.verdict;
}

bool run_is_complete(const Run *run) {
    return run->tally.games >= run->plan.games ||
           (run->test.verdict != VERDICT_NONE && !awaits_speed(run));
}

const char *run_player_name(const Run *run, Role role) {
    return player_plan_name(&run->plan.players[role]);
}

void run_name_endings(const Run *run, const char *names[ENDINGS]) {
    const Game *game = game_of_spec(run->plan.game);
    for (Ending ending = ENDING_RULES; ending != ENDINGS; ending++) {
        const char *known = ending_name(game, ending);
        names[ending] = known ? known : ending_name(NULL, ENDING_RULES);
    }
}

Evidence run_evidence(const Run *run) {
    return evidence_of(&run->tally, run->plan.most_points,
                       game_is_for_points(game_of_spec(run->plan.game)), run->plan.luck_adjust);
}

bool run_test_has_last_word(const Run *run) {
    const Evidence evidence = run_evidence(run);
    const Finding finding = finding_of(&evidence);
    return run->plan.test.active && finding.kind < FOUND_TOO_FEW && !finding.made_by_faults;
}

Role run_leader(const Run *run) {
    const Evidence evidence = run_evidence(run);
    const int lead = finding_of(&evidence).lead;
    return lead > 0 ? ROLE_A : lead < 0 ? ROLE_B : ROLE_NONE;
}

void run_write_finding(const Run *run, Text *text) {
    const Evidence evidence = run_evidence(run);
    finding_write(&evidence,
                  (const char *[]){run_player_name(run, ROLE_A), run_player_name(run, ROLE_B)},
                  text);
    if (run_leader(run) != ROLE_NONE && run_samples_top_of_book(run))
        text_add(text, " on those lines of the book");
    text_add_char(text, '.');
}

bool run_is_spoilt_by(const Run *run, Role role) {
    const Tally *tally = &run->tally;
    return tally->forfeit_streak[role] >= FORFEIT_STREAK_LIMIT ||
           (tally_both_forfeit(tally) &&
            (tally->games >= FORFEIT_STREAK_LIMIT || tally->games == run->plan.games));
}

bool run_samples_top_of_book(const Run *run) {
    return run->plan.openings_order == ORDER_FILE &&
           (run->tally.games + 1) / 2 < run->tally.rounds.lines;
}

static void write_book_caveat(const Run *run, Text *text) {
    const Tally *tally = &run->tally;
    const uint64_t lines = tally->rounds.lines;
    const double inflation = tally_inflation(tally, METRIC_SCORE);
    if (tally->games > 0 && run_samples_top_of_book(run)) {
        const uint64_t skipped = plan_skipped_lines(&run->plan) % lines;
        text_format(text,
                    "this covers only lines %s to %s of the book's %s; --openings-order random "
                    "samples all of it",
                    number_count(skipped + 1).text,
                    number_count((skipped + (tally->games - 1) / 2) % lines + 1).text,
                    number_count(lines).text);
    } else if (inflation > 1.1)
        text_format(
            text,
            "the book's %s lines were played over again, so these games count as %s; a "
            "longer book would tell more",
            number_count(lines).text,
            number_count(2 * (uint64_t)((double)tally_pairs(tally) / inflation + 0.5)).text);
}

Caveat run_caveat(const Run *run) {
    AUTO(Text) text = {0};
    write_book_caveat(run, &text);
    if (run->tally.disputed > 0)
        text_format(&text, "%sin %s a player's own count names another winner",
                    text.length ? "; " : "", phrase_count(run->tally.disputed, "game").text);
    if (run->tally.disputed > 0 && run->id > 0 && !run->plan.summary_only)
        text_format(&text, " (arena games %" PRId64 " --disputed)", run->id);
    if (run->tally.unconfirmed > 0)
        text_format(
            &text,
            "%sin %s the loser gave no count of its own, so it may have thought itself ahead",
            text.length ? "; " : "", phrase_count(run->tally.unconfirmed, "game").text);
    Caveat caveat;
    str_fit(caveat.text, sizeof caveat.text, text_string(&text));
    return caveat;
}

bool run_has_games(const Run *run, Error *error) {
    return !run->plan.summary_only ||
           FAIL_INPUT(error, "run %" PRId64 " stored only a summary, not its games", run->id);
}
