#include "bench/suite/suite_play.h"

#include "bench/runner/replay.h"
#include "bench/runner/run_play.h"
#include "bench/store/suites.h"
#include "bench/suite/planner.h"
#include "engine/referee/reserve.h"

Suite *suite_take_up(const Runner *runner, int64_t id, Error *error) {
    AUTO(Suite) *suite = store_claim_suite(runner->store, id, error)
                             ? store_load_entries(runner->store, id, error)
                             : NULL;
    if (!suite)
        return NULL;
    vector_for (entry, &suite->entries) {
        if (!store_open_entry(runner->store, entry, error))
            return NULL;
        if (entry->run)
            resume_recall(runner, entry->run);
        suite_close_entry(suite, entry);
    }
    vector_for (entry, &suite->entries) {
        if (!suite_entry_is_over(entry) &&
            (!store_open_entry(runner->store, entry, error) ||
             (entry->run && !resume_check(runner, entry->run, error))))
            return NULL;
        suite_close_entry(suite, entry);
    }
    return swiss_restore(runner, suite, error) ? TAKE(suite) : NULL;
}

/* ---- Who is withdrawn ----
 * A match that forfeits have spoilt is set aside. They may come of one position that one opponent
 * always reaches, so the player's other matches decide whether it is broken. */

typedef struct {
    size_t sound, spoilt; /* matches */
    size_t forfeits;      /* distinct games, in those that are spoilt */
} Conduct;

typedef struct {
    const Runner *runner;
    Suite *suite;
    Map conducts;            /* by game and player */
    VECTOR(Playing *) begun; /* by entry, as far as any has been; NULL but for those going ahead */
} Session;

/* Whatever has become of them, each is taken up again in its turn. */
static void finish_runs_ahead(Session *session) {
    vector_for (playing, &session->begun)
        if (*playing)
            run_finish(TAKE(*playing), &(Error){0});
}

static Conduct *conduct_of(Session *session, const Run *run, Role role) {
    AUTO_FREE char *key = str_format("%s\n%s", run->plan.game, run_player_name(run, role));
    return map_at(&session->conducts, key, Conduct);
}

static bool is_set_aside(const Suite *suite, const Run *run) {
    return suite->kind == SUITE_MATCHES && run->status == RUN_FAILED && !run->outlasts_forfeits &&
           (run_is_spoilt_by(run, ROLE_A) || run_is_spoilt_by(run, ROLE_B));
}

static bool withdraw(Session *session, const Run *run, Role role, const char *reason,
                     Error *error) {
    finish_runs_ahead(session);
    suite_withdraw(session->suite, run->plan.game, run_player_name(run, role), reason);
    return store_withdraw_entries(session->runner->store, session->suite, error);
}

static bool note_conduct(Session *session, const Run *run, Error *error) {
    const bool aside = is_set_aside(session->suite, run);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        Conduct *conduct = conduct_of(session, run, role);
        conduct->sound +=
            run->status == RUN_DONE && 2 * run->tally.forfeits[role] < run->tally.games;
        if (!aside || !run_is_spoilt_by(run, role))
            continue;
        conduct->spoilt++;
        AUTO(Map) hashes = {0};
        for (uint64_t back = 1; back <= FORFEIT_STREAK_LIMIT && back <= run->tally.games; back++)
            conduct->forfeits += map_add(
                &hashes,
                number_hex(run->tally.recent[(run->tally.games - back) % RECENT_GAMES]).text);
        if (conduct->spoilt > 1 && conduct->spoilt > conduct->sound &&
            conduct->forfeits >= FORFEIT_STREAK_LIMIT &&
            !withdraw(session, run, role, run->failure, error))
            return false;
    }
    return true;
}

/* Withdraws each player of a match that is set aside, if it has played no other soundly. */
static bool withdraw_unsound(Session *session, SuiteEntry *entry, Error *error) {
    if (!store_open_entry(session->runner->store, entry, error))
        return false;
    const Run *run = entry->run;
    const bool aside = run && is_set_aside(session->suite, run);
    bool ok = true;
    for (Role role = ROLE_A; ok && aside && role <= ROLE_B; role++)
        if (run_is_spoilt_by(run, role) && conduct_of(session, run, role)->sound == 0)
            ok = withdraw(session, run, role, run->failure, error);
    suite_close_entry(session->suite, entry);
    return ok;
}

/* ---- Playing ---- */

/* A test may stop at any game, and claimed or distant cores are not the crew's to lend. */
static bool may_overlap(const Session *session, const Run *run) {
    return !session->suite->is_sequential && !session->runner->cluster && !run->plan.test.active &&
           !run->plan.pin;
}

/* None goes past one that must play alone. */
static void start_run_ahead(Session *session, size_t current) {
    const Runner *runner = session->runner;
    const size_t index = session->begun.count;
    if (index >= session->suite->entries.count || index > current + 4 * (size_t)runner->threads ||
        interrupt_requested() || !crew_has_idle(runner->crew))
        return;
    SuiteEntry *entry = &session->suite->entries.items[index];
    const bool is_new = entry->status == RUN_PLANNED &&
                        store_open_entry(runner->store, entry, &(Error){0}) && entry->run &&
                        entry->run->status == RUN_PLANNED;
    if (!is_new || may_overlap(session, entry->run))
        vector_add(&session->begun, is_new ? run_start(runner, entry->run, &(Error){0}) : NULL);
}

