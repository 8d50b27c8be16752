#include "bench/export/game_json.h"

const char *game_result_name(int points) {
    static const char *const names[] = {"loss", "draw", "win"};
    return names[(points > 0) + (points >= 0)];
}

void game_json_put_violation(json_t *json, const Violation *violation) {
    json_put(json, "cause", json_from_text(violation ? cause_name(violation->cause) : NULL));
    json_put(json, "reason", json_from_text(violation ? violation->reason : NULL));
    json_put(json, "position", json_from_text(violation ? violation->position : NULL));
    json_put(json, "reply", json_from_text(violation ? violation->reply : NULL));
    json_put(json, "stderr", json_from_text(violation ? violation->log : NULL));
}

json_t *game_json(int64_t run, const StoredGame *game) {
    const GameResult *result = &game->record.result;
    json_t *json = json_object();
    json_put(json, "run", json_integer(run));
    json_put(json, "game_index", json_from_count(game->index));
    json_put(json, "first", json_string(role_names[referee_role(game->index, 0)]));
    json_put(json, "result", json_string(game_result_name(result->points)));
    json_put(json, "points", json_integer(result->points));
    json_put(json, "moves", json_integer(result->moves));
    json_put(json, "luck", json_from_real(game->record.luck));
    json_put(json, "hash", json_from_hash(result->hash));
    json_put(json, "forfeit", json_from_text(role_names[result->forfeiter]));
    game_json_put_violation(json, result->forfeiter == ROLE_NONE ? NULL : &game->violation);
    return json;
}
