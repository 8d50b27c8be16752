#include "bench/stats/verdict.h"

#include <stddef.h>

const char *const verdict_names[5] = {NULL, "pass", "undecided", "error", "fail"};
