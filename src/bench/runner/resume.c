#include "bench/runner/resume.h"

#include "base/str.h"
#include "bench/match/builder.h"
#include "bench/match/trust.h"
#include "bench/runner/replay.h"

#include <inttypes.h>

static bool refuse_player(const Run *run, Role role, const char *how, Error *error) {
    return FAIL_INPUT(
        error, "player \"%s\" has changed since%s%s", run_player_name(run, role), how,
        run->suite_id ? "; arena run --reuse keeps the other players' finished matches" : "");
}

/* A bot may keep notes in a file that it names, and that must not cost it a long run. */
static bool check_revision(const Run *run, Role role, Resumption *resumption, Error *error) {
    const char *now = revision_find(&resumption->revisions, &run->spec, role);
    Text parts = {0};
    text_add(&parts, ", in ");
    const RevisionChange change = revision_compare(run->spec.players[role].revision, now, &parts);
    const bool ok = change != REVISION_CHANGED || refuse_player(run, role, parts.bytes, error);
    char *doubt = str_format("player \"%s\" differs%s; unless it wrote that itself, the results "
                             "will mix two versions of it\n",
                             run_player_name(run, role), parts.bytes);
    if (change == REVISION_DATA && !strstr(text_string(&resumption->doubts), doubt))
        text_add(&resumption->doubts, doubt);
    free(doubt);
    text_free(&parts);
    return ok;
}

static bool check_players(const Run *run, Resumption *resumption, Error *error) {
    Match *match = match_inspect(&run->spec, NULL, error);
    bool ok = match != NULL;
    for (Role role = ROLE_A; ok && role <= ROLE_B; role++) {
        const PlayerSpec *player = &run->spec.players[role];
        if (match->entrants[role]->fingerprint != run->fingerprints[role] ||
            builder_folder_changed(player))
            ok = refuse_player(run, role, ", or has written to one of its files", error);
        else
            ok = check_revision(run, role, resumption, error);
    }
    ok = ok && (match_has_outside_player(match) || replay_reproduces(run, error));
    match_close(match);
    return ok;
}

bool resume_check(Store *store, Run *run, Resumption *resumption, Error *error) {
    if (store_run_is_live(store, run->id))
        return FAIL_INPUT(error, "run %" PRId64 " is still going in another process", run->id);
    if (!(resumption->trusts || trust_check(run, error)) ||
        !trust_lend(run, resumption->loader, true, error))
        return false;
    return (builder_restore(resumption->builder, &run->spec, error) &&
            check_players(run, resumption, error)) ||
           FAIL_WITHIN(error, "cannot resume run %" PRId64 ": ", run->id);
}

void resumption_free(Resumption *resumption) {
    revisions_free(&resumption->revisions);
    text_free(&resumption->doubts);
}
