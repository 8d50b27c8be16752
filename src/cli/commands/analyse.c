#include "base/clock.h"
#include "base/number.h"
#include "bench/analysis/analysis.h"
#include "bench/match/trust.h"
#include "bench/stats/phrases.h"
#include "cli/flags/judge_flags.h"
#include "cli/flags/runner_flags.h"
#include "cli/print.h"
#include "cli/table.h"
#include "cli/views/annotation.h"
#include "cli/views/progress.h"

#include <inttypes.h>
#include <math.h>

static const char *const stage_names[] = {"opening", "middle", "end", "all", "checkers", "cube"};

/* What is analysed: a stored run, or else a file of games. */
typedef struct {
    const Run *run;
    const char *path;
    const RecordedGames *file;
    const Rules *rules;
    const char *names[2];
} Subject;

static json_t *estimate_json(Estimate estimate) {
    return json_pack("{so so so}", "value", json_from_real(estimate.value), "low",
                     json_from_real(estimate.low), "high", json_from_real(estimate.high));
}

static json_t *accuracy_json(const Accuracy *accuracy) {
    return json_pack("{so so so so}", "moves", json_from_count(accuracy->moves), "errors",
                     json_from_count(accuracy->errors), "error_rate",
                     estimate_json(accuracy->error_rate), "cost_per_move",
                     estimate_json(accuracy->cost));
}

static json_t *player_json(const Subject *subject, const Judge *judge, const PlayerAnalysis *player,
                           Role role) {
    const Game *game = subject->rules->game;
    json_t *json = json_pack("{so}", "name", json_from_text(subject->names[role]));
    json_object_update_new(json, accuracy_json(&player->stages[STAGE_ALL]));
    json_t *stages = json_object();
    for (size_t stage = 0; stage < STAGES; stage++)
        json_put(stages, stage_names[stage], accuracy_json(&player->stages[stage]));
    json_t *costliest = json_array();
    for (size_t i = 0; i < player->costliest_count; i++) {
        const Mistake *mistake = &player->costliest[i];
        json_t *entry = json_pack("{so so}", "game_index", json_from_count(mistake->game), "number",
                                  json_from_count(mistake->number));
        if (subject->file)
            json_put(entry, "line", json_from_count(mistake->ply.line));
        annotation_put_ply(game, &mistake->ply, entry);
        annotation_put(judge, &mistake->ply, &mistake->review, entry);
        json_array_append_new(costliest, entry);
    }
    json_put(json, "stages", stages);
    for (size_t kind = KIND_PLAY; game->unstaked && kind <= KIND_STAKES; kind++)
        json_put(json, stage_names[kind], accuracy_json(&player->stages[kind]));
    if (game->unstaked)
        json_put(json, "luck", json_real(player->luck));
    if (subject->file)
        json_put(json, "points", json_from_count(subject->file->points[role]));
    json_put(json, "costliest", costliest);
    return json;
}

static void print_as_json(const Subject *subject, const Judge *judge, const Analysis *analysis) {
    json_t *json = json_pack(
        "{so so so so}", subject->run ? "run" : "file",
        subject->run ? json_integer(subject->run->id) : json_from_text(subject->path), "game",
        json_from_text(subject->run ? subject->run->spec.game : subject->rules->spec), "games",
        json_from_count(analysis->games), "judge", json_from_text(judge->entrant->spec));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        json_put(json, role_names[role],
                 player_json(subject, judge, &analysis->players[role], role));
    print_json(json);
}

static void add_estimate(Table *table, Estimate estimate, double scale, int decimals,
                         const char *unit) {
    if (isnan(estimate.value))
        table_cell(table, "-");
    else
        table_cell(table, "%.*f%s", decimals, scale * estimate.value, unit);
    if (isnan(estimate.low))
        table_cell(table, "%s", "");
    else
        table_cell(table, "(%.*f to %.*f)", decimals, scale * estimate.low, decimals,
                   scale * estimate.high);
}

