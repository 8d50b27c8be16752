#include "bench/standings.h"

#include "base/str.h"
#include "bench/stats/ratings.h"

#include <math.h>

static uint64_t games_of(Record record) {
    return record.wins + record.draws + record.losses;
}

static void add_record(Record *sum, Record record, bool turned) {
    sum->wins += turned ? record.losses : record.wins;
    sum->draws += record.draws;
    sum->losses += turned ? record.wins : record.losses;
}

static size_t enter_player(Standings *standings, const Run *run, Role role) {
    const char *name = run_player_name(run, role);
    for (size_t i = 0; i < standings->player_count; i++)
        if (standings->players[i].fingerprint == run->fingerprints[role] &&
            str_equal(standings->players[i].name, name))
            return i;
    standings->players = memory_reserve(standings->players, &standings->player_capacity,
                                        standings->player_count + 1, sizeof(Standing));
    standings->players[standings->player_count] = (Standing){
        .name = str_copy(name),
        .spec = str_copy(run->spec.players[role].spec),
        .fingerprint = run->fingerprints[role],
    };
    return standings->player_count++;
}

static bool is_between(const Contribution *run, size_t a, size_t b) {
    return (run->players[ROLE_A] == a && run->players[ROLE_B] == b) ||
           (run->players[ROLE_A] == b && run->players[ROLE_B] == a);
}

void standings_add(Standings *standings, const Run *run) {
    const bool against_itself =
        run->fingerprints[ROLE_A] == run->fingerprints[ROLE_B] &&
        str_equal(run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    if (run->tally.games == 0 || run->culprit != ROLE_NONE || against_itself)
        return;
    Contribution added = {
        .run = run->id,
        .seed = run->spec.seed,
        .conditions = run_conditions(run),
        .record = tally_record(&run->tally, BOTH_SIDES),
        .pairs = tally_score_sample(&run->tally),
        .one_pair = tally_repeats_one_pair(&run->tally),
        .forfeits = {run->tally.forfeits[ROLE_A], run->tally.forfeits[ROLE_B]},
        .times = {run->timing.players[ROLE_A], run->timing.players[ROLE_B]},
    };
    if (run->tally.games == 1) /* as a hosted game is: with a seed of its own, a sample by itself */
        added.pairs.counts[(size_t)(record_score(added.record) * (SCORE_CELLS - 1))] = 1;
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        added.players[role] = enter_player(standings, run, role);
    for (size_t i = 0; i < standings->run_count; i++) {
        Contribution *known = &standings->runs[i];
        if (is_between(known, added.players[ROLE_A], added.players[ROLE_B]) &&
            known->seed == added.seed && known->conditions == added.conditions) {
            if (games_of(added.record) >= games_of(known->record))
                *known = added;
            return;
        }
    }
    standings->runs = memory_reserve(standings->runs, &standings->run_capacity,
                                     standings->run_count + 1, sizeof added);
    standings->runs[standings->run_count++] = added;
}

/* A run that repeats one pair is a single sample, so it yields to any run with varied games. */
Pairing standings_pairing(const Standings *standings, size_t a, size_t b) {
    Record records[2] = {{0}}; /* of the varied runs, and of the repeating ones */
    Sample pairs = {.cells = SCORE_CELLS};
    for (size_t i = 0; i < standings->run_count; i++) {
        const Contribution *run = &standings->runs[i];
        if (!is_between(run, a, b))
            continue;
        const bool turned = run->players[ROLE_A] == b;
        add_record(&records[run->one_pair], run->record, turned);
        for (size_t cell = 0; !run->one_pair && cell < SCORE_CELLS; cell++)
            pairs.counts[cell] += run->pairs.counts[turned ? SCORE_CELLS - 1 - cell : cell];
    }
    const bool varied = games_of(records[0]) > 0;
    const Record record = records[!varied];
    const double score = record_score(record);
    const Estimate of_pairs = estimate_from_sample(&pairs);
    return (Pairing){
        .games = games_of(record),
        .record = record,
        .score = estimate_around(score, of_pairs),
        .effective_size = varied ? sample_effective_size(&pairs) : 1,
    };
}

static Ratings fit(Standings *standings) {
    const size_t players = standings->player_count;
    Encounter *encounters = memory_new(standings->run_count, sizeof *encounters);
    size_t count = 0;
    size_t anchor = 0;
    for (size_t a = players; a-- > 0;) {
        anchor = str_equal(standings->players[a].spec, "random") ? a : anchor;
        for (size_t b = 0; b < a; b++) {
            const Pairing pairing = standings_pairing(standings, a, b);
            if (pairing.games == 0)
                continue;
            add_record(&standings->players[a].record, pairing.record, false);
            add_record(&standings->players[b].record, pairing.record, true);
            const double games = isnan(pairing.score.low) ? 2 : (double)pairing.games;
            encounters[count++] =
                (Encounter){a, b, games, pairing.score.value, pairing.effective_size};
        }
    }
    const Ratings ratings = ratings_fit(players, encounters, count, anchor);
    free(encounters);
    return ratings;
}

/* A rating's error is at its crudest after a clean sweep, so there the match's own bound counts. */
static bool is_clearly_better(const Standings *standings, const Ratings *ratings, size_t a,
                              size_t b) {
    const double lead = ratings->elo[a] - ratings->elo[b];
    if (ratings->anchors[a] != ratings->anchors[b] || lead <= 0)
        return false;
    if (lead > Z_95 * ratings_error(ratings, a, b))
        return true;
    const Estimate score = standings_pairing(standings, a, b).score;
    return score.value == 1 && score.low > 0.5;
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
        const double reach =
            player->is_anchor ? NAN : Z_95 * ratings_error(ratings, index, ratings->anchors[index]);
        const double elo = ratings->elo[index];
        player->elo = (Estimate){elo, elo - reach, elo + reach};
        const bool linked =
            place > 0 && ratings->anchors[order[place - 1]] == ratings->anchors[index];
        first = linked ? first : place;
        if (!linked || is_clearly_better(standings, ratings, order[leader], index))
            leader = place;
        player->rank = leader - first + 1;
        player->group = place > 0 ? player[-1].group + !linked : 0;
        if (linked &&
            (leader < place || !is_clearly_better(standings, ratings, order[place - 1], index)))
            player->tied = player[-1].tied = true;
    }
    memcpy(standings->players, placed, count * sizeof *placed);
    for (size_t i = 0; i < standings->run_count; i++)
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            standings->runs[i].players[role] = places[standings->runs[i].players[role]];
    free(placed);
    free(places);
}

void standings_rate(Standings *standings) {
    if (standings->player_count == 0)
        return;
    for (size_t i = 0; i < standings->run_count; i++) {
        const Contribution *run = &standings->runs[i];
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            Standing *player = &standings->players[run->players[role]];
            player->forfeits += run->forfeits[role];
            player->time.count += run->times[role].count;
            player->time.nanoseconds += run->times[role].nanoseconds;
        }
    }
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
    free(standings->runs);
    *standings = (Standings){0};
}
