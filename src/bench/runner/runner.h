/* OpenMP ends the process when it cannot start a thread, so arena finds out first. */
#pragma once

/* Starts OpenMP's threads, and returns how many a parallel region may ask for from now on:
 * `wanted`, or fewer if the limits on processes, on memory or on OpenMP leave no room for that
 * many. */
int threads_secure(int wanted);

/* How many of `wanted` workers have room to start `programs` outside programs each, and those a few
 * processes of their own; at least 1. */
int threads_with_programs(int wanted, int programs);
