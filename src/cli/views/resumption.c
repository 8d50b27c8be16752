#include "cli/views/resumption.h"

#include "bench/store/entries.h"
#include "bench/suite/play.h"
#include "cli/output.h"

/* Whether to go on with the suite, or if that is NULL with the run. */
static bool may_resume(const Runner *runner, const Args *args, Suite *suite, Run *run,
                       Error *error) {
    Store *store = runner->store;
    Resumption resumption = {.loader = runner->loader, .builder = args->builder};
    const bool ok = suite ? suite_check_resume(store, suite, &resumption, error)
                          : resume_check(store, run, &resumption, error);
    for (const char *at = text_string(&resumption.doubts); ok && *at; at = strchr(at, '\n') + 1)
        output_warning("%.*s", (int)strcspn(at, "\n"), at);
    resumption_free(&resumption);
    return ok;
}

bool resumption_allows_run(const Runner *runner, const Args *args, Run *run, Error *error) {
    return may_resume(runner, args, NULL, run, error);
}

Suite *resumption_take_suite(const Runner *runner, const Args *args, int64_t id, Error *error) {
    Store *store = runner->store;
    store_warn_with(store, output_warning);
    Suite *suite =
        store_claim_suite(store, id, error) ? store_load_entries(store, id, error) : NULL;
    if (!suite || may_resume(runner, args, suite, NULL, error))
        return suite;
    suite_free(suite);
    return NULL;
}
