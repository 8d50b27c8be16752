/* log and exp from + - * / alone. The C library's give different last bits on different CPUs, so
 * whatever decides a move or a stop uses these. They err by about 2 units in the last place. */
#pragma once

/* `x` must be positive and finite. */
double exact_log(double x);
double exact_exp(double x);
