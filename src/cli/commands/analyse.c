#include "base/clock.h"
#include "base/number.h"
#include "bench/analysis/analysis.h"
#include "bench/match/trust.h"
#include "cli/flags/judge_flags.h"
#include "cli/flags/runner_flags.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/views/annotation.h"
#include "cli/views/progress.h"

#include <inttypes.h>
#include <math.h>

static const char *const stage_names[] = {"opening", "middle", "end", "all"};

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

static json_t *player_json(const Replay *replay, const Judge *judge, const PlayerAnalysis *player,
                           Role role) {
    const Game *game = replay->rules.game;
    json_t *json = json_pack("{so}", "name", json_from_text(run_player_name(replay->run, role)));
    json_object_update_new(json, accuracy_json(&player->stages[STAGE_ALL]));
    json_t *stages = json_object();
    for (size_t stage = 0; stage < STAGES; stage++)
        json_put(stages, stage_names[stage], accuracy_json(&player->stages[stage]));
    json_t *costliest = json_array();
    for (size_t i = 0; i < player->costliest_count; i++) {
        const Mistake *mistake = &player->costliest[i];
        json_t *entry = json_pack("{so so}", "game_index", json_from_count(mistake->game), "number",
                                  json_from_count(mistake->number));
        annotation_put_ply(game, &mistake->ply, entry);
        annotation_put(judge, &mistake->ply, &mistake->review, entry);
        json_array_append_new(costliest, entry);
    }
    json_put(json, "stages", stages);
    json_put(json, "costliest", costliest);
    return json;
}

static void print_json(const Replay *replay, const Judge *judge, const Analysis *analysis) {
    json_t *json =
        json_pack("{so so so so}", "run", json_integer(replay->run->id), "game",
                  json_from_text(replay->run->spec.game), "games", json_from_count(analysis->games),
                  "judge", json_from_text(judge->entrant->spec));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        json_put(json, role_names[role],
                 player_json(replay, judge, &analysis->players[role], role));
    output_json(json);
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

static void print_player(const Game *game, const PlayerAnalysis *player) {
    Table table = table_new("lrrrlrl", "  ");
    table_heading(&table, "stage|moves|errors|rate|(95%)|cost a move|(95%)");
    for (size_t stage = 0; stage <= STAGE_ALL; stage++) {
        const Accuracy *accuracy = &player->stages[stage];
        table_cell(&table, "%s", stage_names[stage]);
        table_cell(&table, "%s", number_count(accuracy->moves).text);
        table_cell(&table, "%s", number_count(accuracy->errors).text);
        add_estimate(&table, accuracy->error_rate, 100, 1, "%");
        add_estimate(&table, accuracy->cost, 1, 3, "");
    }
    table_print(&table);
    if (player->costliest_count == 0)
        return;
    output_line("  Its costliest moves:");
    table = table_new("rrllrl", "  ");
    table_heading(&table, "game|move|played|better|cost|position");
    for (size_t i = 0; i < player->costliest_count; i++) {
        const Mistake *mistake = &player->costliest[i];
        char position[STATE_TEXT_SIZE];
        game_format_state(game, &mistake->ply.before, position);
        table_cell(&table, "%" PRIu64, mistake->game);
        table_cell(&table, "%zu", mistake->number);
        table_cell(&table, "%s", ply_move_text(game, &mistake->ply, mistake->ply.move).text);
        table_cell(&table, "%s", ply_move_text(game, &mistake->ply, mistake->review.best).text);
        table_cell(&table, "%.3f", mistake->review.cost);
        table_cell(&table, "%s", position);
    }
    table_print(&table);
}

static void print_text(const Replay *replay, const Judge *judge, const Analysis *analysis) {
    const Run *run = replay->run;
    output_styled(STYLE_BOLD, "Run %" PRId64 ": %s, %s of its %s games", run->id, run->spec.game,
                  number_count(analysis->games).text, number_count(run->tally.games).text);
    char *description = judge_describe(judge);
    output_line("%s", description);
    free(description);
    output_line("Forced moves are left out, and each stage is a third of a game.");
    if (run_mostly_repeats(run))
        output_line("Most of the run's games are repeats, so the rates hold for few positions.");
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        putchar('\n');
        output_styled(STYLE_BOLD, "%s (%c)", run_player_name(run, role), "AB"[role]);
        print_player(replay->rules.game, &analysis->players[role]);
    }
}

static bool analyse(const Args *args, const Replay *replay, const Judge *judge, Error *error) {
    int64_t most = GAMES_DEFAULT;
    int threads = 0;
    if (!args_integer(args, "n", 1, INT64_MAX, &most, error) ||
        !runner_flags_threads(args, &threads, error))
        return false;
    const StoredRun run = {args_database(args), replay};
    const GameSource source = game_source_of_run(&run, (uint64_t)most);
    if (source.games == 0)
        return FAIL_INPUT(error, "run %" PRId64 " has no games to analyse", replay->run->id);
    Progress progress = {.logged_at = clock_seconds()};
    Analysis analysis;
    interrupt_catch();
    const bool ok =
        analysis_run(judge, &source, threads, args_has(args, "quiet") ? NULL : progress_count,
                     &progress, &analysis, error);
    progress_clear(&progress);
    if (ok || (error->kind == ERROR_INTERRUPTED && analysis.games > 0))
        (args_has(args, "json") ? print_json : print_text)(replay, judge, &analysis);
    return ok;
}

static Status analyse_run(const Args *args, Error *error) {
    int64_t id = 0;
    if (!args_operand_integer(args, 0, "RUN", 1, &id, error))
        return status_of(error);
    Store *store = store_open(args_database(args), STORE_READ, error);
    Run *run = store ? store_load_run(store, id, error) : NULL;
    store_close(store);
    Replay replay = {0};
    Judge judge = {0};
    const bool ok = run && trust_lend(run, args->loader, args_has(args, "trust"), error) &&
                    replay_open(&replay, run, error) &&
                    judge_from_args(args, &replay.rules, &judge, error) &&
                    analyse(args, &replay, &judge, error);
    judge_close(&judge);
    replay_close(&replay);
    run_free(run);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag analyse_flags[] = {
    {"n", "N", "how many of the run's games, from the first (default 1000)"},
    FLAG_TRUST,
    {0},
};

const Command analyse_command = {
    .name = "analyse",
    .operands = "RUN",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "have a judge find each player's error rate and costliest moves",
    .example = "arena analyse 1",
    .flags = {analyse_flags, judge_flags, runner_flags},
    .seats_players = true,
    .run = analyse_run,
};
