/* The flags that choose a judge of moves. */
#pragma once

#include "bench/analysis/judge.h"
#include "cli/command.h"

/* --judge, and what an outside one needs. */
extern const Flag judge_flags[];

/* Needs judge_close whether or not it succeeds. */
bool judge_from_args(const Args *args, const Rules *rules, Judge *judge, Error *error);

/* Says what the judge is, and what its verdicts are worth. To be freed. */
char *judge_describe(const Judge *judge);
