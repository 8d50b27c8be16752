/* What the commands that play have in common: each of these plays what remains on a runner that has
 * begun, prints the result, and gives the exit status. */
#pragma once

#include "cli/command.h"

Status playing_match(const Args *args, Run *run, Error *error);
Status playing_suite(const Args *args, Suite *suite, Error *error);
bool playing_print_run(const Args *args, int64_t id, Error *error); /* plays nothing */
