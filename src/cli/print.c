#include "cli/print.h"

#include "base/secret.h"
#include "base/utf8.h"

bool print_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) && !str_equal(getenv("TERM"), "dumb");
}

__attribute__((format(printf, 4, 0))) static void print_to(FILE *stream, const char *before,
                                                           const char *after, const char *format,
                                                           va_list arguments) {
    AUTO_FREE char *raw = NULL;
    if (vasprintf(&raw, format, arguments) < 0)
        return;
    secret_scrub(raw);
    AUTO(Text) line = {0};
    utf8_add_message(&line, raw, utf8_add_printable, ERROR_QUOTE);
    fprintf(stream, "%s%s%s\n", before, text_string(&line), after);
}

void print_line(const char *format, ...) {
    PASS_FORMAT(format, print_to, stdout, "", "");
}

void print_styled(Style style, const char *format, ...) {
    static const char *const codes[] = {"\033[1m", "\033[32m", "\033[31m", "\033[33m"};
    const char *no_color = getenv("NO_COLOR");
    const bool coloured = print_is_terminal(stdout) && !(no_color && *no_color);
    PASS_FORMAT(format, print_to, stdout, coloured ? codes[style] : "", coloured ? "\033[0m" : "");
}

void print_note(const char *format, ...) {
    PASS_FORMAT(format, print_to, stderr, "", "");
}

void print_warning(const char *format, ...) {
    fflush(stdout);
    PASS_FORMAT(format, print_to, stderr, "arena: ", "");
}

void print_json_part(const char *before, json_t *value) {
    fputs(before, stdout);
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void print_json(json_t *value) {
    print_json_part("", value);
    putchar('\n');
}
