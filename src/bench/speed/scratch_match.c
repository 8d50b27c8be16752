#include "bench/speed/scratch_match.h"

#include "base/str.h"
#include "bench/runner/runner.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static Run *plan(const char *game, uint64_t seed, uint64_t games, Error *error) {
    MatchSpec spec = spec_new();
    str_replace(&spec.game, game);
    str_replace(&spec.players[ROLE_A].spec, "random");
    str_replace(&spec.players[ROLE_B].spec, "random");
    spec.games = games;
    spec.seed = seed;
    spec.seed_given = true;
    Run *run = run_plan(&spec, NULL, error);
    spec_free(&spec);
    return run;
}

static bool play_in(const char *folder, Run *run, int threads, Error *error) {
    char *path = str_format("%s/scratch.db", folder);
    const Runner runner = {.store = store_open(path, STORE_CREATE, error), .threads = threads};
    const bool ok = runner.store && runner_play(&runner, run, error);
    store_close(runner.store);
    free(path);
    if (!ok && error->kind == ERROR_INTERRUPTED) /* without the runner's offer to resume */
        return FAIL_INTERRUPTED(error);
    return ok || FAIL_WITHIN(error, "timing a match under $TMPDIR: ");
}

static void remove_folder(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

bool scratch_match_time(const char *game, uint64_t seed, uint64_t games, int threads,
                        double *seconds, Error *error) {
    Run *run = plan(game, seed, games, error);
    if (!run)
        return false;
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : "/tmp";
    char *folder = str_format("%s/arena-bench-XXXXXX", parent);
    bool ok =
        mkdtemp(folder) || FAIL_SYSTEM(error, "cannot make a scratch folder in %s: %s; set TMPDIR",
                                       parent, strerror(errno));
    if (ok) {
        ok = play_in(folder, run, threads, error);
        remove_folder(folder);
    }
    *seconds = run->seconds;
    free(folder);
    run_free(run);
    return ok;
}
