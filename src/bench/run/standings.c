#include "bench/run/standings.h"

#include "bench/run/manifest.h"
#include "bench/stats/ratings.h"

/* ---- Versions ---- */

typedef VECTOR(Map) Manifests; /* of each version, all that its runs have named */

static uint64_t identify_files(Manifests *versions, const Run *run, Role role, char **changes) {
    const PlayerPlan *player = &run->plan.players[role];
    if (!run->manifests[role])
        return player->revision ? hash_string(player->fingerprint, player->revision)
                                : player->fingerprint;
    AUTO(Map) files = {0};
    AUTO_FREE char *latest = NULL;
    manifest_read(run->manifests[role], &files);
    if (manifest_unseen(&files)) {
        *changes = str_format("unknown, since %s", manifest_unseen(&files));
        return hash_string(0, run->uuid);
    }
    for (size_t i = versions->count; i-- > 0;) {
        AUTO(Map) paths = {0};
        manifest_compare(&files, &versions->items[i], &paths);
        if (paths.count == 0) {
            manifest_read(run->manifests[role], &versions->items[i]);
            return i;
        }
        latest = latest ? latest : manifest_name_paths(&paths);
    }
    *changes = TAKE(latest);
    manifest_read(run->manifests[role], vector_add(versions, (Map){0}));
    return versions->count - 1;
}

/* A suite stops if a player changes, so it has only one version of each. */
static uint64_t identify(Standings *standings, const Run *run, Role role, char **changes) {
    const PlayerPlan *player = &run->plan.players[role];
    const char *const parts[] = {player->spec,    player->name,
                                 player->options, player->build,
                                 player->version, player->sandbox ? "confined" : NULL};
    uint64_t kind = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        kind = hash_string(kind, parts[i] ? parts[i] : "");
    const char *folder = plan_folder_of(&run->plan, player);
    const Phrase key = number_hex(
        hash_string(hash_add(kind, (uint64_t)(run->suite_id ? run->suite_id : -run->id)), folder));
    if (!map_find(&standings->identities, key.text)) {
        Manifests *versions = map_at(&standings->manifests, number_hex(kind).text, Manifests);
        const uint64_t files = identify_files(versions, run, role, changes);
        *map_at(&standings->identities, key.text, uint64_t) =
            run->manifests[role] ? hash_add(kind, files) : files;
    }
    return plan_player_identity(&run->plan, role,
                                *map_at(&standings->identities, key.text, uint64_t));
}

Version *standings_version(Standings *standings, const Run *run, Role role) {
    const char *name = run_player_name(run, role);
    AUTO_FREE char *changes = NULL;
    const uint64_t identity = identify(standings, run, role, &changes);
    AUTO_FREE char *key = str_format("%s %s", number_hex(identity).text, name);
    Version *version = map_at(&standings->versions, key, Version);
    if (version->name)
        return version;
    size_t earlier = 0;
    vector_for (entry, &standings->versions) {
        Version *other = entry->value;
        if (!str_equal(other->name, name))
            continue;
        other->later++;
        free(other->title);
        other->title = str_format("%s (v%zu)", name, ++earlier);
    }
    char *title = earlier ? str_format("%s (v%zu)", name, earlier + 1) : str_copy(name);
    *version = (Version){str_copy(name),
                         str_copy(run->plan.players[role].spec),
                         title,
                         TAKE(changes),
                         identity,
                         .index = standings->versions.count - 1,
                         .earlier = earlier};
    return version;
}

/* ---- The table ---- */

static void add_time(TimeSum *sum, TimeSum more) {
    *sum = (TimeSum){sum->count + more.count, sum->nanoseconds + more.nanoseconds,
                     sum->moves + more.moves};
}

