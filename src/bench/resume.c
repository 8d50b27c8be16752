#include "bench/resume.h"

#include "bench/folder.h"
#include "bench/replay.h"

#include <inttypes.h>

static bool reproduces_recent_games(const Run *run, Error *error) {
    Replay replay;
    const bool ok = replay_open(&replay, run, error) && replay_check_recent(&replay, error);
    replay_close(&replay);
    return ok;
}

static bool check_players(const Run *run, Error *error) {
    Match *match = match_inspect(&run->spec, NULL, error);
    bool ok = match != NULL;
    for (Role role = ROLE_A; ok && role <= ROLE_B; role++)
        if (match->entrants[role]->fingerprint != run->fingerprints[role] ||
            folder_has_changed(run->spec.players[role].directory, run->spec.players[role].version))
            ok = FAIL_INPUT(
                error, "player \"%s\" has changed since, or has written to one of its files%s",
                run_player_name(run, role),
                run->suite_id ? "; arena run --reuse keeps the other players' finished matches"
                              : "");
    ok = ok && (match_has_outsider(match) || reproduces_recent_games(run, error));
    match_close(match);
    return ok;
}

bool resume_check(Store *store, const Run *run, Error *error) {
    if (store_run_is_live(store, run->id))
        return FAIL_INPUT(error, "run %" PRId64 " is still going in another process", run->id);
    return check_players(run, error) ||
           FAIL_WITHIN(error, "cannot resume run %" PRId64 ": ", run->id);
}
