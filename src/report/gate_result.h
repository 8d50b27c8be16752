/* A gate's checks as people and CI systems read them. */
#pragma once

#include "base/output.h"
#include "base/table.h"
#include "bench/gate/check.h"
#include "bench/store/store.h"

extern const FileKind gate_junit_file, gate_markdown_file;

/* What was measured, the threshold, the games, and any note; to be freed. */
char *gate_describe_check(const CheckResult *check);

/* The same as a row of five cells, which begins with the verdict and the name. */
void gate_add_check(Table *table, const CheckResult *check);

/* NULL on failure. */
json_t *gate_json(Store *store, const Suite *gate, const CheckList *checks, Error *error);

/* Writes each file whose path is not NULL: the checks, or else why the gate could not begin. */
bool gate_write_files(const Suite *gate, const CheckList *checks, const Error *failure,
                      const char *junit, const char *markdown, Error *error);

/* A picture of each check. For gate.md they go in the folder gate-plots, as check-1.svg,
 * check-1.png and so on, numbered as the rows of its table. Those of an earlier gate are removed.
 */
bool gate_save_plots(const CheckList *checks, const char *markdown, Error *error);