static void print_accuracies(const Game *game, const PlayerAnalysis *player) {
    Table table = table_new("lrrrlrl", "  ");
    table_heading(&table, game->unstaked ? "of|decisions|errors|share|(95%)|error rate|(95%)"
                                         : "stage|moves|errors|rate|(95%)|cost a move|(95%)");
    for (size_t stage = 0; stage < (game->unstaked ? SELECTIONS : KIND_PLAY); stage++) {
        const Accuracy *accuracy = &player->stages[stage];
        table_cell(&table, "%s", stage_names[stage]);
        table_cell(&table, "%s", number_count(accuracy->moves).text);
        table_cell(&table, "%s", number_count(accuracy->errors).text);
        const bool too_few = game->unstaked && isnan(accuracy->cost.low); /* as in one match */
        const Estimate share = accuracy->error_rate;
        add_estimate(&table, too_few ? (Estimate){share.value, NAN, NAN} : share, 100, 1, "%");
        add_estimate(&table, accuracy->cost, game->unstaked ? 1000 : 1, game->unstaked ? 1 : 3, "");
    }
    table_print(&table);
    if (game->unstaked && game->most_points == 1)
        print_line("  Its rolls were worth %+.1f%% of a match in all.", 50 * player->luck);
    else if (game->unstaked)
        print_line("  Its rolls were worth %+.2f points in all.", player->luck);
}

static void print_costliest(const Subject *subject, const PlayerAnalysis *player) {
    const Game *game = subject->rules->game;
    print_line("  Its costliest moves:");
    Table table = table_new("rrllrl", "  ");
    table_heading(&table, subject->file ? "game|line|played|better|cost|position"
                                        : "game|move|played|better|cost|position");
    for (size_t i = 0; i < player->costliest_count; i++) {
        const Mistake *mistake = &player->costliest[i];
        char position[STATE_TEXT_SIZE];
        char roll[MOVE_TEXT_SIZE] = "";
        game_format_state(game, &mistake->ply.before, position);
        if (game->unstaked && mistake->review.roll) /* which such a position does not spell out */
            game->format_roll(game, mistake->review.roll, roll);
        table_cell(&table, "%" PRIu64, mistake->game + (subject->file != NULL));
        table_cell(&table, "%zu", subject->file ? mistake->ply.line : mistake->number);
        table_cell(&table, "%s%s%s", roll, *roll ? ": " : "",
                   ply_move_text(game, &mistake->ply, mistake->ply.move).text);
        table_cell(&table, "%s", ply_move_text(game, &mistake->ply, mistake->review.best).text);
        table_cell(&table, "%.3f", mistake->review.cost);
        table_cell(&table, "%s", position);
    }
    table_print(&table);
}

static void print_text(const Subject *subject, const Judge *judge, const Analysis *analysis) {
    const Run *run = subject->run;
    const RecordedGames *file = subject->file;
    if (run)
        print_styled(STYLE_BOLD, "Run %" PRId64 ": %s, %s of its %s games", run->id, run->spec.game,
                     number_count(analysis->games).text, number_count(run->tally.games).text);
    if (file)
        print_styled(STYLE_BOLD, "%s: %s, %s of its %s; the score is %" PRIu64 "-%" PRIu64,
                     subject->path, file->rules.spec, number_count(analysis->games).text,
                     phrase_count(file->count, "game").text, file->points[ROLE_A],
                     file->points[ROLE_B]);
    char *description = judge_describe(judge);
    print_line("%s", description);
    free(description);
    print_line("Forced moves are left out, and each stage is a third of a game.");
    if (subject->rules->game->unstaked)
        print_line("An error rate is the equity lost in 1,000 decisions; a "
                   "PR is about half.");
    if (run && run_mostly_repeats(run))
        print_line("Most of the run's games are repeats, so the rates hold for few positions.");
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        putchar('\n');
        print_styled(STYLE_BOLD, "%s (%c)", subject->names[role], "AB"[role]);
        print_accuracies(subject->rules->game, &analysis->players[role]);
        if (analysis->players[role].costliest_count > 0)
            print_costliest(subject, &analysis->players[role]);
    }
}

