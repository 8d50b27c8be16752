#include "bench/match/standings.h"

#include "base/str.h"
#include "bench/stats/ratings.h"

#include <math.h>

static size_t enter_player(Standings *standings, const Run *run, Role role) {
    const char *name = run_player_name(run, role);
    const uint64_t identity = run_player_identity(run, role);
    for (size_t i = 0; i < standings->player_count; i++)
        if (standings->players[i].fingerprint == identity &&
            str_equal(standings->players[i].name, name))
            return i;
    standings->players = memory_reserve(standings->players, &standings->player_capacity,
                                        standings->player_count + 1, sizeof(Standing));
    standings->players[standings->player_count] = (Standing){
        .name = str_copy(name),
        .spec = str_copy(run->spec.players[role].spec),
        .fingerprint = identity,
    };
    return standings->player_count++;
}

void standings_add(Standings *standings, const Run *run) {
    const bool against_itself =
        run_player_identity(run, ROLE_A) == run_player_identity(run, ROLE_B) &&
        str_equal(run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    if (run->tally.games == 0 || run->culprit != ROLE_NONE || against_itself)
        return;
    size_t players[2];
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        players[role] = enter_player(standings, run, role);
    pooling_add(&standings->pool, run, players);
}

Pairing standings_pairing(const Standings *standings, size_t a, size_t b) {
    const Pairing wanted = {.players = {a > b ? a : b, a > b ? b : a}, .score = {NAN, NAN, NAN}};
    const Pairing *found = bsearch(&wanted, standings->pool.pairings, standings->pool.pairing_count,
                                   sizeof wanted, pooling_by_players);
    found = found ? found : &wanted;
    return a > b ? *found : pooling_turn(*found);
}

static Ratings fit(Standings *standings) {
    Encounter *encounters = memory_new(standings->pool.pairing_count, sizeof *encounters);
    for (size_t i = 0; i < standings->pool.pairing_count; i++) {
        const Pairing *pairing = &standings->pool.pairings[i];
        const size_t *players = pairing->players;
        for (size_t side = 0; side < 2; side++) {
            Standing *player = &standings->players[players[side]];
            scoreline_add(&player->record, side ? pooling_turn(*pairing).record : pairing->record);
            player->opponents++;
        }
        const double games = isnan(pairing->score.low) ? 2 : pairing->weight;
        encounters[i] = (Encounter){players[0], players[1], games, pairing->score.value,
                                    pairing->effective_size};
    }
    size_t anchor = 0;
    for (size_t i = standings->player_count; i-- > 0;)
        anchor = str_equal(standings->players[i].spec, "random") ? i : anchor;
    const Ratings ratings =
        ratings_fit(standings->player_count, encounters, standings->pool.pairing_count, anchor);
    free(encounters);
    return ratings;
}

/* Where one match is all that is known of a player, that match decides. It also counts after a
 * clean sweep, where a rating's error is at its crudest. `rivals` is how many players the two were
 * picked from as the best and the worst, since luck alone spreads a large field out. */
static bool is_clearly_better(const Standings *standings, const Ratings *ratings, size_t a,
                              size_t b, size_t rivals) {
    const double lead = ratings->elo[a] - ratings->elo[b];
    if (ratings->anchors[a] != ratings->anchors[b] || lead <= 0)
        return false;
    const Pairing pairing = standings_pairing(standings, a, b);
    if (pairing.games > 0 &&
        (standings->players[a].opponents == 1 || standings->players[b].opponents == 1))
        return pairing.leader > 0;
    const double comparisons = (double)rivals * (double)(rivals - 1) / 2;
    return comparisons * erfc(lead / ratings_error(ratings, a, b) / M_SQRT2) < 0.05 ||
           (pairing.score.value == 1 && pairing.leader > 0);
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
    bool even = 2 * pool->pairing_count == standings->player_count * (standings->player_count - 1);
    for (size_t i = 0; even && i < pool->pairing_count; i++)
        even = pool->pairings[i].games == pool->pairings[0].games;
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
static void place_players(Standings *standings, const Ratings *ratings, const size_t *order) {
    const size_t count = standings->player_count;
    Standing *placed = memory_new(count, sizeof *placed);
    size_t *places = memory_new(count, sizeof *places);
    size_t first = 0;  /* the place where the present group begins, */
    size_t leader = 0; /* and where its present rank does */
    for (size_t place = 0; place < count; place++) {
        const size_t index = order[place];
        Standing *player = &placed[place];
        *player = standings->players[index];
        places[index] = place;
        player->is_anchor = ratings->anchors[index] == index;
        player->elo = player->is_anchor
                          ? (Estimate){0, NAN, NAN}
                          : ratings_difference(ratings, index, ratings->anchors[index]);
        const bool linked =
            place > 0 && ratings->anchors[order[place - 1]] == ratings->anchors[index];
        first = linked ? first : place;
        if (!linked ||
            is_clearly_better(standings, ratings, order[leader], index, place - leader + 1))
            leader = place;
        player->rank = leader - first + 1;
        player->group = place > 0 ? player[-1].group + !linked : 0;
        player->expected_score = expected_score(ratings, index);
        player->lead = (Estimate){NAN, NAN, NAN};
        if (!linked)
            continue;
        const bool is_clear = is_clearly_better(standings, ratings, order[place - 1], index, 2);
        player[-1].lead = lead_over(ratings, order[place - 1], index, is_clear);
        if (leader < place || !is_clear)
            player->tied = player[-1].tied = true;
    }
    memcpy(standings->players, placed, count * sizeof *placed);
    for (size_t i = 0; i < standings->pool.run_count; i++)
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            standings->pool.runs[i].players[role] = places[standings->pool.runs[i].players[role]];
    for (Pairing *pairing = standings->pool.pairings;
         pairing < standings->pool.pairings + standings->pool.pairing_count; pairing++) {
        pairing->players[0] = places[pairing->players[0]];
        pairing->players[1] = places[pairing->players[1]];
        if (pairing->players[0] < pairing->players[1])
            *pairing = pooling_turn(*pairing);
    }
    qsort(standings->pool.pairings, standings->pool.pairing_count, sizeof(Pairing),
          pooling_by_players);
    free(placed);
    free(places);
}

void standings_rate(Standings *standings) {
    if (standings->player_count == 0)
        return;
    pooling_pool(&standings->pool);
    for (size_t i = 0; i < standings->pool.run_count; i++) {
        const Contribution *run = &standings->pool.runs[i];
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            Standing *player = &standings->players[run->players[role]];
            player->forfeits += run->forfeits[role];
            player->time.count += run->times[role].count;
            player->time.nanoseconds += run->times[role].nanoseconds;
        }
    }
    standings->balanced = is_balanced(standings);
    Ratings ratings = fit(standings);
    size_t *order = memory_new(standings->player_count, sizeof *order);
    for (size_t i = 0; i < standings->player_count; i++)
        order[i] = i;
    qsort_r(order, standings->player_count, sizeof *order, by_group_and_rating, &ratings);
    place_players(standings, &ratings, order);
    free(order);
    ratings_free(&ratings);
}

void standings_free(Standings *standings) {
    for (size_t i = 0; i < standings->player_count; i++) {
        free(standings->players[i].name);
        free(standings->players[i].spec);
    }
    free(standings->players);
    pooling_free(&standings->pool);
    *standings = (Standings){0};
}

size_t standings_find_name(const Standings *standings, const char *name) {
    size_t index = 0;
    while (index < standings->player_count && !str_equal(standings->players[index].name, name))
        index++;
    return index;
}
