/* A gate's output. */
#pragma once

#include "bench/run/suite.h"
#include "bench/store/store.h"
#include "cli/command.h"

/* --junit and --markdown, and a check that they overwrite nothing that matters. */
extern const Flag gate_view_flags[];
bool gate_view_check_files(const Args *args, Error *error);

/* A line for each of an entry's checks; and if one did not pass, how to see that again. */
void gate_view_check(Store *store, const Suite *gate, const SuiteEntry *entry);

/* The last line or the JSON, and the files that --junit and --markdown ask for. */
Status gate_view_verdict(const Args *args, const Suite *gate, Error *error);

/* For a gate that could not be planned. Unless the usage was wrong, those files say why. */
Status gate_view_unplanned(const Args *args, const Error *error);
