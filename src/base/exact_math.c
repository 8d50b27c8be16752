#include "base/exact_math.h"

#include <math.h>

/* ln 2 in two parts, the first short enough that its product with an exponent is exact. */
static const double ln2_high = 0x1.62e42fee00000p-1;
static const double ln2_low = 0x1.a39ef35793c76p-33;

double exact_log(double x) {
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        exponent--;
    }
    /* ln m = 2 atanh s = 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1) */
    static const double odd_inverses[] = {1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17,
                                          1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9,
                                          1.0 / 7,  1.0 / 5,  1.0 / 3};
    const double s = (mantissa - 1) / (mantissa + 1);
    double tail = 0;
    for (unsigned i = 0; i < sizeof odd_inverses / sizeof *odd_inverses; i++)
        tail = (tail + odd_inverses[i]) * (s * s);
    return exponent * ln2_high + (2 * s + (2 * s * tail + exponent * ln2_low));
}

double exact_exp(double x) {
    if (x < -746)
        return 0;
    if (x > 710)
        return INFINITY;
    const double exponent = floor(x * M_LOG2E + 0.5);
    const double rest = x - exponent * ln2_high - exponent * ln2_low;
    double sum = 1;
    for (int term = 14; term >= 1; term--)
        sum = 1 + sum * rest / term;
    return ldexp(sum, (int)exponent);
}
