/* The tables of `arena bench`. */
#pragma once

#include "bench/speed/benchmark.h"

void benchmark_table_print(const Benchmark *benchmark);

/* Marks each figure that is not shown to reach `min_ratio`. */
void benchmark_table_print_comparison(const Benchmark *benchmark, double min_ratio);
