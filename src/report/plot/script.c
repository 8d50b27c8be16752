#include "report/plot/script.h"

#include "base/utf8.h"

#include <ctype.h>
#include <string.h>

/* Whether `at` is the second character of something that no quoting protects. The SVG terminal
 * leaves "]>" and "&#x" for XML to misread, and gnuplot 6 draws \U+221E as that character. */
static bool needs_parting(const char *start, const char *at) {
    static const char *const marks[] = {"]>", "&#x", "\\U+"};
    for (size_t i = 0; at > start && i < COUNT_OF(marks); i++)
        if (strncmp(at - 1, marks[i], strlen(marks[i])) == 0)
            return true;
    return false;
}

/* gnuplot's single quotes mangle a leading quote, so this uses double ones, and spells in octal all
 * that is special there or in the passes before: `commands`, @macros and comments. Some versions
 * read a fourth digit into an escape, so a digit after one starts a new string: "A\047"."7". */
static void add_string(Text *out, const char *text) {
    AUTO(Text) printable = {0};
    utf8_add_printable(&printable, text);
    const char *start = text_string(&printable);
    text_add_char(out, '"');
    for (const char *at = start; *at; at++) {
        if (needs_parting(start, at))
            text_add(out, "\u2060"); /* the word joiner, which cannot be seen */
        if (strchr("\"'\\`@#", *at))
            text_format(out, "\\%03o%s", (unsigned)*at,
                        isdigit((unsigned char)at[1]) ? "\".\"" : "");
        else
            text_add_char(out, *at);
    }
    text_add_char(out, '"');
}

/* Adds the conversion whose % is just before `at`, and returns its end. */
static const char *add_conversion(Text *out, const char *at, va_list *arguments) {
    const int precision = *at == '.' ? (int)strtol(at + 1, NULL, 10) : -1;
    at += strspn(at, ".0123456789z");
    switch (*at) {
    case 's':
        add_string(out, va_arg(*arguments, const char *));
        break;
    case 'c':
        text_format(out, "%c", va_arg(*arguments, int));
        break;
    case 'd':
        text_format(out, "%d", va_arg(*arguments, int));
        break;
    case 'u':
        text_format(out, "%zu", va_arg(*arguments, size_t));
        break;
    case 'X':
        text_format(out, "%06X", va_arg(*arguments, unsigned));
        break;
    case 'f':
    case 'g':
        text_format(out, *at == 'f' ? "%.*f" : "%.*g", precision, va_arg(*arguments, double));
        break;
    default:
        text_add_char(out, '%');
    }
    return at + 1;
}

void script_add(Script *script, const char *code, ...) {
    Text *out = &script->private_text;
    va_list arguments;
    va_start(arguments, code);
    for (const char *slot = NULL; (slot = strchr(code, '%'));) {
        text_add_bytes(out, code, (size_t)(slot - code));
        code = add_conversion(out, slot + 1, &arguments);
    }
    va_end(arguments);
    text_add(out, code);
}

void script_add_script(Script *script, const Script *more) {
    text_add(&script->private_text, text_string(&more->private_text));
}

void script_free(Script *script) {
    text_free(&script->private_text);
}
