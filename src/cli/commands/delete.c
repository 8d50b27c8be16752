#include "bench/stats/phrases.h"
#include "bench/store/upkeep.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/print.h"

#include <inttypes.h>

/* Prints `before`, then such as "run 3" or "runs 3, 5-7", then `after`; or nothing, for no ids. */
static void print_ids(const char *before, const char *what, const RunIds *ids, const char *after) {
    AUTO(Text) list = {0};
    for (size_t first = 0, last = 0; first < ids->count; first = ++last) {
        while (last + 1 < ids->count && ids->items[last + 1] == ids->items[last] + 1)
            last++;
        text_format(&list, "%s%" PRId64, first ? ", " : "", ids->items[first]);
        if (last > first)
            text_format(&list, "-%" PRId64, ids->items[last]);
    }
    if (ids->count > 0)
        print_line("%s %s%s %s%s.", before, what, ids->count > 1 ? "s" : "", list.bytes, after);
}

static void print_deletion(const Deletion *deletion, bool dry_run) {
    const char *deleted = dry_run ? "Would delete" : "Deleted";
    const Phrase games =
        phrase_format(", with %s", phrase_count((uint64_t)deletion->games, "game").text);
    print_ids(deleted, "run", &deletion->runs, games.text);
    print_ids(deleted, "suite", &deletion->suites, "");
    print_ids(dry_run ? "Would keep" : "Kept", "run", &deletion->kept,
              ", which another suite reused");
    print_ids(dry_run ? "That would leave" : "That leaves", "suite", &deletion->shortened,
              " with fewer runs");
}

static json_t *deletion_json(const Deletion *deletion, bool dry_run) {
    return json_pack("{so so so so so sb}", "runs", deletion_ids_json(&deletion->runs), "suites",
                     deletion_ids_json(&deletion->suites), "kept_runs",
                     deletion_ids_json(&deletion->kept), "shortened_suites",
                     deletion_ids_json(&deletion->shortened), "games",
                     json_integer(deletion->games), "dry_run", dry_run);
}

static bool read_ranges(const Args *args, Ranges *runs, Ranges *suites, Error *error) {
    for (size_t i = 0; i < args->operand_count; i++)
        if (!ranges_add(runs, "RUN", args->operands[i], error))
            return false;
    return ranges_add(suites, "--suite", args_text(args, "suite"), error) &&
           (runs->count + suites->count > 0 ||
            FAIL_INPUT(error, "name the runs to delete, as in 7 10-12, or a suite with --suite"));
}

static Status delete_run(const Args *args, Error *error) {
    AUTO_VECTOR Ranges runs = {0};
    AUTO_VECTOR Ranges suites = {0};
    if (!read_ranges(args, &runs, &suites, error))
        return status_of(error);
    const bool dry_run = args_has(args, "dry-run");
    const DeletionRequest request = {runs.items, suites.items, runs.count, suites.count, dry_run};
    AUTO(Store) *store = args_open_store(args, dry_run ? STORE_READ : STORE_UPDATE, error);
    AUTO(Deletion) deletion = {0};
    if (!store || !(store_delete(store, &request, &deletion, error) ||
                    FAIL_WITHIN(error, "nothing was deleted: ")))
        return status_of(error);
    if (args_has(args, "json"))
        print_json(deletion_json(&deletion, dry_run));
    else
        print_deletion(&deletion, dry_run);
    return STATUS_DONE;
}

static const Flag delete_flags[] = {
    {"suite", "N", "a suite or gate, with those of its runs that no other suite has reused"},
    {"dry-run", NULL, "only say what would be deleted"},
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command delete_command = {
    .name = "delete",
    .group = TO_KEEP,
    .operands = "[RUN...]",
    .summary = "remove runs or a suite, with their games",
    .example = "arena delete 7 10-12 --dry-run",
    .flags = {delete_flags},
    .run = delete_run,
};
