#include "bench/export/game_json.h"

#include "bench/store/rows.h"

const char *game_result_name(int points) {
    static const char *const names[] = {"loss", "draw", "win"};
    return names[(points > 0) + (points >= 0)];
}

void game_json_put_violation(json_t *json, const Violation *violation) {
    columns_export(&forfeits_table, violation, json);
}

json_t *game_json(int64_t run, const StoredGame *game) {
    const GameResult *result = &game->record.result;
    json_t *json =
        json_pack("{so so ss ss}", "run", json_integer(run), "game_index",
                  json_from_count(game->index), "first", role_names[referee_role(game->index, 0)],
                  "result", game_result_name(result->points));
    const char *order[COLUMNS_MAX] = {0};
    columns_head(&games_table, order);
    columns_head(&forfeits_table, order);
    for (size_t i = json_object_size(json); order[i]; i++)
        json_put(json, order[i], json_null());
    columns_export(&games_table, &game->record, json);
    json_put(json, "ending", json_from_text(game->ending));
    if (result->forfeiter != ROLE_NONE)
        game_json_put_violation(json, &game->violation);
    return json;
}
