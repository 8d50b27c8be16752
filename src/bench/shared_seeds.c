#include "bench/shared_seeds.h"

#include "base/number.h"

static NumberText key_of(const Contribution *run, Role role) {
    return number_hex(hash_add(hash_add(hash_mix(run->seed), run->conditions), run->players[role]));
}

void shared_seeds_discount(Standings *standings) {
    json_t *matches = json_object(); /* how many each player has under each seed */
    Contribution *const end = standings->runs + standings->run_count;
    for (const Contribution *run = standings->runs; run < end; run++) {
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            const NumberText key = key_of(run, role);
            json_put(matches, key.text, json_from_count(json_count_at(matches, key.text) + 1));
        }
    }
    for (Contribution *run = standings->runs; run < end; run++) {
        const uint64_t of_a = json_count_at(matches, key_of(run, ROLE_A).text);
        const uint64_t of_b = json_count_at(matches, key_of(run, ROLE_B).text);
        for (size_t cell = 0; of_a > 1 && of_b > 1 && cell < SCORE_CELLS; cell++)
            run->pairs[cell] /= (double)(of_a > of_b ? of_a : of_b);
    }
    json_decref(matches);
}
