#include "base/table.h"
#include "cli/flags.h"
#include "cli/judging.h"
#include "cli/print.h"
#include "engine/game/registry.h"

static bool can_rank(const Accessories *accessories) {
    return accessories->rank != NULL;
}

/* Adds a move to both forms of the list. `best` is the first, if they are ranked, or NULL. */
static void add_move(const GameRecord *record, const RankedMove *move, const RankedMove *best,
                     json_t *list, Table *table) {
    const Game *game = record->game;
    const MoveText text = move_text(game, &record->state, move->move);
    State after;
    game_after(game, &after, &record->state, move->move);
    json_t *json =
        json_pack("{ss ss}", "move", text.text, "position", state_text(game, &after).text);
    json_array_append_new(list, json);
    if (!best) {
        table_cells(table, text.text, state_text(game, &after).text);
        return;
    }
    json_put(json, "equity", json_real(move->equity));
    json_put(json, "plies", json_integer(move->depth));
    json_put(json, "chances", annotation_chances(game_accessories(game)->analyser, move->chances));
    table_cells(table, text.text);
    table_cell(table, "%+.3f", move->equity);
    table_cell(table, "%.3f", best->equity - move->equity);
    table_cell(table, "%.1f%%", 100 * move->chances[0]);
    table_cell(table, "%d", (int)move->depth);
}

static bool show_moves(const Args *args, const Rules *rules, const GameRecord *record,
                       Error *error) {
    const Game *game = rules->game;
    const bool by_rank = args_has(args, "rank");
    if (!record_is_over(record) && record->state.turn.phase != PHASE_MOVE)
        return FAIL_INPUT(error, "the moves of %s depend on the roll; add --dice %s", game->name,
                          rules->source ? "OUTCOME" : "3,1");
    if (by_rank && !can_rank(game_accessories(game)))
        return FAIL_INPUT(error, "--rank is only for %s", game_names_with(can_rank).text);
    AUTO_FREE Move *moves = game_new_moves(game);
    const size_t count = record_is_over(record) ? 0 : record_legal_moves(record, moves);
    AUTO_FREE RankedMove *best = by_rank ? memory_new(count + 1, sizeof *best) : NULL;
    if (best && count > 0 && !game_accessories(game)->rank(game, &record->state, best, error))
        return false;
    json_auto_t *list = json_array();
    AUTO(Table) table = table_new(best ? "move|>equity|>behind|>wins|>plies" : "|");
    for (size_t i = 0; i < count; i++)
        add_move(record, best ? &best[i] : &(RankedMove){.move = moves[i]}, best, list, &table);
    if (!rules_are_sound(rules, error))
        return false;
    if (args_has(args, "json")) {
        print_json(TAKE(list));
        return true;
    }
    position_print(game, &record->state);
    if (count > 0)
        print_line("%zu legal move%s:", count, count == 1 ? "" : "s");
    else if (record->ending == ENDING_REPETITION)
        print_line("The game is over: this position has come up for the third time.");
    else
        print_line("The game is over.");
    table_print(&table, "  ");
    return true;
}

static Status moves_run(const Args *args, Error *error) {
    Rules rules;
    AUTO(GameRecord) record = {0};
    const bool ok = position_from_args(args, &rules, &record, error) &&
                    show_moves(args, &rules, &record, error);
    return ok ? STATUS_DONE : status_of(error);
}

const Command moves_command = {
    .name = "moves",
    .group = TO_TRY,
    .summary = "list the legal moves in a position, and where each leads",
    .example = "arena moves --game checkers --after '11-15 22-18'",
    .flags = {position_flags,
              (const Flag[]){
                  {"rank", NULL, "the best first, with equities, in a game that has an expert"},
                  FLAG_JSON,
                  {0}}},
    .run = moves_run,
};
