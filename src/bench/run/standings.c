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
    const NumberText key = number_hex(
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

const Version *standings_version(Standings *standings, const Run *run, Role role) {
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
    *version =
        (Version){str_copy(name), str_copy(run->plan.players[role].spec), title,   TAKE(changes),
                  identity,       standings->versions.count - 1,          earlier, 0};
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
    vector_add(&standings->players, (Standing){.version = version});
    return standings->players.count - 1;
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

static Pairing pairing_of(const Standings *standings, size_t a, size_t b) {
    const Pool *pool = &standings->pool;
    const Pairing wanted = {.players = {a > b ? a : b, a > b ? b : a},
                            .evidence.score = {NAN, NAN, NAN}};
    const Pairing *found = bsearch(&wanted, pool->pairings.items, pool->pairings.count,
                                   sizeof wanted, pooling_by_players);
    found = found ? found : &wanted;
    return a > b ? *found : pooling_turn(*found);
}

Pairing standings_pairing(const Standings *standings, const Standing *a, const Standing *b) {
    return pairing_of(standings, (size_t)(a - standings->players.items),
                      (size_t)(b - standings->players.items));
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

static Fits fit(Standings *standings) {
    const size_t count = standings->pool.pairings.count;
    AUTO_FREE Encounter *encounters = memory_new(count, sizeof *encounters);
    for (size_t i = 0; i < count; i++) {
        const Pairing *pairing = &standings->pool.pairings.items[i];
        const Evidence *evidence = &pairing->evidence;
        const size_t *players = pairing->players;
        add_result(&standings->players.items[players[0]], *pairing);
        add_result(&standings->players.items[players[1]], pooling_turn(*pairing));
        standings->has_points |= evidence->by_points;
        standings->for_points = !evidence->by_wins;
        encounters[i] = (Encounter){players[0],
                                    players[1],
                                    isnan(evidence->score.low) ? 2 : pairing->weight,
                                    evidence->score.value,
                                    pairing->effective_size,
                                    isnan(evidence->points.value) ? 0 : evidence->points.value,
                                    pairing->points_variance};
    }
    size_t anchor = 0;
    for (size_t i = standings->players.count; i-- > 0;)
        anchor = str_equal(standings->players.items[i].version->spec, "random") ? i : anchor;
    Fits fits = {.wins = ratings_fit(standings->players.count, encounters, count, anchor, false)};
    if (standings->has_points)
        fits.points = ratings_fit(standings->players.count, encounters, count, anchor, true);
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
static bool is_clearly_better(const Standings *standings, const Fits *fits, size_t a, size_t b,
                              size_t rivals) {
    const Pairing pairing = pairing_of(standings, a, b);
    if (fits->wins.anchors[a] != fits->wins.anchors[b] || pairing.finding.kind == FOUND_DISPUTED)
        return false;
    if (pairing.games > 0 &&
        (standings->players.items[a].opponents == 1 || standings->players.items[b].opponents == 1))
        return pairing.finding.lead > 0;
    const int measures = standings->has_points + !standings->for_points;
    const double comparisons = measures * (double)rivals * (double)(rivals - 1) / 2;
    return finding_combine(standings->for_points ? 0 : lead_in(&fits->wins, a, b, comparisons),
                           standings->has_points ? lead_in(&fits->points, a, b, comparisons) : 0) >
               0 ||
           (pairing.evidence.score.value == 1 && pairing.finding.lead > 0 &&
            fits->wins.elo[a] > fits->wins.elo[b]);
}

/* Of players that the games won leave level, one that wins clearly more points goes first. */
static void order_by_points(const Standings *standings, const Fits *fits, size_t *order) {
    for (size_t i = 1; i < standings->players.count; i++) {
        for (size_t at = i;
             at > 0 && fits->points.elo[order[at]] > fits->points.elo[order[at - 1]] &&
             is_clearly_better(standings, fits, order[at], order[at - 1], 2);
             at--) {
            const size_t better = order[at];
            order[at] = order[at - 1];
            order[at - 1] = better;
        }
    }
}

static Estimate rating_of(const Ratings *ratings, size_t player) {
    return ratings->anchors[player] == player
               ? estimate_exactly(0)
               : ratings_difference(ratings, player, ratings->anchors[player]);
}

/* Two players that have met only each other need no fit, and have the Elo of their match. */
static Estimate elo_of(const Standings *standings, const Ratings *ratings, size_t player) {
    const size_t anchor = ratings->anchors[player];
    const Estimate own = estimate_as_elo(pairing_of(standings, player, anchor).evidence.score);
    return standings->players.items[player].opponents == 1 &&
                   standings->players.items[anchor].opponents == 1 && isfinite(own.high - own.low)
               ? own
               : rating_of(ratings, player);
}

/* Whether the player at `place` is clearly below any of those from `leader` on, who share a rank.
 * Unless all met equally often, the leader may be the one of whom least is known. A comparison is
 * costly, so of the others only the nearest are tried, and those that have beaten it. */
static bool is_below_rank(const Standings *standings, const Fits *fits, const size_t *order,
                          size_t leader, size_t place) {
    enum { NEAREST = 8 };
    for (size_t above = leader; above < (standings->balanced ? leader + 1 : place); above++) {
        const bool tried = above == leader || place - above <= NEAREST ||
                           pairing_of(standings, order[above], order[place]).finding.lead > 0;
        if (tried &&
            is_clearly_better(standings, fits, order[above], order[place], place - leader + 1))
            return true;
    }
    return false;
}

static Estimate lead_over(const Ratings *ratings, size_t a, size_t b, bool is_clear) {
    Estimate lead = ratings_difference(ratings, a, b);
    lead.low = is_clear ? fmax(0, lead.low) : fmin(0, lead.low);
    return lead;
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

static bool is_balanced(const Standings *standings) {
    const Pool *pool = &standings->pool;
    bool even =
        2 * pool->pairings.count == standings->players.count * (standings->players.count - 1);
    vector_for (pairing, &pool->pairings)
        even &= pairing->games == pool->pairings.items[0].games;
    return even;
}

static int by_group_and_rating(const void *left, const void *right, void *context) {
    const Ratings *ratings = context;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    if (ratings->anchors[a] != ratings->anchors[b])
        return ratings->anchors[a] < ratings->anchors[b] ? -1 : 1;
    if (ratings->elo[a] != ratings->elo[b])
        return ratings->elo[a] > ratings->elo[b] ? -1 : 1;
    return (a > b) - (a < b);
}

/* `order` lists the players' present indexes, best first. */
static void place_players(Standings *standings, const Fits *fits, const size_t *order) {
    const Ratings *ratings = standings->for_points ? &fits->points : &fits->wins;
    const size_t count = standings->players.count;
    AUTO_FREE Standing *placed = memory_new(count, sizeof *placed);
    AUTO_FREE size_t *places = memory_new(count, sizeof *places);
    size_t first = 0;  /* the place where the present group begins, */
    size_t leader = 0; /* and where its present rank does */
    for (size_t place = 0; place < count; place++) {
        const size_t index = order[place];
        Standing *player = &placed[place];
        *player = standings->players.items[index];
        places[index] = place;
        player->is_anchor = ratings->anchors[index] == index;
        player->elo = elo_of(standings, &fits->wins, index);
        player->rated_points =
            standings->has_points ? rating_of(&fits->points, index) : estimate_exactly(NAN);
        const bool linked =
            place > 0 && ratings->anchors[order[place - 1]] == ratings->anchors[index];
        first = linked ? first : place;
        if (!linked || is_below_rank(standings, fits, order, leader, place))
            leader = place;
        player->rank = leader - first + 1;
        player->group = place > 0 ? player[-1].group + !linked : 0;
        player->expected_score = expected_score(&fits->wins, index);
        player->lead = (Estimate){NAN, NAN, NAN};
        if (!linked)
            continue;
        const bool is_clear = is_clearly_better(standings, fits, order[place - 1], index, 2);
        player[-1].lead = lead_over(ratings, order[place - 1], index, is_clear);
        if (leader < place || !is_clear)
            player->tied = player[-1].tied = true;
    }
    memcpy(standings->players.items, placed, count * sizeof *placed);
    Pool *pool = &standings->pool;
    vector_for (run, &pool->runs)
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            run->players[role] = places[run->players[role]];
    vector_for (pairing, &pool->pairings) {
        pairing->players[0] = places[pairing->players[0]];
        pairing->players[1] = places[pairing->players[1]];
        if (pairing->players[0] < pairing->players[1])
            *pairing = pooling_turn(*pairing);
    }
    qsort(pool->pairings.items, pool->pairings.count, sizeof(Pairing), pooling_by_players);
}

void standings_rate(Standings *standings) {
    if (standings->players.count == 0)
        return;
    pooling_pool(&standings->pool);
    vector_for (run, &standings->pool.runs) {
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            Standing *player = &standings->players.items[run->players[role]];
            player->forfeits += run->forfeits[role];
            add_time(&player->time, run->times[role]);
        }
    }
    standings->balanced = is_balanced(standings);
    Fits fits = fit(standings);
    AUTO_FREE size_t *order = memory_new(standings->players.count, sizeof *order);
    for (size_t i = 0; i < standings->players.count; i++)
        order[i] = i;
    qsort_r(order, standings->players.count, sizeof *order, by_group_and_rating,
            standings->for_points ? &fits.points : &fits.wins);
    if (standings->has_points && !standings->for_points)
        order_by_points(standings, &fits, order);
    place_players(standings, &fits, order);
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
