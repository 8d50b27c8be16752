/* A gate's checks as people and CI systems read them. */
#pragma once

#include "base/output.h"
#include "base/table.h"
#include "bench/gate/check.h"
#include "bench/store/store.h"

extern const FileKind gate_junit_file, gate_markdown_file;

/* Adds what was measured, the threshold, the games, and any note. */
void gate_describe_check(const CheckResult *check, Text *text);

/* The same as a row of five cells, which begins with the verdict and the name. */
void gate_add_check(Table *table, const CheckResult *check);

void gate_write_junit(const Suite *gate, const CheckList *checks, Text *xml);
void gate_write_markdown(const CheckList *checks, Text *markdown);
/* NULL on failure. */
json_t *gate_json(Store *store, const Suite *gate, const CheckList *checks, Error *error);

/* For a gate that could not begin. */
void gate_write_error(const Error *error, Text *xml, Text *markdown);

/* A picture of each check. For gate.md they go in the folder gate-plots, as check-1.svg,
 * check-1.png and so on, numbered as the rows of its table. Those of an earlier gate are removed.
 */
bool gate_save_plots(const CheckList *checks, const char *markdown, Error *error);
