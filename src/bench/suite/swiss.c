
#include "bench/stats/ratings.h"
#include "bench/store/suites.h"
#include "bench/suite/planner.h"

enum {
    REACH = 8,    /* places down the order, within which an opponent without a match is preferred */
    SWEEPS = 500, /* of the fit */
    BLUR = 4,     /* standard errors */
};

typedef struct {
    const PlayerPlan *player;
    double strength; /* in logits */
    uint64_t lot;    /* a seed of its own */
    double games;
    int matches;
} Seat;

typedef struct {
    Suite *suite;
    Swiss *swiss;
    size_t number; /* of the Swiss, as its entries have it */
    Seat *seats;   /* those who are not withdrawn */
    size_t count;
    Map places; /* in `seats`, by name */
    bool *met;  /* count by count */
} Round;

int swiss_default_rounds(size_t players) {
    int rounds = SWISS_ROUNDS_LEAST;
    for (size_t reached = 1; reached < players; reached *= 2)
        rounds++;
    return rounds;
}

static Round round_open(Suite *suite, size_t number) {
    Swiss *swiss = &suite->swisses.items[number - 1];
    Round round = {suite, swiss, number, .seats = memory_new(swiss->members.count, sizeof(Seat))};
    vector_for (member, &swiss->members) {
        const char *name = player_plan_name(member);
        if (suite_find_withdrawal(suite, swiss->plan.game, name))
            continue;
        *map_at(&round.places, name, size_t) = round.count;
        round.seats[round.count++] =
            (Seat){member, .lot = rng_derive(swiss->seed, hash_string(0, name))};
    }
    round.met = memory_new(round.count * round.count + 1, sizeof(bool));
    return round;
}

static bool find_seats(const Round *round, const char *a, const char *b, size_t seats[2]) {
    const size_t *of_a = map_find(&round->places, a);
    const size_t *of_b = map_find(&round->places, b);
    seats[ROLE_A] = of_a ? *of_a : 0;
    seats[ROLE_B] = of_b ? *of_b : 0;
    return of_a && of_b;
}

static bool seats_of(const Round *round, const SuiteEntry *entry, size_t seats[2]) {
    return entry->swiss == round->number && find_seats(round, suite_entry_player(entry, ROLE_A),
                                                       suite_entry_player(entry, ROLE_B), seats);
}

static bool have_met(const Round *round, size_t a, size_t b) {
    return a == b || round->met[a * round->count + b];
}

static void note_meeting(Round *round, size_t a, size_t b) {
    round->met[a * round->count + b] = round->met[b * round->count + a] = true;
    round->seats[a].matches++;
    round->seats[b].matches++;
}

/* Bradley-Terry, as in the standings. Early rounds leave the field in many unlinked groups, so here
 * each player also has one drawn game against an average opponent. */
static void fit(Round *round, const Encounter *results, size_t count) {
    Seat *seats = round->seats;
    AUTO_FREE double *surplus = memory_new(2 * round->count + 1, sizeof *surplus);
    double *weight = surplus + round->count;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t i = 0; i < round->count; i++) {
            surplus[i] = 0.5 - 1 / (1 + exact_exp(-seats[i].strength));
            weight[i] = 1;
        }
        for (const Encounter *at = results; at < results + count; at++) {
            const double expected =
                1 / (1 + exact_exp(seats[at->b].strength - seats[at->a].strength));
            surplus[at->a] += at->games * (at->score - expected);
            surplus[at->b] -= at->games * (at->score - expected);
            weight[at->a] += at->games;
            weight[at->b] += at->games;
        }
        for (size_t i = 0; i < round->count; i++) /* short enough never to overshoot */
            seats[i].strength += 2 * surplus[i] / weight[i];
    }
}

/* Without this, players who have had the same luck meet only one another, their draws seem to
 * confirm it, and the standings tell equal players apart with confidence. */
static void blur(Seat *seat, int round) {
    Rng rng = rng_seeded(rng_derive(seat->lot, (uint64_t)round));
    double normal = -6;
    for (int i = 0; i < 12; i++)
        normal += rng_below(&rng, 1 << 24) * 0x1p-24;
    seat->strength += BLUR * normal * 2 / sqrt(seat->games + 1);
}

static void take_results(Round *round) {
    AUTO_VECTOR VECTOR(Encounter) results = {0};
    vector_for (entry, &round->suite->entries) {
        size_t seats[2];
        if (!seats_of(round, entry, seats))
            continue;
        const double games = (double)entry->played;
        note_meeting(round, seats[ROLE_A], seats[ROLE_B]);
        round->seats[seats[ROLE_A]].games += games;
        round->seats[seats[ROLE_B]].games += games;
        if (games > 0)
            vector_add(&results,
                       (Encounter){seats[ROLE_A], seats[ROLE_B], games, .score = entry->score});
    }
    if (results.count > 0)
        fit(round, results.items, results.count);
    for (size_t i = 0; i < round->count; i++)
        blur(&round->seats[i], round->swiss->round);
}

static void add_entry(Round *round, size_t a, size_t b) {
    const Swiss *swiss = round->swiss;
    SuiteEntry entry = {.plan = swiss->plan, .swiss = round->number, .round = swiss->round};
    entry.plan.players[ROLE_A] = *round->seats[a].player;
    entry.plan.players[ROLE_B] = *round->seats[b].player;
    entry.plan.seed = swiss->seed;
    entry.plan.seed = suite_own_seed(&entry.plan);
    AUTO_FREE char *name =
        str_format("%s, round %d: %s against %s", entry.plan.game, swiss->round,
                   suite_entry_player(&entry, ROLE_A), suite_entry_player(&entry, ROLE_B));
    suite_add(round->suite, name, entry);
}

