/* Replays every kept input through its fuzz target, and checks the targets' sandbox. */
#include "base/file.h"
#include "base/str.h"
#include "fuzz/fuzz.h"
#include "fuzz/sandbox.h"
#include "support/support.h"

#include <glob.h>

static void replay(const FuzzTarget *target, const char *path) {
    static char bytes[1 << 16];
    FILE *file = fopen(path, "rb"); /* file_read would not leave the sandbox */
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file));
    fclose(file);
    print_message("%s\n", path);
    fuzz_run(target, bytes, size);
}

static void kept_inputs_break_no_promise(void **unused) {
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        char *pattern = str_format("tests/fuzz/corpus/%s/*", target->name);
        glob_t found;
        assert_int_equal(glob(pattern, 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++)
            replay(target, found.gl_pathv[i]);
        globfree(&found);
        free(pattern);
    }
}

/* `make fuzz` takes the targets' names from the folders. */
static void every_folder_has_its_target(void **unused) {
    glob_t found;
    assert_int_equal(glob("tests/fuzz/corpus/*", 0, NULL, &found), 0);
    size_t targets = 0;
    while (fuzz_targets[targets].name)
        targets++;
    assert_int_equal(found.gl_pathc, targets);
    globfree(&found);
}

static void only_the_sandbox_can_be_read(void **unused) {
    char *inside = file_path_in(sandbox_folder(), "openings.txt");
    char *roundabout = file_path_in(sandbox_folder(), "bots/../openings.txt");
    uint64_t hash = 0;
    assert_true(file_hash(inside, &hash));
    assert_false(file_hash(roundabout, &hash));
    assert_false(file_hash(__FILE__, &hash));
    assert_null(file_read_text(__FILE__, 1 << 20, &(Error){0}));
    free(inside);
    free(roundabout);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_inputs_break_no_promise),
        cmocka_unit_test(every_folder_has_its_target),
        cmocka_unit_test(only_the_sandbox_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
