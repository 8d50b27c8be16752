#include "base/table.h"
#include "cli/flags.h"
#include "cli/judging.h"
#include "cli/print.h"
#include "engine/game/registry.h"

static json_t *move_json(const Game *game, const State *state, Move move) {
    State after;
    game_after(game, &after, state, move);
    return json_pack("{ss ss}", "move", move_text(game, state, move).text, "position",
                     state_text(game, &after).text);
}

static json_t *ranked_json(const Game *game, const State *state, const RankedMove *ranked) {
    json_t *json = move_json(game, state, ranked->move);
    json_put(json, "equity", json_real(ranked->equity));
    json_put(json, "plies", json_integer(ranked->depth));
    json_put(json, "chances",
             annotation_chances(game_accessories(game)->analyser, ranked->chances));
    return json;
}

static bool can_rank(const Accessories *accessories) {
    return accessories->rank != NULL;
}

/* NULL on failure. */
static json_t *list_moves(const GameRecord *record, bool by_rank, Error *error) {
    const Game *game = record->game;
    const State *state = &record->state;
    AUTO_FREE Move *moves = game_new_moves(game);
    const size_t count = record_is_over(record) ? 0 : record_legal_moves(record, moves);
    AUTO_FREE RankedMove *ranked = memory_new(count + 1, sizeof *ranked);
    if (by_rank && count > 0 && !game_accessories(game)->rank(game, state, ranked, error))
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, by_rank ? ranked_json(game, state, &ranked[i])
                                            : move_json(game, state, moves[i]));
    return list;
}

static Table plain_table(const json_t *list) {
    Table table = table_new("|");
    for (size_t i = 0; i < json_array_size(list); i++) {
        table_cell(&table, "%s", json_text_at(json_array_get(list, i), "move"));
        table_cell(&table, "%s", json_text_at(json_array_get(list, i), "position"));
    }
    return table;
}

static Table ranked_table(const json_t *list) {
    Table table = table_new("move|>equity|>behind|>wins|>plies");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *move = json_array_get(list, i);
        const double equity = json_real_at(move, "equity");
        table_cell(&table, "%s", json_text_at(move, "move"));
        table_cell(&table, "%+.3f", equity);
        table_cell(&table, "%.3f", json_real_at(json_array_get(list, 0), "equity") - equity);
        table_cell(&table, "%.1f%%", 100 * json_real_at(json_object_get(move, "chances"), "win"));
        table_cell(&table, "%d", (int)json_count_at(move, "plies"));
    }
    return table;
}

static void print_moves(const GameRecord *record, const json_t *list, bool by_rank) {
    const size_t count = json_array_size(list);
    AUTO(Table) table = by_rank ? ranked_table(list) : plain_table(list);
    position_print(record->game, &record->state);
    if (count == 0)
        print_line("The game is over%s.", record->ending == ENDING_REPETITION
                                              ? ": this position has come up for the third time"
                                              : "");
    else
        print_line("%zu legal move%s:", count, count == 1 ? "" : "s");
    table_print(&table, "  ");
}

static bool show_moves(const Args *args, Error *error) {
    Rules rules;
    AUTO(GameRecord) record = {0};
    if (!position_from_args(args, &rules, &record, error))
        return false;
    if (!record_is_over(&record) && record.state.turn.phase != PHASE_MOVE)
        return FAIL_INPUT(error, "the moves of %s depend on the roll; add --dice %s",
                          rules.game->name, rules.source ? "OUTCOME" : "3,1");
    const bool by_rank = args_has(args, "rank");
    if (by_rank && !can_rank(game_accessories(rules.game)))
        return FAIL_INPUT(error, "--rank is only for %s", game_names_with(can_rank).text);
    json_auto_t *list = list_moves(&record, by_rank, error);
    if (!list || !rules_are_sound(&rules, error))
        return false;
    if (args_has(args, "json"))
        print_json(json_incref(list));
    else
        print_moves(&record, list, by_rank);
    return true;
}

static Status moves_run(const Args *args, Error *error) {
    return show_moves(args, error) ? STATUS_DONE : status_of(error);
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
