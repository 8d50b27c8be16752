/* Changes this process's variables, for the sake of the program that it is about to become. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Keeps only the variables whose NAME=VALUE matches the ksh `pattern`, or unless `keep` only the
 * others. */
void environment_filter(const char *pattern, bool keep);

/* Drops what was meant for arena as a part of an MPI or OpenMP job. */
void environment_leave_job(void);

/* Sets the variables by which runtimes such as Java learn to keep within `memory` bytes. */
void environment_tell_runtimes(uint64_t memory);

/* The folder of arena's Python module, to be freed; or NULL. It is found from arena's own path, be
 * that installed or in a checkout. */
char *environment_python_folder(void);

/* Adds `folder`, unless it is NULL, to the end of $PYTHONPATH. */
void environment_add_python(const char *folder);
