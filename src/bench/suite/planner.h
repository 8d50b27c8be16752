/* From a suite file to the runs that `arena run` plays. Nothing is started or stored. */
#pragma once

#include "bench/run/suite.h"
#include "bench/suite/suite_file.h"

/* Lets the command line have the last word on each match's settings. */
typedef struct {
    bool (*apply)(const void *context, Plan *plan, Error *error); /* or NULL */
    const void *context;
} Overrides;

/* NULL, with the file and line of the first mistake in `error`, if there is one. */
Suite *suite_plan(const SuiteFile *file, Overrides overrides, Error *error);

/* For suite_plan and its like: `plan`, then the file's settings, then the overrides. */
bool plan_settings(const SuiteFile *file, const Section *section, Overrides overrides, Plan *plan,
                   Error *error);
