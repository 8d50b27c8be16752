#include "cli/flags/position_flags.h"
#include "cli/output.h"
#include "cli/table.h"

static Status moves_run(const Args *args, Error *error) {
    Rules rules;
    State state;
    if (!position_from_args(args, &rules, &state, error))
        return status_of(error);
    const Game *game = rules.game;
    if (state.turn.phase == PHASE_ROLL) {
        error_set(error, ERROR_INPUT, "the moves of %s depend on the roll; add --dice 3,1",
                  game->name);
        return status_of(error);
    }
    const bool as_json = args_has(args, "json");
    Move *moves = game_new_moves(game);
    const size_t count = state.turn.phase == PHASE_MOVE ? game_generate(game, &state, moves) : 0;
    json_t *list = as_json ? json_array() : NULL;
    Table table = table_new("ll", "  ");
    for (size_t i = 0; i < count; i++) {
        char move[MOVE_TEXT_SIZE];
        char position[STATE_TEXT_SIZE];
        State after;
        game_after(game, &after, &state, moves[i]);
        game_format_move(game, &state, moves[i], move);
        game_format_state(game, &after, position);
        if (as_json) {
            json_array_append_new(list, json_pack("{ss ss}", "move", move, "position", position));
        } else {
            table_cell(&table, "%s", move);
            table_cell(&table, "%s", position);
        }
    }
    free(moves);
    if (as_json) {
        output_json(list);
        return STATUS_DONE;
    }
    position_print(game, &state);
    if (count == 0)
        output_line("The game is over.");
    else
        output_line("%zu legal move%s:", count, count == 1 ? "" : "s");
    table_print(&table);
    return STATUS_DONE;
}

const Command moves_command = {
    .name = "moves",
    .summary = "list the legal moves in a position, and where each leads",
    .example = "arena moves --game checkers --after '11-15 22-18'",
    .flags = {position_flags, (const Flag[]){FLAG_JSON, {0}}},
    .run = moves_run,
};
