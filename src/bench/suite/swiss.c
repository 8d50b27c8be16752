#include "bench/suite/swiss.h"

#include "base/exact_math.h"
#include "base/str.h"
#include "bench/store/suites.h"
#include "bench/suite/reuse.h"

enum {
    REACH = 8,    /* places down the order, within which an opponent without a match is preferred */
    SWEEPS = 500, /* of the fit */
    BLUR = 4,     /* standard errors */
};

typedef struct {
    const Contender *contender;
    double strength; /* in logits */
    uint64_t lot;    /* a seed of its own */
    double games;
    int matches;
} Seat;

typedef struct {
    Suite *suite;
    Field *field;
    size_t number; /* of the field, as its entries have it */
    Seat *seats;   /* those who are not withdrawn */
    size_t count;
    json_t *places; /* in `seats`, by name */
    bool *met;      /* count by count */
} Round;

int swiss_default_rounds(size_t players) {
    int rounds = SWISS_ROUNDS_LEAST;
    for (size_t reached = 1; reached < players; reached *= 2)
        rounds++;
    return rounds;
}

static Round round_open(Suite *suite, size_t number) {
    Field *field = &suite->fields[number - 1];
    Round round = {suite, field, number, .seats = memory_new(field->count, sizeof(Seat)),
                   .places = json_object()};
    for (size_t i = 0; i < field->count; i++) {
        const Contender *member = field->members[i];
        const char *name = player_plan_name(&member->player);
        if (suite_find_withdrawal(suite, member->game, name))
            continue;
        json_object_set_new_nocheck(round.places, name, json_from_count(round.count));
        round.seats[round.count++] =
            (Seat){member, .lot = rng_derive(field->seed, hash_string(0, name))};
    }
    round.met = memory_new(round.count * round.count + 1, sizeof(bool));
    return round;
}

static void round_close(Round *round) {
    free(round->seats);
    free(round->met);
    json_decref(round->places);
}

static bool find_seats(const Round *round, const char *a, const char *b, size_t seats[2]) {
    seats[ROLE_A] = json_count_at(round->places, a);
    seats[ROLE_B] = json_count_at(round->places, b);
    return json_object_get(round->places, a) && json_object_get(round->places, b);
}

