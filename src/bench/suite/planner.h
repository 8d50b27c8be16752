/* From a suite file to the Plans that `arena run` plays. Nothing is started or stored. */
#pragma once

#include "bench/runner/runner.h"
#include "bench/suite/suite_file.h"

/* NULL, with the file and line of the first mistake in `error`, if there is one. */
Suite *suite_plan(const Runner *runner, const SuiteFile *file, const Flags *flags, Error *error);
