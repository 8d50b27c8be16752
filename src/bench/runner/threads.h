/* OpenMP ends the process when it cannot start a thread, so arena finds out first. */
#pragma once

/* Starts OpenMP's threads, and returns how many a parallel region may ask for from now on:
 * `wanted`, or fewer if the limits on processes, on memory or on OpenMP leave no room for that
 * many. */
int threads_secure(int wanted);
