#include "bench/identity/revision.h"

#include "bench/identity/files.h"
#include "engine/players/external_player.h"

enum { PARTS_NAMED_MAX = 24, PARTS_SHOWN_MAX = 5 };

/* The parts that are not files. */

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

/* To be freed; or NULL. */
static char *take_revision(const Strategy *strategy, const char *spec, const char *directory) {
    char name[SPEC_NAME_SIZE];
    json_auto_t *parts = NULL;
    if (strategy->argument && strategy->inspect)
        parts = abridge(imports_find(option_split_spec(spec, name),
                                     strategy->inspect == shell_inspect, directory));
    return json_object_size(parts) ? json_dumps(parts, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
}

const char *revision_find(Map *known, const Plan *plan, Role role) {
    const PlayerPlan *player = &plan->players[role];
    const Strategy *strategy = strategy_of_spec(player->spec);
    if (player->version || !strategy || !strategy->outside)
        return NULL;
    const char *directory = plan_folder_of(plan, player);
    AUTO_FREE char *key = str_format("%s\n%s", player->spec, directory);
    if (!map_find(known, key)) {
        AUTO_FREE char *taken = take_revision(strategy, player->spec, directory);
        map_put_string(known, key, taken ? taken : "");
    }
    const char *revision = map_find(known, key);
    return *revision ? revision : NULL;
}

static bool is_data(const char *part) {
    return !imports_is_code(part) && !str_equal(part, other_code);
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
    if (!before)
        change = REVISION_UNKNOWN;
    json_decref(older);
    json_decref(newer);
    json_decref(both);
    return change;
}