static bool seats_of(const Round *round, const SuiteEntry *entry, size_t seats[2]) {
    return entry->field == round->number && find_seats(round, suite_entry_player(entry, ROLE_A),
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

typedef struct {
    size_t seats[2];
    double games, score;
} Result;

/* Bradley-Terry, as in the standings. Early rounds leave the field in many unlinked groups, so here
 * each player also has one drawn game against an average opponent. */
static void fit(Round *round, const Result *results, size_t count) {
    Seat *seats = round->seats;
    AUTO_FREE double *surplus = memory_new(2 * round->count + 1, sizeof *surplus);
    double *weight = surplus + round->count;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t i = 0; i < round->count; i++) {
            surplus[i] = 0.5 - 1 / (1 + exact_exp(-seats[i].strength));
            weight[i] = 1;
        }
        for (const Result *at = results; at < results + count; at++) {
            const size_t a = at->seats[ROLE_A];
            const size_t b = at->seats[ROLE_B];
            const double expected = 1 / (1 + exact_exp(seats[b].strength - seats[a].strength));
            surplus[a] += at->games * (at->score - expected);
            surplus[b] -= at->games * (at->score - expected);
            weight[a] += at->games;
            weight[b] += at->games;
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
    const Suite *suite = round->suite;
    Result *results = memory_new(suite->count + 1, sizeof *results);
    size_t count = 0;
    for (const SuiteEntry *entry = suite->entries; entry < suite->entries + suite->count; entry++) {
        Result *result = &results[count];
        if (!seats_of(round, entry, result->seats))
            continue;
        note_meeting(round, result->seats[ROLE_A], result->seats[ROLE_B]);
        result->games = (double)entry->played;
        result->score = entry->score;
        round->seats[result->seats[ROLE_A]].games += result->games;
        round->seats[result->seats[ROLE_B]].games += result->games;
        count += entry->played > 0;
    }
    if (count > 0)
        fit(round, results, count);
    for (size_t i = 0; i < round->count; i++)
        blur(&round->seats[i], round->field->round);
    free(results);
}

static void add_entry(Round *round, size_t a, size_t b) {
    const Field *field = round->field;
    SuiteEntry entry = {.contenders = {round->seats[a].contender, round->seats[b].contender},
                        .heat = field->heat,
                        .seed = field->seed,
                        .games = field->heat->model->plan.games,
                        .field = round->number,
                        .round = field->round};
    entry.seed = suite_own_seed(&entry);
    AUTO_FREE char *name =
        str_format("%s, round %d: %s against %s", suite_entry_game(&entry), field->round,
                   suite_entry_player(&entry, ROLE_A), suite_entry_player(&entry, ROLE_B));
    suite_plan_entry(round->suite, name, entry);
}

/* Whether a pairing is kept never depends on how it ended, so the ratings are not biased. */
static bool carry_over(Round *round, Store *store, Error *error) {
    Suite *suite = round->suite;
    const size_t first = suite->count;
    json_auto_t *pairs = store_find_round(store, suite->id, round->field->heat->model->plan.game,
                                          round->field->round, error);
    size_t seats[2];
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        if (find_seats(round, json_text_at(pair, "a"), json_text_at(pair, "b"), seats))
            add_entry(round, seats[ROLE_A], seats[ROLE_B]);
    }
    const bool ok = pairs && reuse_runs(store, suite, first, NULL, error);
    size_t kept = first;
    for (const SuiteEntry *entry = suite->entries + first; entry < suite->entries + suite->count;
         entry++) {
        if (entry->reused && seats_of(round, entry, seats) &&
            !have_met(round, seats[ROLE_A], seats[ROLE_B])) {
            note_meeting(round, seats[ROLE_A], seats[ROLE_B]);
            suite->entries[kept++] = *entry;
        } else {
            free(entry->name);
        }
    }
    suite->count = kept;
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
    return round->seats[seat].matches < round->field->round;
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

bool swiss_add_round(Store *store, Suite *suite, Error *error) {
    bool ok = true;
    for (size_t number = 1; number <= suite->field_count; number++) {
        Field *field = &suite->fields[number - 1];
        for (const size_t before = suite->count;
             ok && suite->count == before && field->rounds_left > 0;) {
            field->round++;
            field->rounds_left--;
            Round round = round_open(suite, number);
            take_results(&round);
            ok = !suite->reuses || carry_over(&round, store, error);
            pair_the_rest(&round);
            round_close(&round);
        }
    }
    return ok;
}

bool swiss_reuse(Store *store, Suite *suite, json_t *reasons, Error *error) {
    suite->reuses = store != NULL;
    while (suite->count > 0 && suite->entries[suite->count - 1].field)
        free(suite->entries[--suite->count].name);
    for (Field *field = suite->fields; field < suite->fields + suite->field_count; field++) {
        field->rounds_left += field->round;
        field->round = 0;
    }
    return swiss_add_round(store, suite, error) && reuse_runs(store, suite, 0, reasons, error);
}

static bool restore_from(Store *store, Suite *suite, SuiteEntry *entry, json_t *known,
                         Resumption *resumption, Error *error) {
    Field *field = &suite->fields[entry->field - 1];
    bool ok = true;
    for (Role role = ROLE_A; ok && role <= ROLE_B; role++) {
        const char *name = suite_entry_player(entry, role);
        if (json_object_get(known, name) ||
            suite_find_withdrawal(suite, suite_entry_game(entry), name))
            continue;
        const bool is_checked = entry->run != NULL;
        ok = store_open_entry(store, entry, error);
        const Run *run = entry->run;
        if (!run)
            break;
        ok = is_checked || resume_check(store, entry->run, resumption, error);
        Run *model = ok && !field->heat ? run_plan(&run->plan, NULL, error) : NULL;
        if (model)
            field->heat = suite_add_heat(suite, (Heat){.model = model});
        ok = ok && field->heat;
        json_object_set_new_nocheck(known, name, json_true());
        suite_join_field(field, suite_add_contender(suite, run->plan.game, &run->plan.players[role],
                                                    run->plan.players[role].fingerprint));
    }
    suite_close_entry(entry);
    return ok;
}

/* A reused run may have more games or another label, and a withdrawn player may be gone. */
static int doubtfulness(const Suite *suite, const SuiteEntry *entry) {
    return suite_withdrawal_of(suite, entry) ? 2 : entry->reused;
}

bool swiss_restore(Store *store, Suite *suite, Resumption *resumption, Error *error) {
    bool ok = true;
    for (size_t number = 1; number <= suite->field_count; number++) {
        Field *field = &suite->fields[number - 1];
        json_auto_t *known = json_object();
        field->count = 0;
        for (int doubt = 0; field->rounds_left > 0 && doubt <= 2; doubt++)
            for (SuiteEntry *entry = suite->entries; ok && entry < suite->entries + suite->count;
                 entry++)
                if (entry->field == number && doubtfulness(suite, entry) == doubt)
                    ok = restore_from(store, suite, entry, known, resumption, error);
        field->rounds_left = field->heat ? field->rounds_left : 0;
    }
    return ok;
}
