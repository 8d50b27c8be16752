/* Lets the programs that arena starts import its Python module. */
#pragma once

/* Adds the module's folder to the end of $PYTHONPATH. It is found from arena's own path, be that
 * installed or in a checkout. */
void python_path_extend(void);

/* The folder of that module, to be freed; or NULL. */
char *python_path_folder(void);
