#include "report/repeats.h"

#include "bench/match/pooling.h"

void repeats_add(ReportGame *game, const Run *run, const size_t versions[2]) {
    Standings *all = &game->all_runs;
    all->runs =
        memory_reserve(all->runs, &all->run_capacity, all->run_count + 1, sizeof *all->runs);
    all->runs[all->run_count++] = (Contribution){
        .run = run->id,
        .players = {versions[ROLE_A], versions[ROLE_B]},
        .seed = run->spec.seed,
        .conditions = run_conditions(run),
        .digest = run->tally.digest,
        .record = tally_record(&run->tally, BOTH_SIDES),
        .shuffled = run->spec.openings_order == ORDER_RANDOM,
    };
}

static int by_run(const void *id, const void *contribution) {
    const int64_t a = *(const int64_t *)id;
    const int64_t b = ((const Contribution *)contribution)->run;
    return (a > b) - (a < b);
}

void repeats_mark(ReportData *data) {
    for (size_t i = 0; i < data->game_count; i++)
        pooling_pool(&data->games[i].all_runs);
    for (ReportRun *entry = data->entries; entry < data->entries + data->entry_count; entry++) {
        const Standings *kept = &data->games[entry->game].all_runs;
        entry->repeat =
            !bsearch(&entry->id, kept->runs, kept->run_count, sizeof *kept->runs, by_run);
    }
}
