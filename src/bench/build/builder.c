#include "bench/build/builder.h"

#include "base/secret.h"
#include "bench/build/build_cache.h"
#include "bench/build/confinement.h"
#include "bench/build/repository.h"
#include "process/build.h"
#include "process/scratch.h"

enum { BUILD_SECONDS_DEFAULT = 1800 };

/* One build, or a checkout that needs none. */
typedef struct {
    const Plan *match; /* these three are borrowed, and only until it has been run */
    const PlayerPlan *player;
    const char *folder;    /* the user's */
    Repository repository; /* empty for a build in place */
    char *commit;          /* NULL for the files as they stand */
    uint64_t key;
    char *entry;   /* in the cache */
    char *failure; /* why it did not build, or NULL */
} Job;

static void job_free(Job *job) {
    repository_free(&job->repository);
    free(job->commit);
    free(job->entry);
    free(job->failure);
}
CLEANUP_VALUE(Job, job_free);

/* An old build with other compiler flags would not be a fair opponent. */
static uint64_t hash_command(uint64_t hash, const char *command) {
    static const char *const variables[] = {"CC",       "CXX",     "CFLAGS",    "CXXFLAGS",
                                            "CPPFLAGS", "LDFLAGS", "RUSTFLAGS", "GOFLAGS"};
    for (size_t i = 0; command && i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        hash = hash_string(hash, value ? value : "");
    }
    return hash_string(hash, command ? command : "");
}

static bool plan_job(Job *job, Error *error) {
    const char *rev = job->player->rev;
    Repository *repository = &job->repository;
    if (rev && !(repository_find(job->folder, repository, error) &&
                 (job->commit = repository_resolve(repository, rev, error))))
        return false;
    Error why = {ERROR_NONE, ""};
    if (!rev && (job->player->in_folder || job->player->sandbox ||
                 !repository_find(job->folder, repository, &why) ||
                 !repository_tracks_folder(repository))) {
        if (strstr(why.message, "safe.directory")) /* it is a checkout, of another user's */
            return FAIL_INPUT(error, "%s", why.message);
        repository_free(repository);
        job->key = hash_string(0, job->folder);
        return true;
    }
    job->key = hash_command(hash_string(0, repository->prefix), job->player->build);
    return repository_take(repository->top, job->commit, NULL, &job->key, error);
}

/* Where it is built, and plays. To be freed. */
static char *job_directory(const Job *job) {
    if (!job->repository.top)
        return str_copy(job->folder);
    char *directory = str_format("%s/tree/%s", job->entry, job->repository.prefix);
    directory[strlen(directory) - 1] = '\0';
    return directory;
}

static bool make_copy(const Job *job, const char *directory, Error *error) {
    AUTO_FREE char *tree = file_path_in(job->entry, "tree");
    AUTO_FREE char *ready = file_path_in(job->entry, "ready");
    unlink(ready);
    scratch_remove(tree);
    if (!repository_take(job->repository.top, job->commit, tree, &(uint64_t){0}, error))
        return FAIL_WITHIN(
            error, "cannot check out %.12s: ", job->commit ? job->commit : "the working tree");
    return access(directory, F_OK) == 0 ||
           FAIL_INPUT(error, "%.12s has no folder %s", job->commit ? job->commit : "HEAD",
                      job->repository.prefix);
}

static BuildEnd run_command(const Builder *builder, const Job *job, const char *directory,
                            Error *error) {
    AUTO_FREE char *command = secret_reveal(job->player->build, error);
    if (!command)
        return BUILD_UNFINISHED;
    AUTO_FREE char *what = job->commit ? str_format("commit %.7s", job->commit)
                           : job->repository.top
                               ? str_copy("a copy of the working tree")
                               : str_format("the folder %s", basename(job->folder));
    AUTO_FREE char *script = str_format(REPOSITORY_FORGET "%s", command);
    AUTO_FREE char *log = file_path_in(job->entry, "build.log");
    sink_say(builder->sink, EVENT_NOTE, "Building %s: %s", what, job->player->build);
    Launch launch = {script, directory, "", .confinement = confinement_of(job->match, job->player)};
    launch.confinement.builds = true;
    const double seconds =
        job->player->build_time > 0 ? job->player->build_time : BUILD_SECONDS_DEFAULT;
    const BuildEnd end = build_run(builder->spawner, launch, seconds, log, error);
    if (end == BUILD_FAILED) {
        secret_scrub(error->message);
        sink_say(builder->sink, EVENT_NOTE, "That failed; its output is in %s", log);
    }
    if (end != BUILD_DONE && error->kind != ERROR_INTERRUPTED)
        error_prefix(error, "%s does not build: \"%.100s\" ", what, job->player->build);
    return end;
}

