#include "base/table.h"
#include "cli/flags.h"
#include "cli/print.h"

/* Takes one branch's counts into the totals, and its deepest into a row. */
static void add_branch(const char *kind, const char *text, const uint64_t *branch, int depth,
                       uint64_t *nodes, json_t *rows) {
    for (int i = 0; i < depth; i++)
        nodes[i] += branch[i];
    json_array_append_new(
        rows, json_pack("{ss so}", kind, text, "nodes", json_from_count(branch[depth - 1])));
}

static void divide_moves(const GameRecord *record, int depth, uint64_t *nodes, json_t *rows) {
    const Game *game = record->game;
    AUTO_FREE Move *moves = game_new_moves(game);
    const size_t count = record_legal_moves(record, moves);
    for (size_t i = 0; i < count; i++) {
        uint64_t branch[PERFT_DEPTH_MAX] = {1};
        State after;
        game_after(game, &after, &record->state, moves[i]);
        perft_count(game, &after, depth - 1, branch + 1);
        add_branch("move", move_text(game, &record->state, moves[i]).text, branch, depth, nodes,
                   rows);
    }
}

static void divide_rolls(const GameRecord *record, int depth, uint64_t *nodes, json_t *rows) {
    const Game *game = record->game;
    Chance chances[CHANCES_MAX];
    const size_t count = game->chances(game, &record->state, chances);
    for (size_t i = 0; i < count; i++) {
        uint64_t branch[PERFT_DEPTH_MAX] = {0};
        State rolled;
        game_after_roll(game, &rolled, &record->state, chances[i].roll);
        perft_count(game, &rolled, depth, branch);
        add_branch("roll", roll_text(game, chances[i].roll).text, branch, depth, nodes, rows);
    }
}

/* Fills `nodes`, and returns a row for each first move or roll. The history rules on the first
 * move; deeper ones go by their positions alone, as published counts do. */
static json_t *divide(const GameRecord *record, int depth, uint64_t *nodes) {
    json_t *rows = json_array();
    if (!record_is_over(record))
        (record->state.turn.phase == PHASE_MOVE ? divide_moves : divide_rolls)(record, depth, nodes,
                                                                               rows);
    return rows;
}

static void print_tables(const uint64_t *nodes, int depth, const json_t *rows) {
    AUTO(Table) table = table_new("|>");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *move = json_text_at(row, "move");
        table_cell(&table, "%s", move ? move : json_text_at(row, "roll"));
        table_cell(&table, "%s", number_count(json_count_at(row, "nodes")).text);
    }
    for (int blank = 0; rows && blank < 2; blank++)
        table_cell(&table, "%s", "");
    table_cell(&table, "depth");
    table_cell(&table, "nodes");
    for (int i = 0; i < depth; i++) {
        table_cell(&table, "%d", i + 1);
        table_cell(&table, "%s", number_count(nodes[i]).text);
    }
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
