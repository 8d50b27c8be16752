#include "bench/runner/replay.h"

#include "base/clock.h"
#include "base/version.h"
#include "bench/run/manifest.h"
#include "bench/run/trust.h"

#include <inttypes.h>

json_t *transcript_opening(const Game *game, const Transcript *transcript) {
    const History *history = transcript->history;
    json_t *moves = json_array();
    State state = history ? history->start : transcript->end;
    for (size_t i = 0; history && i < history->opening; i++) {
        const Step *step = &history->steps[i];
        if (!step->is_roll && !game_stake_decision(game, &state, &(Move){0}))
            json_array_append_new(moves, json_from_text(move_text(game, &state, step->move).text));
        step->is_roll ? game->roll(game, &state, step->roll) : game_apply(game, &state, step->move);
    }
    return moves;
}

char *transcript_opening_words(const Game *game, const Transcript *transcript) {
    json_auto_t *moves = transcript_opening(game, transcript);
    Text words = {0};
    for (size_t i = 0; i < json_array_size(moves); i++)
        text_format(&words, "%s%s", i ? ", " : "", json_string_value(json_array_get(moves, i)));
    return text_take(&words);
}

bool replay_open(Replay *replay, const Runner *runner, const Run *run, Error *error) {
    static const Runner none;
    *replay = (Replay){.runner = runner ? runner : &none, .run = run};
    return (!runner || runner->trusts || trust_check(run, false, error)) &&
           match_rules(replay->runner, &run->plan, &replay->rules, error);
}

void replay_close(Replay *replay) {
    referee_free(&replay->referee);
    match_close(replay->match);
    record_free(&replay->record);
    free(replay->transcript.plies);
    text_free(&replay->game.notes);
    *replay = (Replay){0};
}

static void add_ply(void *context, const State *state, Role role, const Reply *reply) {
    Replay *replay = context;
    Transcript *transcript = &replay->transcript;
    transcript->plies = memory_reserve(transcript->plies, &transcript->capacity,
                                       transcript->count + 1, sizeof(Ply));
    Ply *ply = &transcript->plies[transcript->count++];
    memset(&ply->role, 0, sizeof *ply - offsetof(Ply, role));
    game_copy(replay->rules.game, &ply->before, state);
    ply->role = role;
    ply->move = reply->move;
}

static bool open_players(Replay *replay, Error *error) {
    const Plan *plan = &replay->run->plan;
    AUTO(Match) *match = match_inspect(replay->runner, plan, NULL, error);
    if (match && match_has_outside_player(match))
        return FAIL_INPUT(error,
                          "run %" PRId64 " has an outside player and kept no moves, so its games "
                          "cannot be shown",
                          replay->run->id);
    if (!match || !(replay->match = match_open(replay->runner, plan, NULL, error)))
        return false;
    referee_init(&replay->referee, replay->match->entrants[ROLE_A], replay->match->entrants[ROLE_B],
                 plan->seed);
    return true;
}

/* Plays game `index` from the seed, with nothing to compare it with. */
static bool play_from_seed(Replay *replay, uint64_t index, Error *error) {
    if (!replay->match && !open_players(replay, error))
        return false;
    Transcript *transcript = &replay->transcript;
    transcript->count = 0;
    const Observer observer = {.on_move = add_ply, .context = replay};
    if (!referee_play(&replay->referee, index, &observer, &transcript->result))
        return replay->referee.violation.cause == CAUSE_CANCELLED
                   ? FAIL_INTERRUPTED(error)
                   : FAIL_SYSTEM(error, "game %" PRIu64 " could not be played: %s", index,
                                 replay->referee.violation.reason);
    transcript->history = &replay->referee.record.history;
    transcript->end = replay->referee.record.state;
    return true;
}

static bool deal(Replay *replay, uint64_t index, Error *error) {
    if (!replay->record.game)
        replay->record = record_new(replay->rules.game);
    AUTO_FREE Move *scratch = game_new_moves(replay->rules.game);
    return referee_deal(&replay->rules, replay->run->plan.seed, index, scratch, &replay->record,
                        error);
}

/* Returns whether the stored moves are legal with this build's dice, and lead to the result. */
static bool follow_moves(Replay *replay, const StoredGame *stored) {
    const GameResult *result = &stored->record.result;
    Transcript *transcript = &replay->transcript;
    GameRecord *record = &replay->record;
    transcript->history = &record->history;
    transcript->count = 0;
    transcript->result = *result;
    Reply reply = {0};
    size_t at = 0;
    size_t note_at = 0;
    while (record_roll_if_due(record) && move_list_next(&stored->moves, &at, &reply.move) &&
           !record_check(record, reply.move)) {
        add_ply(replay, &record->state, referee_role(stored->index, record->state.turn.side),
                &reply);
        transcript->plies[transcript->count - 1].note = move_notes_next(&stored->notes, &note_at);
        record_play(record, reply.move);
    }
    transcript->end = record->state;
    const bool lost_early = result->forfeiter != ROLE_NONE || ending_is_early(result->ending);
    return at == stored->moves.length && record->moves == result->moves &&
           (record_is_over(record) && result->forfeiter == ROLE_NONE
                ? record_points(record) == (stored->index % 2 ? -result->points : result->points)
                : lost_early);
}

