/* Asking a person, whose answers come on stdin. */
#pragma once

#include "base/error.h"

enum { ANSWER_SIZE = 1024 };

/* Reads one line, without the spaces around it. Returns false if the person has left: the input
 * has ended, or they typed quit. */
PRINTF_LIKE(2) bool prompt_ask(char answer[ANSWER_SIZE], const char *format, ...);
