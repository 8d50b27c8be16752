/* Changes this process's variables, for the sake of the programs that it starts. */
#pragma once

#include <stdbool.h>

/* Keeps only the variables whose NAME=VALUE matches one of the shell `patterns`, or unless `keep`
 * only the others. The patterns end with NULL. */
void environment_filter(const char *const *patterns, bool keep);

/* Adds the folder of arena's Python module to the end of $PYTHONPATH. It is found from arena's own
 * path, be that installed or in a checkout. */
void environment_add_python(void);

/* The folder of that module, to be freed; or NULL. */
char *environment_python_folder(void);
