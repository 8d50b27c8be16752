#include "bench/store/upkeep.h"
#include "cli/command.h"
#include "cli/print.h"

/* Before the target is made, so that a mistyped name leaves nothing behind. */
static bool check_sources(const Args *args, Error *error) {
    for (size_t i = 0; i < args->operand_count; i++) {
        if (file_is_same(args->operands[i], args_database(args)))
            return FAIL_INPUT(error, "%s is the database being merged into", args->operands[i]);
        AUTO(Store) *source = store_open(args->operands[i], STORE_READ, NULL, error);
        if (!source)
            return false;
    }
    return true;
}

static Status merge_run(const Args *args, Error *error) {
    AUTO(Store) *store =
        check_sources(args, error) ? args_open_store(args, STORE_CREATE, error) : NULL;
    MergeCounts counts;
    if (!store || !store_merge(store, args->operands, args->operand_count, &counts, error))
        return status_of(error);
    if (args_has(args, "json"))
        print_json(json_pack("{so so so so}", "added", json_from_count(counts.added), "extended",
                             json_from_count(counts.extended), "known",
                             json_from_count(counts.known), "others",
                             json_from_count(counts.others)));
    else
        print_line("Runs in %s: %s added, %s extended, %s there already. Suites, benchmarks, "
                   "trainings and tunings: %s added.",
                   args_database(args), number_count(counts.added).text,
                   number_count(counts.extended).text, number_count(counts.known).text,
                   number_count(counts.others).text);
    return STATUS_DONE;
}

const Command merge_command = {
    .name = "merge",
    .group = TO_KEEP,
    .operands = "FILE...",
    .summary = "bring the runs of other databases into this one",
    .example = "arena merge ci.db laptop.db --db all.db",
    .flags = {(const Flag[]){FLAG_DB, FLAG_JSON, {0}}},
    .run = merge_run,
};
