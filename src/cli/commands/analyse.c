#include "base/table.h"
#include "bench/analysis/analysis.h"
#include "bench/stats/phrases.h"
#include "cli/command.h"
#include "cli/judging.h"
#include "cli/print.h"
#include "engine/game/registry.h"

#include <inttypes.h>

static const char *selection_name(const Game *game, size_t selection) {
    const Accessories *own = game_accessories(game);
    const char *names[] = {"opening", "middle", "end", "all", own->play_name, own->stakes_name};
    return names[selection];
}

static const char *player_name(const GameSource *source, Role role) {
    return source->file ? source->file->names[role] : run_player_name(source->run, role);
}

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

static json_t *player_json(const GameSource *source, const Judge *judge,
                           const PlayerAnalysis *player, Role role) {
    const Game *game = source->rules->game;
    json_t *json = json_pack("{so sb}", "name", json_from_text(player_name(source, role)), "judged",
                             !judge->plays[role]);
    json_object_update_new(json, accuracy_json(&player->stages[STAGE_ALL]));
    json_t *stages = json_object();
    for (size_t stage = 0; stage < GAME_STAGES; stage++)
        json_put(stages, selection_name(game, stage), accuracy_json(&player->stages[stage]));
    json_t *costliest = json_array();
    for (size_t i = 0; i < player->costliest_count; i++) {
        const Mistake *mistake = &player->costliest[i];
        json_t *entry = json_pack("{so so}", "game_index", json_from_count(mistake->game), "number",
                                  json_from_count(mistake->number));
        if (source->file)
            json_put(entry, "line", json_from_count(mistake->ply.line));
        annotation_put_ply(game, &mistake->ply, entry);
        annotation_put(judge, &mistake->ply, &mistake->review, entry);
        json_array_append_new(costliest, entry);
    }
    json_put(json, "stages", stages);
    for (size_t kind = KIND_PLAY; game->unstaked && kind <= KIND_STAKES; kind++)
        json_put(json, selection_name(game, kind), accuracy_json(&player->stages[kind]));
    if (game->unstaked)
        json_put(json, "luck", json_real(player->luck));
    if (source->file)
        json_put(json, "points", json_from_count(source->file->points[role]));
    json_put(json, "costliest", costliest);
    return json;
}

static void print_as_json(const GameSource *source, const Judge *judge, const Analysis *analysis) {
    json_t *json = json_pack(
        "{so so so so}", source->run ? "run" : "file",
        source->run ? json_integer(source->run->id) : json_from_text(source->file->path), "game",
        json_from_text(source->run ? source->run->plan.game : source->rules->spec), "games",
        json_from_count(analysis->games), "judge", json_from_text(judge->entrant->spec));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        json_put(json, role_names[role],
                 player_json(source, judge, &analysis->players[role], role));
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
    AUTO(Table) table =
        table_new(game->unstaked ? "of|>decisions|>errors|>share|(95%)|>error rate|(95%)"
                                 : "stage|>moves|>errors|>rate|(95%)|>cost a move|(95%)");
    for (size_t stage = 0; stage < (game->unstaked ? SELECTIONS : KIND_PLAY); stage++) {
        const Accuracy *accuracy = &player->stages[stage];
        table_cells(&table, selection_name(game, stage), number_count(accuracy->moves).text,
                    number_count(accuracy->errors).text);
        const bool too_few = game->unstaked && isnan(accuracy->cost.low); /* as in one match */
        const Estimate share = accuracy->error_rate;
        add_estimate(&table, too_few ? (Estimate){share.value, NAN, NAN} : share, 100, 1, "%");
        add_estimate(&table, accuracy->cost, game->unstaked ? 1000 : 1, game->unstaked ? 1 : 3, "");
    }
    table_print(&table, "  ");
    if (game->unstaked && game->most_points == 1)
        print_line("  Its rolls were worth %+.1f%% of a match in all.", 50 * player->luck);
    else if (game->unstaked)
        print_line("  Its rolls were worth %+.2f points in all.", player->luck);
}

static void print_costliest(const GameSource *source, const PlayerAnalysis *player) {
    const Game *game = source->rules->game;
    print_line("  Its costliest moves:");
    AUTO(Table) table = table_new(source->file ? ">game|>line|played|better|>cost|position"
                                               : ">game|>move|played|better|>cost|position");
    for (size_t i = 0; i < player->costliest_count; i++) {
        const Mistake *mistake = &player->costliest[i];
        const Roll roll = game->unstaked ? mistake->review.roll : 0; /* which no position has */
        table_cell(&table, "%" PRIu64, mistake->game + (source->file != NULL));
        table_cell(&table, "%zu", source->file ? mistake->ply.line : mistake->number);
        table_cell(&table, "%s%s%s", roll ? roll_text(game, roll).text : "", roll ? ": " : "",
                   move_text(game, &mistake->ply.before, mistake->ply.move).text);
        table_cell(&table, "%s", move_text(game, &mistake->ply.before, mistake->review.best).text);
        table_cell(&table, "%.3f", mistake->review.cost);
        table_cell(&table, "%s", state_text(game, &mistake->ply.before).text);
    }
    table_print(&table, "  ");
}

