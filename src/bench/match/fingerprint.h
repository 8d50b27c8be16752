/* A version for a player that is a whole folder, such as a student's submission. */
#pragma once

#include <dirent.h>
#include <stdbool.h>

/* A filter for scandir, which passes over what running a program leaves behind: hidden files,
 * __pycache__, *.log, *.tmp, *.pyc and *.out. */
int folder_matters(const struct dirent *entry);

/* "folder:" and a hash of the files within that matter, to be freed. It judges a file of more than
 * 1 MB by its size and time. */
char *fingerprint_folder(const char *folder);

/* Whether `version`, which may be NULL, came from fingerprint_folder; and whether it did, and is no
 * longer the folder's. */
bool folder_is_version(const char *version);
bool fingerprint_folder_changed(const char *folder, const char *version);
