#include "base/table.h"
#include "cli/flags.h"
#include "cli/print.h"

/* Fills `nodes`, and returns a row for each first move or roll, with its deepest count. The history
 * rules on the first move; deeper ones go by their positions alone, as published counts do. */
static json_t *divide(const GameRecord *record, int depth, uint64_t *nodes) {
    const Game *game = record->game;
    const State *state = &record->state;
    const bool moves_first = state->turn.phase == PHASE_MOVE;
    AUTO_FREE Move *moves = game_new_moves(game);
    Chance chances[CHANCES_MAX];
    const size_t count = record_is_over(record) ? 0
                         : moves_first          ? record_legal_moves(record, moves)
                                                : game->chances(game, state, chances);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++) {
        uint64_t branch[PERFT_DEPTH_MAX] = {moves_first};
        State after;
        if (moves_first)
            game_after(game, &after, state, moves[i]);
        else
            game_after_roll(game, &after, state, chances[i].roll);
        perft_count(game, &after, depth - moves_first, branch + moves_first);
        for (int level = 0; level < depth; level++)
            nodes[level] += branch[level];
        json_array_append_new(rows, json_pack("{ss so}", moves_first ? "move" : "roll",
                                              moves_first ? move_text(game, state, moves[i]).text
                                                          : roll_text(game, chances[i].roll).text,
                                              "nodes", json_from_count(branch[depth - 1])));
    }
    return rows;
}

static void print_tables(const uint64_t *nodes, int depth, const json_t *rows) {
    AUTO(Table) table = table_new("|>");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        table_cells(&table, json_text_at(row, json_text_at(row, "move") ? "move" : "roll"),
                    number_count(json_count_at(row, "nodes")).text);
    }
    if (rows)
        table_cells(&table, "", "");
    table_cells(&table, "depth", "nodes");
    for (int i = 0; i < depth; i++)
        table_cells(&table, number_exact(i + 1).text, number_count(nodes[i]).text);
    table_print(&table, "");
}

static Status perft_run(const Args *args, Error *error) {
    Rules rules;
    AUTO(GameRecord) record = {0};
    int64_t depth = 1;
    if (!position_from_args(args, &rules, &record, error) || !args_required(args, "depth", error) ||
        !args_integer(args, "depth", 1, PERFT_DEPTH_MAX, &depth, error))
        return status_of(error);
    uint64_t nodes[PERFT_DEPTH_MAX] = {0};
    json_auto_t *rows = divide(&record, (int)depth, nodes);
    json_t *shown = args_has(args, "divide") ? rows : NULL;
    if (!rules_are_sound(&rules, error))
        return status_of(error);
    if (args_has(args, "json"))
        print_json(json_pack("{so sO*}", "nodes", json_from_counts(nodes, (size_t)depth), "divide",
                             shown));
    else
        print_tables(nodes, (int)depth, shown);
    return STATUS_DONE;
}

static const Flag perft_flags[] = {
    {"depth", "N", "how many moves deep; every different roll counts at each"},
    {"divide", NULL, "also give the deepest count for each first move, or first roll"},
    FLAG_JSON,
    {0},
};

const Command perft_command = {
    .name = "perft",
    .group = TO_TRY,
    .summary = "count the move sequences of each length",
    .example = "arena perft --game chopsticks --depth 8",
    .flags = {position_flags, perft_flags},
    .run = perft_run,
};