static void add_timing(Standings *standings, const Run *run) {
    Timing *timing = &standings->timing;
    if (!str_equal(standings->timed_by.cpu, run->origin.cpu) ||
        !str_equal(standings->timed_by.version, run->origin.version))
        *timing = (Timing){0};
    standings->timed_by = run->origin;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        timing->generator.counts[i] += run->timing.generator.counts[i];
    for (size_t i = 0; i < TIMING_SIZE_CLASSES; i++)
        add_time(&timing->by_size[i], run->timing.by_size[i]);
}

static size_t enter_player(Standings *standings, const Version *version) {
    for (size_t i = 0; i < standings->players.count; i++)
        if (standings->players.items[i].version == version)
            return i;
    const Standing player = {version, .index = standings->players.count};
    return vector_add(&standings->players, player)->index;
}

void standings_add(Standings *standings, const Run *run, bool is_rated) {
    if (run->tally.games == 0)
        return;
    standings->game = standings->game ? standings->game : str_copy(run->plan.game);
    add_timing(standings, run);
    const Version *a = standings_version(standings, run, ROLE_A);
    const Version *b = standings_version(standings, run, ROLE_B);
    if (!is_rated || run->culprit != ROLE_NONE || a == b)
        return;
    const size_t first = enter_player(standings, a);
    pooling_add(&standings->pool, run, (size_t[]){first, enter_player(standings, b)});
}

Pairing standings_pairing(const Standings *standings, const Standing *a, const Standing *b) {
    const bool turned = a->index < b->index;
    const Pairing wanted = {.players = {(turned ? b : a)->index, (turned ? a : b)->index},
                            .evidence.score = {NAN, NAN, NAN}};
    const Pairing *found =
        bsearch(&wanted, standings->pool.pairings.items, standings->pool.pairings.count,
                sizeof wanted, pooling_by_players);
    found = found ? found : &wanted;
    return turned ? pooling_turn(*found) : *found;
}

/* By games won, and by points. */
typedef struct {
    Ratings wins, points;
} Fits;

static void add_result(Standing *player, Pairing pairing) {
    scoreline_add(&player->record, pairing.evidence.record);
    player->points += pairing.points;
    player->faults[0] += pairing.evidence.faults[ROLE_A];
    player->faults[1] += pairing.evidence.faults[ROLE_B];
    player->disputed += pairing.evidence.disputed[ROLE_A] + pairing.evidence.disputed[ROLE_B];
    player->opponents++;
}

double standing_sound_score(const Standing *player) {
    return evidence_sound_score(
        &(Evidence){.record = player->record, .faults = {player->faults[0], player->faults[1]}});
}

/* While the players are still in the order of the pool. */
static Fits fit(Standings *standings) {
    Standing *players = standings->players.items;
    const size_t count = standings->players.count;
    const Pool *pool = &standings->pool;
    vector_for (run, &pool->runs)
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            add_time(&players[run->players[role]].time, run->times[role]);
    standings->balanced = 2 * pool->pairings.count == count * (count - 1);
    AUTO_VECTOR VECTOR(Encounter) met = {0};
    vector_for (pairing, &pool->pairings) {
        const Evidence *evidence = &pairing->evidence;
        add_result(&players[pairing->players[0]], *pairing);
        add_result(&players[pairing->players[1]], pooling_turn(*pairing));
        standings->has_points |= evidence->by_points;
        standings->for_points = !evidence->by_wins;
        standings->balanced &= pairing->games == pool->pairings.items->games;
        const double games = isnan(evidence->score.low) ? 2 : pairing->weight;
        const double points = isnan(evidence->points.value) ? 0 : evidence->points.value;
        vector_add(&met, (Encounter){pairing->players[0], pairing->players[1], games,
                                     evidence->score.value, pairing->effective_size, points,
                                     pairing->points_variance});
    }
    size_t anchor = 0;
    for (size_t i = count; i-- > 0;)
        anchor = str_equal(players[i].version->spec, "random") ? i : anchor;
    Fits fits = {.wins = ratings_fit(count, met.items, met.count, anchor, false)};
    if (standings->has_points)
        fits.points = ratings_fit(count, met.items, met.count, anchor, true);
    return fits;
}

