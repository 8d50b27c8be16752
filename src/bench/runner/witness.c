#include "bench/runner/witness.h"

#include "bench/build/build_cache.h"
#include "bench/build/confinement.h"
#include "bench/identity/reading.h"
#include "process/command.h"

#include <sys/stat.h>

void witness_free(Witness *witness) {
    vector_for (reading, &witness->readings)
        reading_free(reading->value);
    map_free(&witness->readings);
    map_free(&witness->recalled);
    map_free(&witness->answers);
    map_free(&witness->shown);
}

bool player_has_manifest(const PlayerPlan *player) {
    return !player->version && strategy_of_spec(player->spec) && !spec_is_built_in(player->spec);
}

static Reading *reading_of(Witness *witness, const Plan *plan, Role role) {
    const PlayerPlan *player = &plan->players[role];
    if (!witness || !player_has_manifest(player))
        return NULL;
    const char *folder = plan_folder_of(plan, player);
    AUTO_FREE char *key = str_format("%s\n%s\n%s\n%d%s", player->spec, folder, plan->game,
                                     player->sandbox, player->options ? player->options : "");
    Reading *reading = map_at(&witness->readings, key, Reading);
    if (!reading->folder)
        *reading = reading_new(folder);
    return reading;
}

/* ---- What is known without watching ---- */

static const char all_names[] = "//the names in its folder";

static uint64_t hash_files(const Map *files, bool with_contents) {
    uint64_t sum = 0;
    vector_for (file, files)
        sum += hash_string(with_contents ? *(uint64_t *)file->value : 0, file->key);
    return sum;
}

/* What all sandboxes are shown may be large, so it is looked at once. */
static uint64_t hash_shown(Witness *witness, const char *lines) {
    const bool is_new = !map_find(&witness->shown, lines);
    uint64_t *hash = map_at(&witness->shown, lines, uint64_t);
    AUTO_FREE char *copy = str_copy(is_new ? lines : "");
    for (char *rest = copy; rest && *rest;) {
        AUTO(Map) files = {0};
        manifest_add_folder(&files, strsep(&rest, "\n"));
        *hash += hash_files(&files, true);
    }
    return *hash;
}

static void take_installed(void *hash, const char *directory, const char *path, bool installed) {
    uint64_t own = 0;
    if (installed && file_hash(path, &own))
        *(uint64_t *)hash += own;
}

static void survey(Witness *witness, const Plan *plan, Role role, Map *files) {
    const PlayerPlan *player = &plan->players[role];
    const Strategy *strategy = strategy_of_spec(player->spec);
    const char *folder = plan_folder_of(plan, player);
    if (confinement_folder(plan, player)) {
        build_cache_list_sources(folder, player->build != NULL, files);
        const uint64_t names = hash_files(files, false);
        *map_at(files, all_names, uint64_t) = names;
        if (plan->sandbox_read)
            *map_at(files, "//a file of sandbox-read", uint64_t) =
                hash_shown(witness, plan->sandbox_read);
    } else if (!strategy->separate) {
        map_at(files, MANIFEST_UNSEEN "it runs inside arena", uint64_t);
    } else if (strategy->remote) {
        map_at(files, MANIFEST_UNSEEN "it is a server", uint64_t);
    } else if (strategy->argument) {
        char name[SPEC_NAME_SIZE];
        uint64_t *hash = map_at(files, "//what the PATH leads to", uint64_t);
        shell_visit(option_split_spec(player->spec, name), folder,
                    &(ShellVisitor){take_installed, hash}, &(Error){0});
    }
}

/* Unless `paths` has some already, adds those in which a new survey differs from `files`. */
static void compare_survey(Witness *witness, const Plan *plan, Role role, const Map *files,
                           Map *paths) {
    AUTO(Map) now = {0};
    if (paths->count == 0)
        survey(witness, plan, role, &now);
    vector_for (file, &now)
        if (map_find(files, all_names) && !map_find(files, file->key))
            map_add(paths, file->key);
    if (paths->count == 0)
        manifest_compare(files, &now, paths);
}

/* ---- Watching ---- */

/* Each worker's first program is watched, and a few more. One that is started for every game or
 * move then runs free. */
Trail *witness_begin(Witness *witness, const Plan *plan, Role role, int workers) {
    Reading *reading = reading_of(witness, plan, role);
    if (!reading)
        return NULL;
    AUTO(Map) now = {0};
    survey(witness, plan, role, &now);
    vector_for (file, &now)
        if (!map_find(&reading->files, file->key))
            *map_at(&reading->files, file->key, uint64_t) = *(uint64_t *)file->value;
    if (confinement_folder(plan, &plan->players[role]) || manifest_unseen(&now))
        return NULL;
    if (trail_open(&reading->trail, 2 * workers + 2)) {
        reading->trail.users++;
        return &reading->trail;
    }
    map_at(&reading->files, MANIFEST_UNSEEN "arena had too many files open", uint64_t);
    return NULL;
}

