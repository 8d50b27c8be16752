#include "engine/game/perft.h"
#include "base/number.h"
#include "cli/flags/position_flags.h"
#include "cli/output.h"
#include "cli/table.h"

/* Adds a row for each move of `state`: the sequences of `depth` moves that start with it. */
static void divide_moves(const Game *game, const State *state, int depth, json_t *rows) {
    Move *moves = game_new_moves(game);
    const size_t count = game_generate(game, state, moves);
    for (size_t i = 0; i < count; i++) {
        uint64_t nodes[PERFT_DEPTH_MAX] = {1};
        State after;
        game_after(game, &after, state, moves[i]);
        perft_count(game, &after, depth - 1, nodes + 1);
        char move[MOVE_TEXT_SIZE];
        game_format_move(game, state, moves[i], move);
        json_array_append_new(
            rows, json_pack("{ss so}", "move", move, "nodes", json_from_count(nodes[depth - 1])));
    }
    free(moves);
}

static void divide_rolls(const Game *game, const State *state, int depth, json_t *rows) {
    Chance chances[CHANCES_MAX];
    const size_t count = game->chances(game, state, chances);
    for (size_t i = 0; i < count; i++) {
        uint64_t nodes[PERFT_DEPTH_MAX] = {0};
        State rolled;
        game_after_roll(game, &rolled, state, chances[i].roll);
        perft_count(game, &rolled, depth, nodes);
        char roll[MOVE_TEXT_SIZE];
        game->format_roll(game, chances[i].roll, roll);
        json_array_append_new(
            rows, json_pack("{ss so}", "roll", roll, "nodes", json_from_count(nodes[depth - 1])));
    }
}

static json_t *divide(const Game *game, const State *state, int depth) {
    json_t *rows = json_array();
    if (state->turn.phase == PHASE_MOVE)
        divide_moves(game, state, depth, rows);
    else if (state->turn.phase == PHASE_ROLL)
        divide_rolls(game, state, depth, rows);
    return rows;
}

static void print_tables(const uint64_t *nodes, int depth, const json_t *rows) {
    Table table = table_new("lr", "");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *move = json_text_at(row, "move");
        table_cell(&table, "%s", move ? move : json_text_at(row, "roll"));
        table_cell(&table, "%s", number_count(json_count_at(row, "nodes")).text);
    }
    table_heading(&table, rows ? "||depth|nodes" : "depth|nodes");
    for (int i = 0; i < depth; i++) {
        table_cell(&table, "%d", i + 1);
        table_cell(&table, "%s", number_count(nodes[i]).text);
    }
    table_print(&table);
}

static Status perft_run(const Args *args, Error *error) {
    Rules rules;
    State state;
    int64_t depth = 1;
    if (!position_from_args(args, &rules, &state, error) || !args_required(args, "depth", error) ||
        !args_integer(args, "depth", 1, PERFT_DEPTH_MAX, &depth, error))
        return status_of(error);
    uint64_t nodes[PERFT_DEPTH_MAX] = {0};
    perft_count(rules.game, &state, (int)depth, nodes);
    json_t *rows = args_has(args, "divide") ? divide(rules.game, &state, (int)depth) : NULL;
    if (args_has(args, "json")) {
        json_t *counts = json_array();
        for (int i = 0; i < depth; i++)
            json_array_append_new(counts, json_from_count(nodes[i]));
        output_json(json_pack("{so so*}", "nodes", counts, "divide", rows));
    } else {
        print_tables(nodes, (int)depth, rows);
        json_decref(rows);
    }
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
    .summary = "count the move sequences of each length",
    .example = "arena perft --game chopsticks --depth 8",
    .flags = {position_flags, perft_flags},
    .run = perft_run,
};
