#include "bench/match/revision.h"

#include "base/file.h"
#include "base/str.h"
#include "bench/match/imports.h"
#include "bench/match/yardstick.h"
#include "engine/players/external_player.h"
#include "engine/referee/strategy_registry.h"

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

/* A string, or null. */
static json_t *take_revision(const Strategy *strategy, const char *game, const char *spec,
                             const char *directory) {
    char name[SPEC_NAME_SIZE];
    json_t *parts = NULL;
    if (!strategy->outside)
        parts = parts_of_built_in(strategy, game);
    else if (strategy->argument && strategy->inspect)
        parts = abridge(imports_find(option_split_spec(spec, name),
                                     strategy->inspect == shell_inspect, directory));
    char *text = json_object_size(parts) ? json_dumps(parts, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    json_t *revision = json_from_text(text);
    free(text);
    json_decref(parts);
    return revision;
}

const char *revision_find(Revisions *known, const MatchSpec *spec, Role role) {
    const PlayerSpec *player = &spec->players[role];
    const Strategy *strategy = strategy_of_spec(player->spec);
    if (player->version || !strategy)
        return NULL;
    const char *directory = spec_folder_of(spec, player);
    char *key = strategy->outside ? str_format("%s\n%s", player->spec, directory)
                                  : str_format("%s\n%s", strategy->name, spec->game);
    known->found = known->found ? known->found : json_object();
    if (!json_object_get(known->found, key))
        json_object_set_new_nocheck(known->found, key,
                                    take_revision(strategy, spec->game, player->spec, directory));
    const char *revision = json_text_at(known->found, key);
    free(key);
    return revision;
}

void revisions_free(Revisions *known) {
    json_decref(known->found);
    known->found = NULL;
}

void revision_note(Run *run) {
    Revisions known = {0};
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        str_replace(&run->spec.players[role].revision, revision_find(&known, &run->spec, role));
    revisions_free(&known);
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
