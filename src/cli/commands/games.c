#include "base/table.h"
#include "bench/export/exporter.h"
#include "bench/stats/phrases.h"
#include "cli/command.h"
#include "cli/print.h"

#include <inttypes.h>

enum { LIMIT_DEFAULT = 20 };

typedef struct {
    int64_t run;
    bool as_json;
    bool only_disputed;
    uint64_t count, limit; /* the store cannot apply the limit to disputed games */
    Table *table;
} Listing;

/* JSON goes out a game at a time, because there may be millions. */
static bool list_game(void *context, const StoredGame *game, Error *error) {
    Listing *listing = context;
    const GameResult *result = &game->record.result;
    if (listing->only_disputed &&
        (!result_is_disputed(result) || (listing->limit && listing->count == listing->limit)))
        return true;
    if (listing->as_json) {
        fputs(listing->count++ ? "," : "[", stdout);
        print_json(game_json(listing->run, game));
        return true;
    }
    Table *table = listing->table;
    listing->count++;
    table_cell(table, "%" PRIu64, game->index);
    table_cells(table, referee_role(game->index, 0) ? "B" : "A", game_result_name(result->points));
    table_cell(table, "%+d", result->points);
    table_cell(table, "%" PRIu32, result->moves);
    if (!isnan(result->margin) && result->forfeiter == ROLE_NONE)
        table_cell(table, "%s: %s", game->ending, phrase_margin(result).text);
    else if (result->forfeiter == ROLE_NONE)
        table_cell(table, "%s", game->ending);
    else
        table_cell(table, "forfeit by %s, %s: %s", result->forfeiter == ROLE_A ? "A" : "B",
                   cause_name(game->violation.cause), game->violation.reason);
    return true;
}

static bool read_filter(const Args *args, GameFilter *filter, Error *error) {
    static const char *const kinds[] = {[GAMES_WON] = "won", "drawn", "lost", "forfeited"};
    for (GameKind kind = GAMES_WON; kind <= GAMES_FORFEITED; kind++) {
        if (args_has(args, kinds[kind]) && filter->kind != GAMES_ALL)
            return FAIL_INPUT(error, "choose one of --%s and --%s", kinds[filter->kind],
                              kinds[kind]);
        filter->kind = args_has(args, kinds[kind]) ? kind : filter->kind;
    }
    filter->longest_first = args_has(args, "longest");
    filter->limit = args_has(args, "json") ? 0 : LIMIT_DEFAULT;
    return args_operand_integer(args, 0, "RUN", 1, &filter->run, error) &&
           args_count(args, "limit", 0, GAMES_MAX, &filter->limit, error);
}

static bool list_games(Store *store, GameFilter *filter, const Args *args, Error *error) {
    AUTO(Table) table = table_new(">game|first|A's result|>points|>moves|ending");
    Listing listing = {filter->run, args_has(args, "json"), args_has(args, "disputed"),
                       .limit = filter->limit, .table = &table};
    if (listing.only_disputed)
        filter->limit = 0;
    const bool ok = store_each_game(store, filter, list_game, &listing, error);
    table_print(&table, "");
    if (ok && listing.as_json)
        puts(listing.count ? "]" : "[]");
    else if (ok && listing.count == 0)
        print_line("No game matches.");
    else if (ok && listing.count == LIMIT_DEFAULT && !args_has(args, "limit"))
        print_line("These are the first %d; --limit 0 shows all.", LIMIT_DEFAULT);
    return ok;
}

static Status games_run(const Args *args, Error *error) {
    GameFilter filter = {0};
    AUTO(Store) *store =
        read_filter(args, &filter, error) ? args_open_store(args, STORE_READ, error) : NULL;
    AUTO(Run) *run = store ? store_load_run(store, filter.run, error) : NULL;
    const bool ok = run && run_has_games(run, error) && list_games(store, &filter, args, error);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag games_flags[] = {
    {"won", NULL, "only the games that A won"},
    {"drawn", NULL, "only the drawn games"},
    {"lost", NULL, "only the games that A lost"},
    {"forfeited", NULL, "only the games that either player forfeited"},
    {"disputed", NULL, "only the games in which a player's own count names another winner"},
    {"longest", NULL, "the longest first"},
    {"limit", "N", "only the first N, or all for 0 (default: 20; all as JSON)"},
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command games_command = {
    .name = "games",
    .group = TO_SEE,
    .operands = "RUN",
    .summary = "list the games of a run",
    .example = "arena games 1 --lost --longest",
    .flags = {games_flags},
    .run = games_run,
};
