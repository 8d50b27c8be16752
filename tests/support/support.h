/* cmocka, and shorthands that fail the test instead of returning an error. */
#pragma once

#include "engine/referee/entrant.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* cmocka's assertions leave by longjmp, which the static analyser cannot see. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#undef fail_msg
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define fail_msg(...) (print_error(__VA_ARGS__), abort())
#endif

#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __LINE__)
void check_near(double value, double expected, double tolerance, int line);

void assert_contains(const char *text, const char *part);

Rules must_parse_rules(const char *spec);
State must_parse_state(const Rules *rules, const char *text);
Move must_parse_move(const Rules *rules, const State *state, const char *text);
Entrant *must_open_entrant(const char *spec, const Rules *rules);