/* Both sides of a gate would run the new code, as after `pip install -e`, and it would pass. */
static bool check_in_commit(Reading *reading, const PlayerPlan *player, Error *error) {

    if (!player->rev || !player->source || reading->in_commit == reading->files.count)
        return true;
    AUTO(Reading) working = reading_new(player->source);
    for (; reading->in_commit < reading->files.count; reading->in_commit++) {
        const MapEntry *file = &reading->files.items[reading->in_commit];
        AUTO_FREE char *named = file_path_in(reading->folder, file->key);
        AUTO_FREE char *path = realpath(named, NULL);
        if (!file_is_within(path, working.project) || map_find(&reading->written, file->key))
            continue;
        AUTO_FREE char *twin = str_format("%s%s", reading->project, path + strlen(working.project));
        uint64_t hash = 0;
        if (file_hash(twin, &hash) && hash != *(uint64_t *)file->value)
            return FAIL_INPUT(error,
                              "player \"%s\" reads %s from the working tree, where it is not as in "
                              "commit %.7s; have it find that by a relative path, as with "
                              "PYTHONPATH=src in its command",
                              player_plan_name(player), path, player->rev);
    }
    return true;
}

bool witness_check(Witness *witness, const Plan *plan, Role role, Error *error) {
    Reading *reading = reading_of(witness, plan, role);
    if (!reading)
        return true;
    AUTO(Map) paths = {0};
    reading_find_changes(reading, &paths);
    if (!reading->trail.file || plan->players[role].sandbox)
        compare_survey(witness, plan, role, &reading->files, &paths);
    AUTO_FREE char *names = manifest_name_paths(&paths);
    if (names)
        return FAIL_INPUT(error, "player \"%s\" has changed since it began to play, in %s",
                          player_plan_name(&plan->players[role]), names);
    return check_in_commit(reading, &plan->players[role], error);
}

void witness_close_trails(Witness *witness) {
    vector_for (player, &witness->readings) {
        Reading *reading = player->value;
        if (!reading->trail.file || reading->trail.users > 0)
            continue;
        AUTO(Map) paths = {0}; /* they are for the next match to find */
        reading_find_changes(reading, &paths);
        trail_close(&reading->trail);
    }
}

char *witness_manifest(Witness *witness, const Plan *plan, Role role) {
    const Reading *reading = reading_of(witness, plan, role);
    return reading && reading->files.count ? reading_manifest(reading) : NULL;
}

bool witness_note(Witness *witness, Run *run) {
    bool differs = false;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        AUTO_FREE char *before = run->manifests[role];
        run->manifests[role] = witness_manifest(witness, &run->plan, role);
        differs |= !str_equal(before, run->manifests[role]);
    }
    return differs;
}

/* ---- Stored manifests ---- */

/* To be freed. */
static char *key_of(const Reading *reading, const char *manifest) {
    return str_format("%p %s", (const void *)reading, number_hex(hash_string(0, manifest)).text);
}

/* Of a revision it takes the parts that are files, and were hashed as they are now. */
void witness_recall(Witness *witness, const Plan *plan, Role role, const char *manifest) {
    enum { HASHED_SIZE_MAX = 64 << 20 };
    Reading *reading = manifest ? reading_of(witness, plan, role) : NULL;
    AUTO_FREE char *key = reading ? key_of(reading, manifest) : NULL;
    if (!key || !map_add(&witness->recalled, key))
        return;
    json_auto_t *revision = json_loads(manifest, 0, NULL);
    manifest_read(*manifest == '{' ? NULL : manifest, &reading->files);
    const char *name = NULL;
    json_t *hash = NULL;
    json_object_foreach (revision, name, hash) {
        AUTO_FREE char *path = file_path_in(reading->folder, name);
        struct stat status;
        if (stat(path, &status) == 0 && status.st_size <= HASHED_SIZE_MAX)
            *map_at(&reading->files, name, uint64_t) = json_to_hash(hash);
    }
}

const char *witness_objection(Witness *witness, const Plan *plan, Role role, const char *manifest) {
    const Reading *reading = reading_of(witness, plan, role);
    AUTO_FREE char *key = key_of(reading, manifest);
    if (!map_find(&witness->answers, key)) {
        AUTO(Map) files = {0};
        AUTO(Map) paths = {0};
        manifest_read(manifest, &files);
        manifest_find_changes(&files, reading->folder, &paths);
        compare_survey(witness, plan, role, &files, &paths);
        AUTO_FREE char *names = manifest_name_paths(&paths);
        const char *unseen = manifest_unseen(&files);
        AUTO_FREE char *answer =
            names    ? str_format("has changed: %s", names)
            : unseen ? str_format("may have changed: %s, so give it a version", unseen)
                     : str_copy("");
        map_put_string(&witness->answers, key, answer);
    }
    const char *answer = map_find(&witness->answers, key);
    return *answer ? answer : NULL;
}