static bool play_run(Session *session, size_t index, Playing *playing, Error *error) {
    Run *run = session->suite->entries.items[index].run;
    Error failure = {ERROR_NONE, ""};
    if (!playing && interrupt_requested())
        return runner_interrupted(error);
    playing = playing ? playing : run_start(session->runner, run, &failure);
    while (playing && run_step(playing, RUN_STEP_SECONDS)) {
        for (size_t i = index + 1; i < session->begun.count; i++)
            if (session->begun.items[i] && !run_step(session->begun.items[i], 0))
                run_finish(TAKE(session->begun.items[i]), &(Error){0});
        if (may_overlap(session, run))
            start_run_ahead(session, index);
    }
    if (playing && run_finish(playing, &failure))
        return true;
    if (run->culprit == ROLE_NONE || failure.kind == ERROR_INTERRUPTED) {
        *error = failure;
        return false;
    }
    if (session->suite->kind == SUITE_MATCHES)
        return is_set_aside(session->suite, run) ||
               withdraw(session, run, run->culprit, failure.message, error);
    run->status = RUN_FAILED;
    str_replace(&run->failure, failure.message);
    return store_save_run(session->runner->store, run, error);
}

/* With `to_the_end`, no number of forfeits stops it. */
static bool play_entry(Session *session, size_t index, bool to_the_end, Error *error) {
    Suite *suite = session->suite;
    const Sink *sink = &session->runner->sink;
    SuiteEntry *entry = &suite->entries.items[index];
    bool ok = store_open_entry(session->runner->store, entry, error);
    Run *run = entry->run;
    if (!run)
        return ok;
    run->outlasts_forfeits = to_the_end;
    while (session->begun.count <= index)
        vector_add(&session->begun, NULL);
    Playing *playing = TAKE(session->begun.items[index]);
    if (playing || (run->status != RUN_DONE && !is_set_aside(suite, run))) {
        sink_tell(sink, (Event){EVENT_ENTRY_BEGINS, .suite = suite, .entry = entry});
        ok = play_run(session, index, playing, error);
    }
    ok = ok && note_conduct(session, run, error);
    sink_tell(sink,
              (Event){ok ? EVENT_ENTRY_ENDS : EVENT_ENTRY_STOPS, .suite = suite, .entry = entry});
    suite_close_entry(suite, entry);
    return ok;
}

/* Only its program can say that an option is wrong, and that must be known before any game. */
static bool try_options(const Runner *runner, Plan plan, Role role, Map *tried, Error *error) {
    const PlayerPlan *player = &plan.players[role];
    if (!player->options ||
        !map_add(tried, number_hex(hash_string(player->fingerprint, plan.game)).text))
        return true;
    plan.players[!role] = (PlayerPlan){.spec = (char[]){"random"}};
    AUTO(Match) *match = match_open(runner, &plan, NULL, error);
    return match != NULL;
}

bool suite_begin(const Runner *runner, Suite *suite, Error *error) {
    AUTO(Map) tried = {0};
    vector_for (entry, &suite->entries)
        if (!try_options(runner, entry->plan, ROLE_A, &tried, error) ||
            !try_options(runner, entry->plan, ROLE_B, &tried, error))
            return false;
    suite->origin = runner->origin;
    return store_add_entries(runner->store, suite, error);
}

static bool play_entries(Session *session, Error *error) {
    const Runner *runner = session->runner;
    Suite *suite = session->suite;
    bool ok = true;
    for (size_t i = 0; ok && i <= suite->entries.count; i++) {
        if (i == suite->entries.count && suite->swisses.count > 0)
            ok = swiss_add_round(runner, suite, error) &&
                 (!suite->reuses || reuse_runs(runner, suite, i, NULL, error)) &&
                 store_add_round(runner->store, suite, i, error);
        if (ok && i < suite->entries.count && suite->entries.items[i].status != RUN_WITHDRAWN)
            ok = play_entry(session, i, false, error);
    }
    finish_runs_ahead(session);

    if (suite->kind == SUITE_GATE)
        return ok;
    for (size_t i = 0; ok && i < suite->entries.count; i++)
        ok = suite->entries.items[i].status != RUN_FAILED ||
             withdraw_unsound(session, &suite->entries.items[i], error);
    for (size_t i = 0; ok && i < suite->entries.count; i++)
        ok = suite->entries.items[i].status != RUN_FAILED || play_entry(session, i, true, error);
    return ok;
}

/* What a program writes as it ends is no part of it, and the kept ones have only now ended. */
static bool renew_manifests(const Runner *runner, Suite *suite, Error *error) {
    witness_close_trails(runner->witness);
    bool ok = true;
    for (size_t i = 0; ok && i < suite->entries.count; i++) {
        SuiteEntry *entry = &suite->entries.items[i];
        if (entry->played == 0 || entry->reused)
            continue;
        ok = store_open_entry(runner->store, entry, error) &&
             (!entry->run || !witness_note(runner->witness, entry->run) ||
              store_save_run(runner->store, entry->run, error));
        suite_close_entry(suite, entry);
    }
    return ok;
}

static bool direct(Runner *runner, void *context, Error *error) {
    Session session = {runner, .suite = context};
    Reserve reserve = {0};
    runner->reserve = session.suite->is_sequential ? NULL : &reserve;
    const bool ok = play_entries(&session, error);
    map_free(&session.conducts);
    vector_free(&session.begun);
    return (!reserve_empty(&reserve) ||
            renew_manifests(runner, session.suite, ok ? error : &(Error){0})) &&
           ok;
}

bool suite_play(const Runner *runner, Suite *suite, Error *error) {
    const bool played = (suite->id || suite_begin(runner, suite, error)) &&
                        store_claim_suite(runner->store, suite->id, error) &&
                        crew_direct(runner, direct, suite, error);
    if (played || suite->kind != SUITE_GATE)
        return played;
    vector_for (entry, &suite->entries) {
        entry->run = entry->run ? entry->run : run_new(&entry->plan);
        if (entry->run->status != RUN_DONE && !entry->run->failure)
            str_replace(&entry->run->failure, error->message);
    }
    return false;
}
