#include "bench/identity/revision.h"

#include "bench/identity/files.h"
#include "engine/game/registry.h"
#include "engine/players/external_player.h"
#include "engine/referee/lone_player.h"

static uint64_t hash_choices(const Yardstick *yardstick, LonePlayer *seat, const Rules *rules) {
    const Game *game = rules->game;
    AUTO_FREE Move *moves = game_new_moves(game);
    Rng rng = rng_seeded(0);
    State state = {.turn.phase = PHASE_OVER};
    uint64_t hash = 0;
    for (int i = 0; i < yardstick->positions; i++) {
        if (state.turn.phase == PHASE_OVER)
            state = rules->initial;
        game_roll_if_due(game, &state, &rng);
        Move move = 0;
        if (!lone_player_advise(seat, &(Request){.state = &state}, (uint64_t)i, &move, &(Error){0}))
            break;
        hash = hash_add(hash, move);
        game_apply(game, &state, game_random_move(game, &state, moves, &rng));
    }
    return hash_mix(hash);
}

/* A player that cannot answer has a signature of its own too. */
static uint64_t signature_of(const Yardstick *yardstick) {
    Rules rules;
    AUTO(LonePlayer) seat = {0};
    Error ignored;
    return rules_parse(yardstick->game, &rules, &ignored) &&
                   lone_player_open(&seat, yardstick->spec, &rules, NULL, &ignored)
               ? hash_choices(yardstick, &seat, &rules)
               : 0;
}

static bool same_kind(const char *spec, const char *other) {
    const size_t length = strcspn(spec, ":");
    return length == strcspn(other, ":") && strncmp(spec, other, length) == 0;
}

/* The player's line in that game's own list, or else one that stands for every game; or NULL. */
static const Yardstick *find(const Strategy *strategy, const char *game) {
    const Yardstick *general = NULL;
    for (const Game *const *entry = game_registry; *entry; entry++)
        for (const Yardstick *at = game_accessories(*entry)->yardsticks; at && at->spec; at++) {
            if (!same_kind(at->spec, strategy->name))
                continue;
            if (same_kind(at->game, game))
                return at;
            general = at->stands_for == EVERY_GAME ? at : general;
        }
    return general;
}

YardstickState yardstick_check(const Strategy *strategy, const char *game, uint64_t *signature) {
    const Yardstick *yardstick = find(strategy, game);
    if (!yardstick)
        return YARDSTICK_UNLISTED;
    *signature = signature_of(yardstick);
    return *signature == yardstick->signature ? YARDSTICK_AS_RELEASED : YARDSTICK_CHANGED;
}

/* ---- Revisions ---- */

enum { PARTS_NAMED_MAX = 24, PARTS_SHOWN_MAX = 5 };

/* The parts that are not files. */
static const char play[] = "its choice of moves";
static const char build[] = "arena's build";
static const char other_code[] = "its other code";
static const char other_data[] = "its other data";

/* Every run stores the revision, so files past the first few share a part. */
static json_t *abridge(json_t *files) {
    json_t *parts = json_object();
    const char *path = NULL;
    json_t *hash = NULL;
    json_object_foreach (files, path, hash) {
        const char *rest = imports_is_code(path) ? other_code : other_data;
        if (json_object_size(parts) < PARTS_NAMED_MAX)
            json_object_set(parts, path, hash);
        else
            json_put(parts, rest,
                     json_from_hash(hash_string(
                         hash_add(json_hash_at(parts, rest), json_to_hash(hash)), path)));
    }
    json_decref(files);
    return parts;
}

static json_t *parts_of_built_in(const Strategy *strategy, const char *game) {
    uint64_t hash = 0;
    const YardstickState state = yardstick_check(strategy, game, &hash);
    if (state == YARDSTICK_AS_RELEASED)
        return NULL;
    if (state == YARDSTICK_UNLISTED)
        file_hash("/proc/self/exe", &hash);
    return json_pack("{so}", state == YARDSTICK_UNLISTED ? build : play, json_from_hash(hash));
}

/* To be freed; or NULL. */
static char *take_revision(const Strategy *strategy, const char *game, const char *spec,
                           const char *directory) {
    char name[SPEC_NAME_SIZE];
    json_auto_t *parts = NULL;
    if (!strategy->outside)
        parts = parts_of_built_in(strategy, game);
    else if (strategy->argument && strategy->inspect)
        parts = abridge(imports_find(option_split_spec(spec, name),
                                     strategy->inspect == shell_inspect, directory));
    return json_object_size(parts) ? json_dumps(parts, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
}

const char *revision_find(Map *known, const Plan *plan, Role role) {
    const PlayerPlan *player = &plan->players[role];
    const Strategy *strategy = strategy_of_spec(player->spec);
    if (player->version || !strategy)
        return NULL;
    const char *directory = plan_folder_of(plan, player);
    AUTO_FREE char *key = strategy->outside ? str_format("%s\n%s", player->spec, directory)
                                            : str_format("%s\n%s", strategy->name, plan->game);
    if (!map_find(known, key)) {
        AUTO_FREE char *taken = take_revision(strategy, plan->game, player->spec, directory);
        map_put_string(known, key, taken ? taken : "");
    }
    const char *revision = map_find(known, key);
    return *revision ? revision : NULL;
}

static bool is_data(const char *part) {
    return !imports_is_code(part) && !str_equal(part, play) && !str_equal(part, build) &&
           !str_equal(part, other_code);
}

RevisionChange revision_compare(const char *before, const char *now, Text *parts) {
    if (str_equal(before, now))
        return REVISION_SAME;
    json_t *older = json_loads(before ? before : "{}", 0, NULL);
    json_t *newer = json_loads(now ? now : "{}", 0, NULL);
    json_t *both = json_object();
    json_object_update(both, older);
    json_object_update(both, newer);
    RevisionChange change = REVISION_DATA;
    size_t count = 0;
    const char *part = NULL;
    json_t *hash = NULL;
    json_object_foreach (both, part, hash) {
        if (json_equal(json_object_get(older, part), json_object_get(newer, part)))
            continue;
        if (count++ < PARTS_SHOWN_MAX)
            text_format(parts, "%s%s", count > 1 ? ", " : "", part);
        change = is_data(part) ? change : REVISION_CHANGED;
    }
    if (count > PARTS_SHOWN_MAX)
        text_format(parts, " and %zu more", count - PARTS_SHOWN_MAX);
    /* Without a revision a built-in played as released, but files may not have been recorded. */
    if (!before && !json_object_get(newer, play))
        change = REVISION_UNKNOWN;
    json_decref(older);
    json_decref(newer);
    json_decref(both);
    return change;
}