/* +1 if `a` is clearly ahead of `b`, or -1 behind, in one of so many `comparisons`. */
static int lead_in(const Ratings *ratings, size_t a, size_t b, double comparisons) {
    const double lead = ratings->elo[a] - ratings->elo[b];
    const bool clear =
        comparisons * erfc(fabs(lead) / ratings_error(ratings, a, b) / M_SQRT2) < 0.05;
    return clear * ((lead > 0) - (lead < 0));
}

/* The rule of bench/stats/finding.h, on the ratings. Where one match is all that is known of a
 * player, that match decides. It also counts after a clean sweep, where a rating's error is at its
 * crudest. `rivals` is how many players the two were picked from as the best and the worst, since
 * luck alone spreads a large field out. */
static bool is_clearly_better(const Standings *standings, const Fits *fits, const Standing *one,
                              const Standing *other, double rivals) {
    const Pairing pairing = standings_pairing(standings, one, other);
    const size_t a = one->index;
    const size_t b = other->index;
    if (fits->wins.anchors[a] != fits->wins.anchors[b] || pairing.finding.kind == FOUND_DISPUTED)
        return false;
    if (pairing.games > 0 && (one->opponents == 1 || other->opponents == 1))
        return pairing.finding.lead > 0;
    const double comparisons =
        (standings->has_points + !standings->for_points) * rivals * (rivals - 1) / 2;
    const int in_wins = standings->for_points ? 0 : lead_in(&fits->wins, a, b, comparisons);
    const int in_points = standings->has_points ? lead_in(&fits->points, a, b, comparisons) : 0;
    const bool swept = pairing.evidence.score.value == 1 && pairing.finding.lead > 0;
    return finding_combine(in_wins, in_points) > 0 ||
           (swept && fits->wins.elo[a] > fits->wins.elo[b]);
}

/* Of players that the games won leave level, one that wins clearly more points goes first. */
static void order_by_points(const Standings *standings, const Fits *fits) {
    const double *points = fits->points.elo;
    vector_for (player, &standings->players) {
        for (Standing *at = player;
             at > standings->players.items && points[at->index] > points[at[-1].index] &&
             is_clearly_better(standings, fits, at, at - 1, 2);
             at--) {
            const Standing better = *at;
            *at = at[-1];
            at[-1] = better;
        }
    }
}

static Estimate rating_of(const Ratings *ratings, size_t player) {
    return ratings->anchors[player] == player
               ? estimate_exactly(0)
               : ratings_difference(ratings, player, ratings->anchors[player]);
}

static double expected_score(const Ratings *ratings, size_t player) {
    double sum = 0;
    double opponents = 0;
    for (size_t other = 0; other < ratings->players; other++) {
        if (other != player && ratings->anchors[other] == ratings->anchors[player]) {
            sum += 1 / (1 + exp((ratings->elo[other] - ratings->elo[player]) * M_LN10 / 400));
            opponents++;
        }
    }
    return sum / opponents;
}

/* Two players that have met only each other need no fit, and have the Elo of their match. */
static void rate_player(const Standings *standings, const Fits *fits, Standing *player) {
    const Standing *anchor = &standings->players.items[fits->wins.anchors[player->index]];
    const Estimate own =
        estimate_as_elo(standings_pairing(standings, player, anchor).evidence.score);
    const bool alone = player->opponents == 1 && anchor->opponents == 1;
    player->is_anchor = player == anchor;
    player->elo =
        alone && isfinite(own.high - own.low) ? own : rating_of(&fits->wins, player->index);
    player->rated_points =
        standings->has_points ? rating_of(&fits->points, player->index) : estimate_exactly(NAN);
    player->expected_score = expected_score(&fits->wins, player->index);
    player->lead = estimate_exactly(NAN);
}

