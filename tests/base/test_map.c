#include "base/map.h"
#include "base/str.h"
#include "support/support.h"

static void a_map_keeps_its_values_in_place_and_in_order(void **state) {
    enum { KEYS = 1000 };
    AUTO(Map) map = {0};
    assert_null(map_find(&map, "0"));
    const int *first = map_at(&map, "0", int);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < KEYS; i++) {
            AUTO_FREE char *key = str_format("%d", i);
            *map_at(&map, key, int) += i;
        }
    }
    assert_ptr_equal(map_find(&map, "0"), first);
    assert_null(map_find(&map, "1000"));
    int next = 0;
    vector_for (entry, &map) {
        assert_int_equal(strtol(entry->key, NULL, 10), next);
        assert_int_equal(*(int *)entry->value, 3 * next++);
    }
    assert_int_equal(next, KEYS);
}

static void a_set_takes_any_bytes_once(void **state) {
    AUTO(Map) set = {0};
    assert_true(map_add(&set, "\xFF"));
    assert_true(map_add(&set, ""));
    assert_false(map_add(&set, "\xFF"));
    assert_int_equal(set.count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_keeps_its_values_in_place_and_in_order),
        cmocka_unit_test(a_set_takes_any_bytes_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
