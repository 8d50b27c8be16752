#include "cli/flags/position_flags.h"
#include "cli/output.h"
#include "cli/table.h"

static json_t *list_moves(const GameRecord *record) {
    const Game *game = record->game;
    const State *state = &record->state;
    Move *moves = game_new_moves(game);
    const size_t count = record_is_over(record) ? 0 : record_legal_moves(record, moves);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        char move[MOVE_TEXT_SIZE];
        char position[STATE_TEXT_SIZE];
        State after;
        game_after(game, &after, state, moves[i]);
        game_format_move(game, state, moves[i], move);
        game_format_state(game, &after, position);
        json_array_append_new(list, json_pack("{ss ss}", "move", move, "position", position));
    }
    free(moves);
    return list;
}

static void print_moves(const GameRecord *record, const json_t *list) {
    const size_t count = json_array_size(list);
    Table table = table_new("ll", "  ");
    for (size_t i = 0; i < count; i++) {
        table_cell(&table, "%s", json_text_at(json_array_get(list, i), "move"));
        table_cell(&table, "%s", json_text_at(json_array_get(list, i), "position"));
    }
    position_print(record->game, &record->state);
    if (count == 0)
        output_line("The game is over%s.", record->ending == ENDING_REPETITION
                                               ? ": this position has come up for the third time"
                                               : "");
    else
        output_line("%zu legal move%s:", count, count == 1 ? "" : "s");
    table_print(&table);
}

static Status moves_run(const Args *args, Error *error) {
    Rules rules;
    GameRecord record;
    if (!position_from_args(args, &rules, &record, error))
        return status_of(error);
    const bool due = record_is_over(&record) || record.state.turn.phase == PHASE_MOVE ||
                     FAIL_INPUT(error, "the moves of %s depend on the roll; add --dice %s",
                                rules.game->name, rules.source ? "OUTCOME" : "3,1");
    json_t *list = due ? list_moves(&record) : NULL;
    const bool ok = due && rules_are_sound(&rules, error);
    if (ok && args_has(args, "json"))
        output_json(json_incref(list));
    else if (ok)
        print_moves(&record, list);
    json_decref(list);
    record_free(&record);
    return ok ? STATUS_DONE : status_of(error);
}

const Command moves_command = {
    .name = "moves",
    .summary = "list the legal moves in a position, and where each leads",
    .example = "arena moves --game checkers --after '11-15 22-18'",
    .flags = {position_flags, (const Flag[]){FLAG_JSON, {0}}},
    .run = moves_run,
};
