/* A match in words, the same on the terminal and on a page. Where a cell is good, doubtful or bad,
 * its style is the name of that Verdict. */
#pragma once

#include "base/table.h"
#include "bench/run/run.h"

/* Rows of a label and its figures. */
Table summary_facts(const Run *run);

/* A column of sentences: who is stronger, or how its test came out. */
Table summary_conclusion(const Run *run);
