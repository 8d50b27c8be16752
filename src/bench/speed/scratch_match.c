#include "bench/speed/scratch_match.h"

#include "base/str.h"
#include "bench/runner/runner.h"
#include "process/scratch.h"

#include <stdlib.h>

static Run *plan(GameLoader *loader, const char *game, uint64_t seed, uint64_t games,
                 Error *error) {
    MatchSpec spec = spec_new();
    spec.loader = loader;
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
    const Runner runner = {.store = store_open(path, STORE_CREATE, error),
                           .loader = run->spec.loader,
                           .threads = threads};
    const bool ok = runner.store && runner_play(&runner, run, error);
    store_close(runner.store);
    free(path);
    if (!ok && error->kind == ERROR_INTERRUPTED) /* without the runner's offer to resume */
        return FAIL_INTERRUPTED(error);
    return ok || FAIL_WITHIN(error, "timing a match under $TMPDIR: ");
}

bool scratch_match_time(GameLoader *loader, const char *game, uint64_t seed, uint64_t games,
                        int threads, double *seconds, Error *error) {
    Run *run = plan(loader, game, seed, games, error);
    if (!run)
        return false;
    char *folder = scratch_make("bench", false, error);
    const bool ok = folder && play_in(folder, run, threads, error);
    if (folder)
        scratch_remove(folder);
    *seconds = run->seconds;
    free(folder);
    run_free(run);
    return ok;
}