/* A build that fails or is interrupted may have written something too. */
static BuildEnd run_in_folder(const Builder *builder, Job *job, Error *error) {
    AUTO(Map) sources = {0};
    build_cache_list_sources(job->folder, true, &sources);
    const BuildEnd end = run_command(builder, job, job->folder, error);
    return build_cache_note_products(job->entry, job->folder, &sources, error) ? end
                                                                               : BUILD_UNFINISHED;
}

static BuildEnd run_job(const Builder *builder, Job *job, Error *error) {
    AUTO_CLOSE const int lock = build_cache_lock(job->entry, error);
    if (lock < 0)
        return BUILD_UNFINISHED;
    if (build_cache_is_ready(job->entry))
        return BUILD_DONE;
    const bool copied = job->repository.top != NULL;
    AUTO_FREE char *directory = job_directory(job);
    build_cache_prune(job->entry);
    if (copied && !make_copy(job, directory, error))
        return BUILD_UNFINISHED;
    if (!copied && job->player->sandbox)
        return run_in_folder(builder, job, error);
    const BuildEnd end =
        job->player->build ? run_command(builder, job, directory, error) : BUILD_DONE;
    return end != BUILD_DONE || !copied || build_cache_mark_ready(job->entry, error)
               ? end
               : BUILD_UNFINISHED;
}

/* The player's job, once it has been run, which the builder keeps. NULL if it could not be. */
static const Job *result_for(Builder *builder, const Plan *match, const PlayerPlan *player,
                             const char *folder, Error *error) {
    AUTO(Job) job = {match, player, .folder = folder};
    AUTO_FREE char *name =
        str_format("%s\n%d%s\n%s", folder, player->in_folder, player->rev ? player->rev : "",
                   player->build ? player->build : "");
    if (map_find(&builder->results, name))
        return map_find(&builder->results, name);
    if (!plan_job(&job, error) || !(job.entry = build_cache_entry(job.key, error)))
        return NULL;
    const BuildEnd end = run_job(builder, &job, error);
    if (end == BUILD_UNFINISHED)
        return NULL;
    job.failure = end == BUILD_FAILED ? str_copy(error->message) : NULL;
    Job *kept = map_at(&builder->results, name, Job);
    *kept = job;
    job = (Job){0};
    return kept;
}

/* Both sides of a gate would be the working tree's program, and it would always pass. */
static bool check_stays_in_copy(const char *spec, const char *top, const char *entry,
                                Error *error) {
    for (const char *at = spec; (at = strstr(at, top)); at++) {
        const char *rest = at + strlen(top);
        const int length = (int)strcspn(rest, " \t'\",;&|:");
        AUTO_FREE char *twin = str_format("%s/tree%.*s", entry, length, rest);
        if (strchr(" \t'\"=:", at == spec ? ' ' : at[-1]) && (length == 0 || *rest == '/') &&
            access(twin, F_OK) == 0)
            return FAIL_INPUT(
                error,
                "\"%.200s\" names %s%.*s, which is in the working tree and not in the "
                "copy that was made for it; give a relative path",
                spec, top, length, rest);
    }
    return true;
}

static bool move_to_copy(PlayerPlan *player, const char *folder, const Job *result, Error *error) {
    const char *commit = result->commit;
    str_replace(&player->source, folder);
    free(player->directory);
    player->directory = job_directory(result);
    str_replace(&player->cache_entry, result->entry);
    str_replace(&player->rev, commit);
    if (commit && !player->name) {
        char spec[PLAYER_NAME_SIZE - sizeof "@1234567"];
        str_fit(spec, sizeof spec, player->spec);
        player->name = str_format("%s@%.7s", spec, commit);
    }
    return check_stays_in_copy(player->spec, result->repository.top, player->cache_entry, error);
}

