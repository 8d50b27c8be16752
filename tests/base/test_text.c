#include "base/file.h"
#include "base/str.h"
#include "base/utf8.h"
#include "support/support.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

static void assert_decodes(const char *bytes, size_t size, const char *expected) {
    char *text = file_decode_text(bytes, size, &(Error){0});
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

static void saved_files_read_like_clean_ones(void **unused) {
    assert_decodes(BYTES("\xEF\xBB\xBFx\r\ny"), "x\ny\n");
    assert_decodes(BYTES("x\ry\r"), "x\ny\n");
    assert_decodes(BYTES("\xFF\xFEx\0\r\0\n\0\xE9\0"), "x\n\xC3\xA9\n");
    assert_decodes(BYTES("\0x\0\n"), "x\n");
    assert_null(file_decode_text(BYTES("caf\xE9"), &(Error){0}));
    assert_null(file_decode_text(BYTES("xy\0z"), &(Error){0}));
}

static void control_characters_are_spelled_out(void **unused) {
    Text text = {0};
    utf8_add_printable(&text, "\xC3\xA9\033[2J\n\xC2\x9B\xFF");
    assert_string_equal(text.bytes, "\xC3\xA9\\x1b[2J\\n\\u009b\\xff");
    text_free(&text);
    assert_int_equal(utf8_width("\xC3\xA9\xE6\x97\xA5x"), 4);
}

static void a_cut_never_splits_a_character(void **unused) {
    char buffer[3];
    str_fit(buffer, sizeof buffer, "x\xC3\xA9");
    assert_string_equal(buffer, "x");
}

static void shell_words_are_quoted_when_they_must_be(void **unused) {
    Text text = {0};
    text_add_shell_word(&text, "mcts:sims=10");
    text_add_shell_word(&text, "it's $x");
    assert_string_equal(text.bytes, "mcts:sims=10'it'\\''s $x'");
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_files_read_like_clean_ones),
        cmocka_unit_test(control_characters_are_spelled_out),
        cmocka_unit_test(a_cut_never_splits_a_character),
        cmocka_unit_test(shell_words_are_quoted_when_they_must_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