static bool analyse(const Args *args, const Subject *subject, const GameSource *source,
                    Error *error) {
    int threads = 0;
    Judge judge = {0};
    Analysis analysis = {0};
    bool ok = runner_flags_threads(args, &threads, error) &&
              judge_from_args(args, subject->rules, &judge, error);
    if (ok) {
        Progress progress = {.logged_at = clock_seconds()};
        interrupt_catch();
        ok = analysis_run(&judge, source, threads, args_has(args, "quiet") ? NULL : progress_count,
                          &progress, &analysis, error);
        progress_clear(&progress);
    }
    if (ok || (error->kind == ERROR_INTERRUPTED && analysis.games > 0))
        (args_has(args, "json") ? print_as_json : print_text)(subject, &judge, &analysis);
    judge_close(&judge);
    return ok;
}

static bool analyse_replay(const Args *args, const Replay *replay, uint64_t most, Error *error) {
    const Run *run = replay->run;
    const StoredRun stored = {args_database(args), replay};
    const GameSource source = game_source_of_run(&stored, most);
    const Subject subject = {.run = run,
                             .rules = &replay->rules,
                             .names = {run_player_name(run, ROLE_A), run_player_name(run, ROLE_B)}};
    return source.games > 0 ? analyse(args, &subject, &source, error)
                            : FAIL_INPUT(error, "run %" PRId64 " has no games to analyse", run->id);
}

static bool analyse_stored(const Args *args, uint64_t most, Error *error) {
    int64_t id = 0;
    if (args_has(args, "game"))
        return FAIL_INPUT(error, "--game is for a file; a run knows its own");
    if (!args_operand_integer(args, 0, "RUN", 1, &id, error))
        return false;
    Store *store = args_open_store(args, STORE_READ, error);
    Run *run = store ? store_load_run(store, id, error) : NULL;
    store_close(store);
    Replay replay = {0};
    const bool ok = run && trust_lend(run, args->loader, args_has(args, "trust"), error) &&
                    replay_open(&replay, run, error) && analyse_replay(args, &replay, most, error);
    replay_close(&replay);
    run_free(run);
    return ok;
}

static bool analyse_file(const Args *args, const char *path, uint64_t most, Error *error) {
    RecordedGames games;
    bool ok = recorded_games_read(path, args_text(args, "game"), &games, error);
    if (ok) {
        for (char *rest = games.warnings.bytes; rest && *rest;)
            print_warning("%s: %s", path, strsep(&rest, "\n"));
        const GameSource source = game_source_of_file(&games, most);
        const Subject subject = {
            NULL, path, &games, &games.rules, {games.names[ROLE_A], games.names[ROLE_B]}};
        ok = analyse(args, &subject, &source, error);
    }
    recorded_games_free(&games);
    return ok;
}

static Status analyse_run(const Args *args, Error *error) {
    const char *operand = args->operands[0];
    const bool is_number = !operand[strspn(operand, "+-0123456789")];
    uint64_t most = GAMES_DEFAULT;
    const bool ok =
        args_count(args, "n", 1, INT64_MAX, &most, error) &&
        (is_number ? analyse_stored(args, most, error) : analyse_file(args, operand, most, error));
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag analyse_flags[] = {
    {"n", "N", "how many of the games, from the first (default 1000)"},
    {"game", "GAME", "the rules of a file's games, where it does not tell them"},
    FLAG_TRUST,
    {0},
};

const Command analyse_command = {
    .name = "analyse",
    .group = TO_IMPROVE,
    .operands = "RUN|FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "have a judge find each player's error rate and costliest moves",
    .example = "arena analyse 1",
    .flags = {analyse_flags, judge_flags, runner_flags},
    .seats_players = true,
    .run = analyse_run,
};
