#include "base/output.h"
#include "support/support.h"

#include <stdio.h>
#include <unistd.h>

static char folder[] = "/tmp/arena-test-XXXXXX";

static uint64_t fingerprint(const char *spec, const char *contents) {
    const Rules rules = must_parse_rules("nim");
    char path[64];
    snprintf(path, sizeof path, "%s/my bot", folder);
    Error error;
    assert_true(output_write(path, &output_own, contents, strlen(contents), &error));
    Entrant *entrant =
        entrant_inspect(spec, &rules, &(EntrantSettings){.directory = folder}, &error);
    unlink(path);
    if (!entrant)
        fail_msg("%s", error.message);
    const uint64_t result = entrant->fingerprint;
    entrant_close(entrant);
    return result;
}

static bool follows_the_file(const char *spec) {
    assert_true(fingerprint(spec, "one") == fingerprint(spec, "one"));
    return fingerprint(spec, "one") != fingerprint(spec, "two");
}

static void files_that_a_command_reads_are_in_its_fingerprint(void **unused) {
    assert_true(follows_the_file("cmd:sh 'my bot'"));
    assert_true(follows_the_file("cmd:sh my\\ bot 2>&1 | cat"));
    assert_true(follows_the_file("tcp:NET=\"my bot\" sh"));
    assert_true(follows_the_file("cmd:sh --player='plugin:my bot'"));
    assert_true(follows_the_file("driver:(cd . && sh <'my bot')"));
}

static void files_that_it_writes_or_only_mentions_are_not(void **unused) {
    assert_false(follows_the_file("cmd:sh 2>>'my bot'"));
    assert_false(follows_the_file("cmd:sh # 'my bot'"));
    assert_false(follows_the_file("cmd:cd /; sh 'my bot'"));
    assert_false(follows_the_file("cmd:$SHELL my bot"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_a_command_reads_are_in_its_fingerprint),
        cmocka_unit_test(files_that_it_writes_or_only_mentions_are_not),
    };
    if (!mkdtemp(folder))
        return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
