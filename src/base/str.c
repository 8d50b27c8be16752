#include "base/str.h"

#include <ctype.h>
#include <stdio.h>

char *str_copy(const char *string) {
    return string ? memory_copy(string, strlen(string) + 1) : NULL;
}

void str_replace(char **owned, const char *string) {
    char *copy = str_copy(string);
    free(*owned);
    *owned = copy;
}

char *str_format(const char *format, ...) {
    Text text = {0};
    PASS_FORMAT(format, text_format_list, &text);
    return text_take(&text);
}

Phrase phrase_format(const char *format, ...) {
    Phrase phrase;
    PASS_FORMAT(format, vsnprintf, phrase.text, sizeof phrase.text);
    return phrase;
}

void str_fit(char *buffer, size_t size, const char *string) {
    size_t length = strnlen(string, size - 1);
    while (length > 0 && ((unsigned char)string[length] & 0xC0) == 0x80)
        length--;
    memcpy(buffer, string, length);
    buffer[length] = '\0';
}

char *str_trim(char *string) {
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        string[--length] = '\0';
    return string;
}

void str_blank_zeros(char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '\0')
            bytes[i] = ' ';
}

size_t str_count(const char *bytes, size_t size, char character) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == character;
    return count;
}

size_t str_plain_length(const char *string) {
    size_t plain = 0;
    while (string[plain] >= ' ' && string[plain] <= '~' && string[plain] != '"' &&
           string[plain] != '\\')
        plain++;
    return plain;
}

bool str_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static int fold(char character) {
    return character == '_' || character == ' ' ? '-' : tolower((unsigned char)character);
}

bool str_same_name(const char *a, const char *b) {
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return *a == *b;
}

/* ---- Text ---- */

void text_add_integer(Text *text, int64_t number) {
    char digits[20];
    char *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--first = '-';
    text_add_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

void text_repeat(Text *text, const char *string, size_t times) {
    for (size_t i = 0; i < times; i++)
        text_add(text, string);
}

void text_format_list(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0)
        vsnprintf(text_extend(text, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
}

void text_format(Text *text, const char *format, ...) {
    PASS_FORMAT(format, text_format_list, text);
}

void text_format_quoted(Text *text, void (*quote)(Text *, const char *), const char *format,
                        va_list arguments) {
    for (const char *slot = NULL; (slot = strchr(format, '%'));) {
        text_add_bytes(text, format, (size_t)(slot - format));
        format = slot + 2 + strcspn(slot + 1, "%cdfgsuxX");
        const Phrase conversion = phrase_format("%.*s", (int)(format - slot), slot);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* it is part of one that has been checked */
        if (format[-1] == 's')
            quote(text, va_arg(arguments, const char *));
        else if (format[-1] == '%')
            text_add_char(text, '%');
        else if (strchr("fg", format[-1]))                                 /* the types differ */
            text_format(text, conversion.text, va_arg(arguments, double)); // NOLINT(*-branch-clone)
        else if (strstr(conversion.text, "ll"))
            text_format(text, conversion.text, va_arg(arguments, long long));
        else if (strpbrk(conversion.text, "lz"))
            text_format(text, conversion.text, va_arg(arguments, long));
        else
            text_format(text, conversion.text, va_arg(arguments, int));
#pragma GCC diagnostic pop
    }
    text_add(text, format);
}

void text_add_clause(Text *text, const char *format, ...) {
    AUTO(Text) clause = {0};
    PASS_FORMAT(format, text_format_list, &clause);
    text_format(text, "%s%s", text->length && clause.length ? "; " : "", text_string(&clause));
}

void text_add_shell_word(Text *text, const char *word) {
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                   "0123456789_-+=.,:/@%";
    if (*word && !word[strspn(word, harmless)]) {
        text_add(text, word);
        return;
    }
    text_add_char(text, '\'');
    for (; *word; word++)
        text_format(text, *word == '\'' ? "'\\''" : "%c", *word);
    text_add_char(text, '\'');
}

void text_truncate(Text *text, size_t length) {
    if (length < text->length)
        text->bytes[text->length = length] = '\0';
}

void text_drop_front(Text *text, size_t count) {
    if (count == 0)
        return;
    text->length -= count;
    memmove(text->bytes, text->bytes + count, text->length + 1);
}

void text_clear(Text *text) {
    text_truncate(text, 0);
}

char *text_take(Text *text) {
    char *string = text->bytes ? text->bytes : memory_new(1, 1);
    *text = (Text){0};
    return string;
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}
