#include "base/bits.h"
#include "base/rng.h"
#include "support/support.h"

static void a_list_holds_the_members_in_order(void **state) {
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 20000; trial++) {
        uint32_t set = 0;
        for (int i = 0; i < trial % (BITS_LIST_MAX + 1); i++)
            set |= 1U << rng_below(&rng, 24);
        uint64_t list = bits_list(set);
        for (unsigned member = 0; member < 24; member++) {
            if (set >> member & 1) {
                assert_int_equal(list & 0xFF, member);
                list >>= 8;
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_list_holds_the_members_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