/* Whether a pairing is kept never depends on how it ended, so the ratings are not biased. */
static bool carry_over(Round *round, const Runner *runner, Error *error) {
    Suite *suite = round->suite;
    const size_t first = suite->entries.count;
    json_auto_t *pairs = store_find_round(runner->store, suite->id, round->swiss->plan.game,
                                          round->swiss->round, error);
    size_t seats[2];
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        if (find_seats(round, json_text_at(pair, "a"), json_text_at(pair, "b"), seats))
            add_entry(round, seats[ROLE_A], seats[ROLE_B]);
    }
    const bool ok = pairs && reuse_runs(runner, suite, first, NULL, error);
    size_t kept = first;
    for (size_t i = first; i < suite->entries.count; i++) {
        const SuiteEntry *entry = &suite->entries.items[i];
        if (entry->reused && seats_of(round, entry, seats) &&
            !have_met(round, seats[ROLE_A], seats[ROLE_B])) {
            note_meeting(round, seats[ROLE_A], seats[ROLE_B]);
            suite->entries.items[kept++] = *entry;
        } else {
            free(entry->name);
        }
    }
    suite->entries.count = kept;
    return ok;
}

static int by_strength(const void *left, const void *right, void *seats) {
    const Seat *a = (const Seat *)seats + *(const size_t *)left;
    const Seat *b = (const Seat *)seats + *(const size_t *)right;
    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

static bool is_due(const Round *round, size_t seat) {
    return round->seats[seat].matches < round->swiss->round;
}

/* For the player at `place` in `order`; that player itself if it has met everyone. */
static size_t choose_opponent(const Round *round, const size_t *order, size_t place) {
    const size_t own = order[place];
    for (size_t at = place + 1; at < round->count && at <= place + REACH; at++)
        if (is_due(round, order[at]) && !have_met(round, own, order[at]))
            return order[at];
    for (size_t gap = 1; gap < round->count; gap++) {
        if (gap <= place && !have_met(round, own, order[place - gap]))
            return order[place - gap];
        if (place + gap < round->count && !have_met(round, own, order[place + gap]))
            return order[place + gap];
    }
    return own;
}

static void pair_the_rest(Round *round) {
    AUTO_FREE size_t *order = memory_new(round->count + 1, sizeof *order);
    for (size_t i = 0; i < round->count; i++)
        order[i] = i;
    qsort_r(order, round->count, sizeof *order, by_strength, round->seats);
    for (size_t place = 0; place < round->count; place++) {
        const size_t own = order[place];
        for (size_t other = 0;
             is_due(round, own) && (other = choose_opponent(round, order, place)) != own;) {
            add_entry(round, own, other);
            note_meeting(round, own, other);
        }
    }
}

bool swiss_add_round(const Runner *runner, Suite *suite, Error *error) {
    bool ok = true;
    for (size_t number = 1; number <= suite->swisses.count; number++) {
        Swiss *swiss = &suite->swisses.items[number - 1];
        for (const size_t before = suite->entries.count;
             ok && suite->entries.count == before && swiss->rounds_left > 0;) {
            swiss->round++;
            swiss->rounds_left--;
            Round round = round_open(suite, number);
            take_results(&round);
            ok = !suite->reuses || carry_over(&round, runner, error);
            pair_the_rest(&round);
            free(round.seats);
            free(round.met);
            map_free(&round.places);
        }
    }
    return ok;
}

bool swiss_reuse(const Runner *runner, Suite *suite, Strings *reasons, Error *error) {
    suite->reuses = runner->store != NULL;
    while (suite->entries.count > 0 && vector_last(&suite->entries)->swiss)
        free(suite->entries.items[--suite->entries.count].name);
    vector_for (swiss, &suite->swisses) {
        swiss->rounds_left += swiss->round;
        swiss->round = 0;
    }
    return swiss_add_round(runner, suite, error) && reuse_runs(runner, suite, 0, reasons, error);
}

static bool restore_from(const Runner *runner, Suite *suite, SuiteEntry *entry, Map *known,
                         Error *error) {
    Swiss *swiss = &suite->swisses.items[entry->swiss - 1];
    bool ok = true;
    for (Role role = ROLE_A; ok && role <= ROLE_B; role++) {
        const char *name = suite_entry_player(entry, role);
        if (map_find(known, name) || suite_find_withdrawal(suite, entry->plan.game, name))
            continue;
        const bool is_checked = entry->run != NULL;
        ok = store_open_entry(runner->store, entry, error);
        if (!entry->run)
            break;
        ok = is_checked || resume_check(runner, entry->run, error);
        const Plan kept = suite_keep(suite, &entry->run->plan);
        swiss->plan = swiss->plan.game ? swiss->plan : kept;
        map_add(known, name);
        suite_join_swiss(swiss, &kept.players[role]);
    }
    suite_close_entry(suite, entry);
    return ok;
}

/* A reused run may have more games or another label, and a withdrawn player may be gone. */
static int doubtfulness(const Suite *suite, const SuiteEntry *entry) {
    return suite_withdrawal_of(suite, entry) ? 2 : entry->reused;
}

bool swiss_restore(const Runner *runner, Suite *suite, Error *error) {
    bool ok = true;
    for (size_t number = 1; number <= suite->swisses.count; number++) {
        Swiss *swiss = &suite->swisses.items[number - 1];
        AUTO(Map) known = {0};
        swiss->members.count = 0;
        for (int doubt = 0; swiss->rounds_left > 0 && doubt <= 2; doubt++)
            vector_for (entry, &suite->entries)
                if (ok && entry->swiss == number && doubtfulness(suite, entry) == doubt)
                    ok = restore_from(runner, suite, entry, &known, error);
        swiss->rounds_left = swiss->plan.game ? swiss->rounds_left : 0;
    }
    return ok;
}
