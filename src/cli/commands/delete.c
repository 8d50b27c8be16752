#include "bench/stats/phrases.h"
#include "cli/flags.h"
#include "cli/print.h"

/* Prints `before`, then such as "run 3" or "runs 3, 5-7", then `after`; or nothing, for no ids. */
static void print_ids(const char *before, const char *what, const json_t *ids, const char *after) {
    AUTO(Text) list = {0};
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const json_int_t id = json_integer_value(json_array_get(ids, i));
        if (i == 0 || json_integer_value(json_array_get(ids, i - 1)) != id - 1)
            text_format(&list, "%s%lld", i ? ", " : "", id);
        else if (json_integer_value(json_array_get(ids, i + 1)) != id + 1)
            text_format(&list, "-%lld", id);
    }
    if (list.bytes)
        print_line("%s %s%s %s%s.", before, what, json_array_size(ids) > 1 ? "s" : "", list.bytes,
                   after);
}

static void print_deletion(const json_t *deletion, bool dry_run) {
    const char *deleted = dry_run ? "Would delete" : "Deleted";
    const Phrase games = phrase_count(json_count_at(deletion, "games"), "game");
    print_ids(deleted, "run", json_object_get(deletion, "runs"),
              phrase_format(", with %s", games.text).text);
    print_ids(deleted, "suite", json_object_get(deletion, "suites"), "");
    print_ids(dry_run ? "Would keep" : "Kept", "run", json_object_get(deletion, "kept_runs"),
              ", which another suite reused");
    print_ids(dry_run ? "That would leave" : "That leaves", "suite",
              json_object_get(deletion, "shortened_suites"), " with fewer runs");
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
    AUTO(Store) *store = args_open_store(args, dry_run ? STORE_READ : STORE_UPDATE, error);
    json_auto_t *deletion = store ? store_delete(store, &runs, &suites, dry_run, error) : NULL;
    if (!store || !(deletion || FAIL_WITHIN(error, "nothing was deleted: ")))
        return status_of(error);
    json_put(deletion, "dry_run", json_boolean(dry_run));
    if (args_has(args, "json"))
        print_json(TAKE(deletion));
    else
        print_deletion(deletion, dry_run);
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