static void print_text(const GameSource *source, const Judge *judge, const Analysis *analysis) {
    const Run *run = source->run;
    const RecordedGames *file = source->file;
    if (run)
        print_styled(STYLE_BOLD, "Run %" PRId64 ": %s, %s of its %s games", run->id, run->plan.game,
                     number_count(analysis->games).text, number_count(run->tally.games).text);
    if (file)
        print_styled(STYLE_BOLD, "%s: %s, %s of its %s; the score is %" PRIu64 "-%" PRIu64,
                     source->file->path, file->rules.spec, number_count(analysis->games).text,
                     phrase_count(file->games.count, "game").text, file->points[ROLE_A],
                     file->points[ROLE_B]);
    AUTO_FREE char *description = judge_describe(judge);
    print_line("%s", description);
    print_line("Forced moves are left out, and each stage is a third of a game.");
    if (source->rules->game->unstaked)
        print_line("An error rate is the equity lost in 1,000 decisions; a PR is about half.");
    if (run && run_mostly_repeats(run))
        print_line("Most of the run's games are repeats, so the rates hold for few positions.");
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        if (judge->plays[role])
            continue;
        putchar('\n');
        print_styled(STYLE_BOLD, "%s (%c)", player_name(source, role), "AB"[role]);
        print_accuracies(source->rules->game, &analysis->players[role]);
        if (analysis->players[role].costliest_count > 0)
            print_costliest(source, &analysis->players[role]);
    }
}

static bool analyse(const Args *args, GameSource source, Error *error) {
    uint64_t most = GAMES_DEFAULT;
    int threads = 0;
    AUTO(Judge) judge = {0};
    if (!args_count(args, "n", 1, INT64_MAX, &most, error) ||
        !args_threads(args, &threads, error) ||
        !judge_from_args(args, source.rules, source.run, &judge, error))
        return false;
    source.count = source.count < most ? source.count : most;
    source.runner = args->runner;
    Analysis analysis;
    interrupt_catch();
    const bool ok = analysis_run(&judge, &source, threads, &analysis, error);
    sink_tell(&args->runner->sink, (Event){.kind = EVENT_PLAY_ENDS});
    if (ok || (error->kind == ERROR_INTERRUPTED && analysis.games > 0))
        (args_has(args, "json") ? print_as_json : print_text)(&source, &judge, &analysis);
    return ok;
}

static bool analyse_stored(const Args *args, Error *error) {
    int64_t id = 0;
    if (args_has(args, "game"))
        return FAIL_INPUT(error, "--game is for a file; a run knows its own");
    if (!args_operand_integer(args, 0, "RUN", 1, &id, error))
        return false;
    AUTO(Store) *store = args_open_store(args, STORE_READ, error);
    AUTO(Run) *run = store ? store_load_run(store, id, error) : NULL;
    AUTO(Replay) replay = {0};
    if (!run || !replay_open(&replay, args->runner, run, error))
        return false;
    if (run->tally.games == 0)
        return FAIL_INPUT(error, "run %" PRId64 " has no games to analyse", id);
    return analyse(args, (GameSource){&replay.rules, run->tally.games, .run = run}, error);
}

static bool analyse_file(const Args *args, Error *error) {
    const char *path = args->operands[0];
    AUTO(RecordedGames) file = {0};
    if (!recorded_games_read(path, args_text(args, "game"), &file, error))
        return false;
    for (char *rest = file.warnings.bytes; rest && *rest;)
        print_warning("%s: %s", path, strsep(&rest, "\n"));
    return analyse(args, (GameSource){&file.rules, file.games.count, .file = &file}, error);
}

static Status analyse_run(const Args *args, Error *error) {
    const char *operand = args->operands[0];
    const bool is_number = !operand[strspn(operand, "+-0123456789")];
    const bool ok = (is_number ? analyse_stored : analyse_file)(args, error);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag analyse_flags[] = {
    {"n", "N", "how many of the games, from the first (default 1000)"},
    {"game", "GAME", "the rules of a file's games, whatever it says of them"},
    FLAG_TRUST,
    {0},
};

const Command analyse_command = {
    .name = "analyse",
    .group = TO_IMPROVE,
    .operands = "RUN|FILE",
    .summary = "have a judge find each player's error rate and costliest moves",
    .example = "arena analyse 1",
    .flags = {analyse_flags, judge_flags, runner_flags},
    .seats_players = true,
    .run = analyse_run,
};