/* A rev for both players is for whichever has files, as a build always is. */
static bool leave_built_in(PlayerPlan *player, const Plan *match, Error *error) {
    const PlayerPlan *a = &match->players[ROLE_A];
    const PlayerPlan *b = &match->players[ROLE_B];
    const bool for_other = str_equal(player->rev, a->rev) && str_equal(player->rev, b->rev) &&
                           (!a->spec || player_plan_has_files(a) || player_plan_has_files(b));
    if (player->rev && !for_other)
        return FAIL_INPUT(error,
                          "\"%.200s\" is no program or file, so it cannot be taken from %.60s",
                          player->spec, player->rev);
    str_replace(&player->rev, NULL);
    str_replace(&player->build, NULL);
    return true;
}

/* The later build would replace the earlier one's program, and it would play against itself. */
static bool check_one_command(Builder *builder, const PlayerPlan *player, const char *folder,
                              Error *error) {
    AUTO_FREE char *name = str_format("%s\n%s", folder, player->spec);
    map_put_string(&builder->commands, name, player->build);
    const char *other = map_find(&builder->commands, name);
    return str_equal(other, player->build) ||
           FAIL_INPUT(error,
                      "\"%.200s\" cannot be built in one folder by both \"%.200s\" and "
                      "\"%.200s\"; give each its own dir, or a rev",
                      player->spec, other, player->build);
}

bool builder_prepare(Builder *builder, PlayerPlan *player, Role role, const Plan *match,
                     Error *error) {
    if (!builder)
        return true;
    builder->culprit = ROLE_NONE;
    if (!confinement_check_player(match, player, builder->database, error))
        return false;
    if (!player->rev && !player->build)
        return true;
    if (!player_plan_has_files(player))
        return leave_built_in(player, match, error);
    if (player->rev && !*player->rev)
        return FAIL_INPUT(error, "the rev of \"%.200s\" is empty; name a commit", player->spec);
    const char *own = plan_folder_of(match, player);
    AUTO_FREE char *folder = realpath(own, NULL);
    if (!folder)
        return FAIL_INPUT(error, "there is no folder %s", own);
    const Job *result = result_for(builder, match, player, folder, error);
    if (!result || !result->failure)
        return result &&
               (result->repository.top ? move_to_copy(player, folder, result, error)
                                       : check_one_command(builder, player, folder, error));
    builder->culprit = role;
    return FAIL_SYSTEM(error, "%s", result->failure);
}

bool builder_prepare_match(Builder *builder, Plan *match, Error *error) {
    AUTO(Plan) written = plan_copy(match);
    return confinement_check_used(
               match, match->players[ROLE_A].sandbox || match->players[ROLE_B].sandbox, error) &&
           builder_prepare(builder, &match->players[ROLE_B], ROLE_B, &written, error) &&
           builder_prepare(builder, &match->players[ROLE_A], ROLE_A, &written, error);
}

/* The key that its copy has, or would have; 0 if it is in no repository. */
static uint64_t key_of(const Plan *match, const PlayerPlan *player) {
    AUTO(Job) job = {match, player,
                     .folder = player->source ? player->source : plan_folder_of(match, player)};
    return plan_job(&job, &(Error){0}) && job.repository.top ? job.key : 0;
}

bool builder_same_commit(const Plan *match) {
    const uint64_t key = key_of(match, &match->players[ROLE_A]);
    return key && key == key_of(match, &match->players[ROLE_B]);
}

bool builder_restore(const Builder *builder, const Plan *match, Error *error) {
    for (const PlayerPlan *player = match->players; player < match->players + 2; player++) {
        if (!player->source || !player->cache_entry || build_cache_exists(player->cache_entry))
            continue;
        AUTO(Job) job = {match, player, player->source, .entry = str_copy(player->cache_entry)};
        if (!plan_job(&job, error) ||
            !(str_equal(basename(job.entry), number_hex(job.key).text) ||
              FAIL_INPUT(error, "%sthe compiler's variables, such as CFLAGS, are not the same",
                         player->rev ? "" : "the working tree or ")) ||
            run_job(builder, &job, error) != BUILD_DONE)
            return FAIL_WITHIN(error, "the build of \"%.200s\" is gone, and cannot be made again: ",
                               player_plan_name(player));
    }
    return true;
}

void builder_free(Builder *builder) {
    vector_for (result, &builder->results)
        job_free(result->value);
    map_free(&builder->results);
    map_free(&builder->commands);
}