bool replay_stored_game(Replay *replay, const StoredGame *game, Error *error) {
    if (!(game->has_moves ? deal : play_from_seed)(replay, game->index, error))
        return false;
    if (game->has_moves ? follow_moves(replay, game)
                        : replay->transcript.result.hash == game->record.result.hash)
        return true;
    return FAIL_SYSTEM(error,
                       "this build does not reproduce game %" PRIu64 " of run %" PRId64
                       ", which arena %s played: the rules or a player have changed%s",
                       game->index, replay->run->id, replay->run->origin.version,
                       game->has_moves ? ""
                                       : "; --keep-moves makes a run independent of its players");
}

static bool check_recent(Replay *replay, Error *error) {
    const Tally *tally = &replay->run->tally;
    const double deadline = clock_seconds() + 2;
    for (uint64_t index = tally->games; index-- > 0 && tally->games - index <= RECENT_GAMES;) {
        if (!play_from_seed(replay, index, error))
            return false;
        if (replay->transcript.result.hash != tally->recent[index % RECENT_GAMES])
            return FAIL_INPUT(error, "this build does not reproduce the run's game %" PRIu64,
                              index);
        if (clock_seconds() > deadline)
            break;
    }
    return true;
}

/* The transcript points into the notes, so it needs a copy of those. */
static bool keep_row(void *context, const StoredGame *row, Error *error) {
    Replay *replay = context;
    replay->game = *row;
    replay->game.notes = (Text){0};
    text_add_bytes(&replay->game.notes, row->notes.bytes, row->notes.length);
    return replay_stored_game(replay, &replay->game, error);
}

bool replay_load(Replay *replay, Store *store, uint64_t index, Error *error) {
    const Run *run = replay->run;
    if (index >= run->tally.games)
        return FAIL_INPUT(
            error, "run %" PRId64 " has no game %" PRIu64 "; it has %" PRIu64 ", numbered from 0",
            run->id, index, run->tally.games);
    text_free(&replay->game.notes);
    replay->game.index = UINT64_MAX;
    const GameFilter filter = {.run = run->id, .first = index, .limit = 1};
    const bool ok = store_each_game(store, &filter, keep_row, replay, error);
    if (!ok || replay->game.index != UINT64_MAX)
        return ok;
    /* The run kept only a summary: there is no row, but the latest games' hashes remain. */
    replay->checked = replay->checked || check_recent(replay, error);
    if (!replay->checked || !play_from_seed(replay, index, error))
        return false;
    const GameResult result = replay->transcript.result;
    replay->game = (StoredGame){index, .record = {result, .luck = NAN}};
    str_fit(replay->game.ending, sizeof replay->game.ending,
            ending_name(replay->rules.game, result.ending));
    return true;
}

bool replay_reproduces(const Runner *runner, const Run *run, Error *error) {
    AUTO(Replay) replay = {.runner = runner, .run = run};
    return match_rules(runner, &run->plan, &replay.rules, error) && check_recent(&replay, error);
}

/* ---- Resuming ---- */

void resume_recall(const Runner *runner, const Run *run) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        witness_recall(runner->witness, &run->plan, role,
                       run->manifests[role] ? run->manifests[role]
                                            : run->plan.players[role].revision);
}

/* A player that has not been seen goes by its fingerprint. One that has yet to play is as it is. */
static bool check_player(const Runner *runner, const Run *run, const Match *match, Role role,
                         Error *error) {
    const PlayerPlan *player = &run->plan.players[role];
    AUTO(Map) files = {0};
    AUTO_FREE char *seen = witness_manifest(runner->witness, &run->plan, role);
    manifest_read(seen, &files);
    const bool is_seen = player_has_manifest(player) && match->entrants[role]->strategy->separate &&
                         !manifest_unseen(&files) &&
                         (run->manifests[role] || str_equal(run->origin.version, ARENA_VERSION));
    if (witness_check(runner->witness, &run->plan, role, error) &&
        (is_seen || match->entrants[role]->fingerprint == player->fingerprint ||
         FAIL_INPUT(error, "player \"%s\" has changed since, in a file that its spec names",
                    run_player_name(run, role))))
        return true;
    if (run->suite_id)
        error_append(error, "; arena run --reuse keeps the other players' finished matches");
    return false;
}

/* The hash of a game's files that was only guessed proves nothing, but its stored games do. */
static bool check_players(const Runner *runner, const Run *run, Error *error) {
    AUTO(Match) *match = match_inspect(runner, &run->plan, NULL, error);
    resume_recall(runner, run);
    if (!match || !check_player(runner, run, match, ROLE_A, error) ||
        !check_player(runner, run, match, ROLE_B, error))
        return false;
    if (!match_has_outside_player(match))
        return replay_reproduces(runner, run, error);
    if (!run->plan.game_source || !run->plan.game_is_guessed || run->plan.summary_only)
        return true;
    AUTO(Replay) replay = {runner, run, .rules = match->rules};
    bool ok = true;
    for (uint64_t back = 1; ok && back <= RECENT_GAMES && back <= run->tally.games; back++)
        ok = replay_load(&replay, runner->store, run->tally.games - back, error);
    return ok;
}

bool resume_check(const Runner *runner, const Run *run, Error *error) {
    if (store_run_is_live(runner->store, run->id))
        return FAIL_INPUT(error, "run %" PRId64 " is still going in another process", run->id);
    if (!runner->trusts && !trust_check(run, true, error))
        return false;
    return (builder_restore(runner->builder, &run->plan, error) &&
            check_players(runner, run, error)) ||
           FAIL_WITHIN(error, "cannot resume run %" PRId64 ": ", run->id);
}
