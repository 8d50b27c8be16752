/* From a suite file to the runs that `arena run` plays. Nothing is started or stored. */
#pragma once

#include "bench/match/suite.h"
#include "bench/suite/suite_file.h"

/* Lets the command line have the last word on each match's settings. */
typedef struct {
    bool (*apply)(const void *context, MatchSpec *spec, Error *error); /* or NULL */
    const void *context;
} Overrides;

/* NULL, with the file and line of the first mistake in `error`, if there is one. */
Suite *plan_suite(const SuiteFile *file, Overrides overrides, Error *error);

/* For plan_suite and its like: `spec`, then the file's settings, then the overrides. */
bool plan_settings(const SuiteFile *file, const Section *section, Overrides overrides,
                   MatchSpec *spec, Error *error);
