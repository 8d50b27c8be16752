/* A folder for the files of one test program, which also stands in for the user's own state. */
#pragma once

/* A cmocka group's setup and teardown. */
int scratch_setup(void **unused);
int scratch_teardown(void **unused);

/* The absolute path of `name` in it, which lasts until the teardown. */
const char *scratch_path(const char *name);

/* Writes the file, with any folders that it needs, and returns its path. */
const char *scratch_write(const char *name, const char *text);