/* Whether the player is clearly below any of those from `leader` on, who share a rank. Unless all
 * met equally often, the leader may be the one of whom least is known. A comparison is costly, so
 * of the others only the nearest are tried, and those that have beaten it. */
static bool is_below_rank(const Standings *standings, const Fits *fits, const Standing *leader,
                          const Standing *player) {
    enum { NEAREST = 8 };
    const Standing *end = standings->balanced ? leader + 1 : player;
    for (const Standing *above = leader; above < end; above++)
        if ((above == leader || player - above <= NEAREST ||
             standings_pairing(standings, above, player).finding.lead > 0) &&
            is_clearly_better(standings, fits, above, player, (double)(player - leader + 1)))
            return true;
    return false;
}

static int by_group_and_rating(const void *left, const void *right, void *context) {
    const Ratings *ratings = context;
    const size_t a = ((const Standing *)left)->index;
    const size_t b = ((const Standing *)right)->index;
    if (ratings->anchors[a] != ratings->anchors[b])
        return ratings->anchors[a] < ratings->anchors[b] ? -1 : 1;
    if (ratings->elo[a] != ratings->elo[b])
        return ratings->elo[a] > ratings->elo[b] ? -1 : 1;
    return (a > b) - (a < b);
}

static void rank_players(const Standings *standings, const Fits *fits, const Ratings *ratings) {
    const Standing *first = standings->players.items; /* of the present group, */
    const Standing *leader = first;                   /* and of its present rank */
    vector_for (player, &standings->players) {
        player->group = first->group;
        if (ratings->anchors[player->index] != ratings->anchors[first->index]) {
            player->group++;
            first = leader = player;
        } else if (player > first) {
            Standing *above = player - 1;
            leader = is_below_rank(standings, fits, leader, player) ? player : leader;
            const bool is_clear = is_clearly_better(standings, fits, above, player, 2);
            above->lead = ratings_difference(ratings, above->index, player->index);
            above->lead.low = is_clear ? fmax(0, above->lead.low) : fmin(0, above->lead.low);
            if (leader < player || !is_clear)
                player->tied = above->tied = true;
        }
        player->rank = (size_t)(leader - first) + 1;
    }
}

void standings_rate(Standings *standings) {
    if (standings->players.count == 0)
        return;
    pooling_pool(&standings->pool);
    Fits fits = fit(standings);
    Ratings *ratings = standings->for_points ? &fits.points : &fits.wins;
    vector_for (player, &standings->players)
        rate_player(standings, &fits, player);
    qsort_r(standings->players.items, standings->players.count, sizeof(Standing),
            by_group_and_rating, ratings);
    if (standings->has_points && !standings->for_points)
        order_by_points(standings, &fits);
    rank_players(standings, &fits, ratings);
    ratings_free(&fits.wins);
    ratings_free(&fits.points);
}

void standings_free(Standings *standings) {
    vector_for (entry, &standings->versions) {
        Version *version = entry->value;
        free(version->name);
        free(version->spec);
        free(version->title);
        free(version->changes);
    }
    vector_for (player, &standings->manifests) {
        Manifests *versions = player->value;
        vector_for (files, versions)
            map_free(files);
        vector_free(versions);
    }
    free(standings->game);
    vector_free(&standings->players);
    map_free(&standings->versions);
    map_free(&standings->manifests);
    map_free(&standings->identities);
    pooling_free(&standings->pool);
}

const Standing *standings_find_name(const Standings *standings, const char *name) {
    const Standing *found = NULL;
    vector_for (player, &standings->players)
        if (str_equal(player->version->name, name) &&
            (!found || player->version->later < found->version->later))
            found = player;
    return found;
}

const Version *standings_find_version(const Standings *standings, const char *name) {
    for (size_t i = standings->versions.count; i-- > 0;)
        if (str_equal(((const Version *)standings->versions.items[i].value)->name, name))
            return standings->versions.items[i].value;
    static const Version none;
    return &none;
}
