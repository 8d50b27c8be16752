/* A gate's result in the forms that CI systems read. */
#pragma once

#include "base/output.h"
#include "bench/match/suite.h"

extern const FileKind ci_junit_file, ci_markdown_file;

void ci_write_junit(const Suite *gate, Text *xml);
void ci_write_markdown(const Suite *gate, Text *markdown);
json_t *ci_json(const Suite *gate);

/* For a gate that could not begin. */
void ci_write_junit_error(const Error *error, Text *xml);
void ci_write_markdown_error(const Error *error, Text *markdown);
